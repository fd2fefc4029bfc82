"""What a gene's relatives are known for: those that share its terms, its partners and its homologues.

Only the training genes vote, and never for themselves.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.learn.evidence import Evidence

HOMOLOGY_VOTE = "vote of homologues"
_PRIOR_GENES = 2
_PRIOR_SIMILARITY = 0.01


def count_votes(evidence: Evidence, voters: np.ndarray, classes: np.ndarray, rows: np.ndarray) -> pd.DataFrame:
    """One row for each of `rows`, from the voters and their classes."""
    voting = _marked(evidence, voters)
    positive, labelled = (
        _marked(evidence, voters[classes == POSITIVE]),
        _marked(evidence, voters[classes != UNLABELLED]),
    )
    targets = {"this stress": positive, "any stress": labelled}
    votes: dict[str, np.ndarray] = {}
    for name, marked in targets.items():
        rate = marked.sum() / voting.sum()
        if evidence.terms.matrix.nnz:
            by_term = _term_votes(evidence.terms.matrix, rows, marked, voting, rate)
            votes |= {f"{summary} of terms for {name}": values for summary, values in by_term.items()}
        if (network := evidence.links("interactions")) is not None:
            partners = network[rows]
            votes[f"partners for {name}"] = (partners @ marked + _PRIOR_GENES * rate) / (
                partners @ voting + _PRIOR_GENES
            )
    if (homology := evidence.links("proteins")) is not None:
        votes |= _homology_votes(homology, rows, positive, labelled)
    return pd.DataFrame(votes, range(len(rows)), dtype=np.float32)


def _marked(evidence: Evidence, rows: np.ndarray) -> np.ndarray:
    return np.bincount(rows, minlength=len(evidence)).astype(np.float32)


def _term_votes(
    terms: sparse.csr_array, rows: np.ndarray, marked: np.ndarray, voting: np.ndarray, rate: float
) -> dict[str, np.ndarray]:
    own = terms[rows]
    sizes = np.diff(own.indptr)
    gene = np.repeat(rows, sizes)
    hits, mates = ((terms.T @ counted)[own.indices] - counted[gene] for counted in (marked, voting))
    odds = np.log((hits + _PRIOR_GENES * rate) / (mates + _PRIOR_GENES) / rate)
    summaries = {}
    for name, reduce in {"best": np.maximum, "worst": np.minimum, "sum": np.add}.items():
        summaries[name] = np.zeros(len(rows))
        summaries[name][sizes > 0] = reduce.reduceat(odds, own.indptr[:-1][sizes > 0])
    return summaries | {"mean": summaries["sum"] / np.maximum(sizes, 1)}


def _homology_votes(
    homology: sparse.csr_array, rows: np.ndarray, positive: np.ndarray, labelled: np.ndarray
) -> dict[str, np.ndarray]:
    similar = homology[rows].tocoo()
    similar.data[similar.col == rows[similar.row]] = 0
    weights = similar.power(1.5)
    rate = positive.sum() / (labelled.sum() + 1)
    share = (weights @ positive + _PRIOR_SIMILARITY * rate) / (weights @ labelled + _PRIOR_SIMILARITY)
    return {
        HOMOLOGY_VOTE: np.log(share / (1 - share + 1e-6)),
        "closest known gene": (similar * positive).max(axis=1).toarray(),
        "closest gene of another stress": (similar * (labelled - positive)).max(axis=1).toarray(),
    }
