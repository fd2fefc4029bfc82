"""Forms of the evidence that the default model needs. They use all genes and no label, and are made once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from stressrank.learn.evidence import Evidence, normal_scores

_COMPONENTS = 192


@dataclass(frozen=True)
class Views:
    table: pd.DataFrame
    weighted_terms: sparse.csr_array
    # Each is scaled so that the squared distance between two genes is about 1 on average.
    points: dict[str, np.ndarray]

    @classmethod
    def of(cls, evidence: Evidence) -> "Views":
        terms = evidence.terms.matrix
        sizes = terms.sum(axis=0)
        weighted = terms @ sparse.diags_array(np.log((1 + len(evidence)) / (1 + sizes)) + 1, dtype=np.float32)
        weighted = sparse.csr_array(normalize(weighted)) if terms.nnz else terms
        table = evidence.standardised
        context = _term_context(table, terms, weighted)
        points = {"table": _unit_spread(np.hstack([table, 0.7 * context]))}
        for name, layer in evidence.layers.items():
            if layer.vectors is not None:
                points[name] = _unit_spread(_leading_components(layer.vectors))
        return cls(pd.concat([table, context], axis=1).astype(np.float32), weighted, points)


def _term_context(table: pd.DataFrame, terms: sparse.csr_array, weighted: sparse.csr_array) -> pd.DataFrame:
    """What the other genes with the same terms are like. Unlike a term itself, this carries to a new family."""
    if not terms.nnz:
        return pd.DataFrame(index=table.index)
    measures = table.loc[:, table.nunique() > 2]
    sizes, shares = terms.sum(axis=0), sparse.csr_array(normalize(weighted, "l1"))
    per_mate = shares @ sparse.diags_array(1 / (sizes + 1))
    of_mates = per_mate @ (terms.T @ measures.to_numpy()) - per_mate.sum(axis=1)[:, None] * measures
    pairs = terms.tocoo()
    term_sizes = pd.Series(np.log(sizes[pairs.col])).groupby(pairs.row).agg(["min", "max", "mean"]).reindex(table.index)
    context = pd.concat([of_mates.add_suffix(" of similar genes"), term_sizes.add_suffix(" term size")], axis=1)
    return context.apply(normal_scores).fillna(0)


def _leading_components(vectors: np.ndarray) -> np.ndarray:
    present = ~np.isnan(vectors[:, 0])
    scaled = (vectors[present] - vectors[present].mean(axis=0)) / (vectors[present].std(axis=0) + 1e-9)
    analysis = PCA(min(_COMPONENTS, *scaled.shape), svd_solver="covariance_eigh")
    components = np.zeros((len(vectors), analysis.n_components), np.float32)
    components[present] = analysis.fit_transform(scaled)
    return components


def _unit_spread(points: np.ndarray) -> np.ndarray:
    return (points / np.sqrt(2 * points.var(axis=0).sum() + 1e-9)).astype(np.float32)
