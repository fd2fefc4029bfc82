"""How genes are linked to a reference's: as likely orthologues, as members of a family, and by their domains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import ones_at
from stressrank.sources.references.reference import Reference

# A likely orthologue is nearly the gene's best hit, and the gene is not far behind that orthologue's own best.
_SHARE_OF_OWN_BEST = 0.9
_SHARE_OF_THEIR_BEST = 0.7
# A weaker hit shows no more than a shared domain.
_MIN_ORTHOLOGUE_BITS = 60


@dataclass(frozen=True)
class Links:
    """Everything has a row for each gene."""

    # By the reference's genes. In `family`, the best hit is 1 and weaker ones are less.
    orthologues: sparse.csr_array
    family: sparse.csr_array
    # By the reference's terms.
    terms: sparse.csr_array
    # The next three are about the other species: how many orthologues the gene has there, the bits of its best
    # match, and those as a share of that match's own best.
    counterparts: np.ndarray
    best_bits: np.ndarray
    mutuality: np.ndarray

    @property
    def is_conserved(self) -> np.ndarray:
        return self.counterparts > 0

    @property
    def is_linked(self) -> np.ndarray:
        return self.is_conserved | (self.best_bits > 0) | (self.terms.sum(axis=1) > 0)


def best_bits(hits: pd.DataFrame, reference: Reference) -> np.ndarray:
    """What each of the reference's genes scores against its best match among the genes to rank."""
    return hits.groupby("row")["bits"].max().reindex(reference.genes.index, fill_value=0).to_numpy(float)


def links_of_genes(reference: Reference, hits: pd.DataFrame, their_best: np.ndarray, genes: int) -> Links:
    """For the genes to rank. `hits` has rows of `gene`, `row` and `bits`."""
    shape = (genes, len(reference.genes))
    share_of_own_best = hits["bits"] / hits.groupby("gene")["bits"].transform("max")
    # A saved model's new protein may match better than any gene of its run.
    share_of_their_best = hits["bits"] / np.maximum(their_best[hits["row"]], hits["bits"])
    is_orthologue = (
        (share_of_own_best >= _SHARE_OF_OWN_BEST)
        & (share_of_their_best >= _SHARE_OF_THEIR_BEST)
        & (hits["bits"] >= _MIN_ORTHOLOGUE_BITS)
    )
    pairs = pd.concat([hits.loc[is_orthologue, ["gene", "row"]], reference.orthologues])
    orthologues = ones_at(pairs["gene"], pairs["row"], shape)

    best_hits = hits.assign(mutuality=share_of_their_best)[share_of_own_best == 1]
    of_best = best_hits.groupby("gene")[["bits", "mutuality"]].max().reindex(range(genes), fill_value=0)
    shared = reference.shared_terms
    return Links(
        orthologues=orthologues,
        family=sparse.csr_array((share_of_own_best.to_numpy(float) ** 2, (hits["gene"], hits["row"])), shape),
        terms=ones_at(
            shared["gene"], reference.term_names.get_indexer(shared["term"]), (genes, len(reference.term_names))
        ),
        counterparts=orthologues.sum(axis=1),
        best_bits=of_best["bits"].to_numpy(float),
        mutuality=of_best["mutuality"].to_numpy(float),
    )


def links_within(reference: Reference, of_genes: Links, their_best: np.ndarray) -> Links:
    """The reference's own genes, each linked to the others as if it were a gene to rank.

    Two that share an orthologue stand in for orthologues, and a gene takes the family of its closest match. So what
    each kind of link is worth can be learnt from the reference's labels alone.
    """
    closest_match = of_genes.family.argmax(axis=0)
    has_match = their_best > 0
    family = sparse.csr_array(of_genes.family[closest_match] * has_match[:, None])

    # Terms can teach nothing that applies, where the genes to rank have none.
    terms = reference.term_members * bool(of_genes.terms.nnz)
    return Links(
        orthologues=_without_diagonal((of_genes.orthologues.T @ of_genes.orthologues) > 0),
        family=_without_diagonal(family),
        terms=sparse.csr_array(terms > 0, dtype=np.float32),
        counterparts=of_genes.orthologues.sum(axis=0),
        best_bits=their_best,
        mutuality=np.sqrt(of_genes.family.max(axis=0).toarray()),
    )


def _without_diagonal(matrix: sparse.sparray) -> sparse.csr_array:
    entries = matrix.tocoo()
    kept = (entries.row != entries.col) & (entries.data != 0)
    return sparse.csr_array((entries.data[kept].astype(float), (entries.row[kept], entries.col[kept])), matrix.shape)
