"""Forms of the evidence that the default model needs. They use no label, and are made once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from stressrank.learn.evidence import NEW, Evidence
from stressrank.learn.scales import MISSING, Scales

OF_TERM_MATES = "genes with the same terms"
_COMPONENTS = 192
_CONTEXT_WEIGHT = 0.7


@dataclass(frozen=True)
class Views:
    table: np.ndarray
    terms: sparse.csr_array
    weighted_terms: sparse.csr_array
    # Each is scaled so that the squared distance between two genes is about 1 on average.
    points: dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Lens:
    """All that is learnt from the genes together, so that a new gene's views depend on no other new gene."""

    scales: Scales
    layers_of_columns: list[str]
    term_names: list[str]
    term_sizes: np.ndarray
    term_weights: np.ndarray
    # Which columns of the table have more than two values, and their sum over each term's genes.
    measures: np.ndarray
    term_sums: np.ndarray
    context_scales: Scales
    table_weights: np.ndarray
    # Per layer of vectors: their mean, and the matrix that gives their leading components.
    projections: dict[str, list[np.ndarray]]

    @classmethod
    def of(cls, evidence: Evidence) -> "Lens":
        table, terms = evidence.standardised, evidence.terms.matrix
        sizes = terms.sum(axis=0)
        weights = (np.log((1 + len(evidence)) / (1 + sizes)) + 1).astype(np.float32)
        measures = np.flatnonzero([knots.shape[1] > 2 for knots in evidence.scales.knots])
        sums = terms.T @ table[:, measures]
        context = _term_context(table[:, measures], terms, sizes, weights, sums, evidence.positions != NEW)
        context_scales = Scales.of(context, flags=False)
        spreads = np.append(table.var(axis=0), _CONTEXT_WEIGHT**2 * context_scales.apply(context).var(axis=0))
        table_weights = np.where(np.arange(len(spreads)) < table.shape[1], 1, _CONTEXT_WEIGHT)
        return cls(
            evidence.scales,
            [evidence.layer_of.get(name.removesuffix(MISSING), "") for name in evidence.scales.names],
            evidence.terms.names,
            sizes,
            weights,
            measures,
            sums,
            context_scales,
            (table_weights / np.sqrt(2 * spreads.sum() + 1e-9)).astype(np.float32),
            {name: _projection(layer.vectors) for name, layer in evidence.layers.items() if layer.vectors is not None},
        )

    @property
    def features(self) -> list[tuple[str, str]]:
        """The layer and the name of each column of the table."""
        own = zip(self.layers_of_columns, self.scales.names, strict=True)
        return [*own, *[("terms", OF_TERM_MATES)] * len(self.context_scales.names)]

    def look(self, evidence: Evidence) -> Views:
        return evidence.view(self._views, self)

    def _views(self, evidence: Evidence) -> Views:
        table, terms = self.scales.apply(evidence.columns), evidence.terms.named(self.term_names)
        member = evidence.positions != NEW
        context = _term_context(
            table[:, self.measures], terms, self.term_sizes, self.term_weights, self.term_sums, member
        )
        table = np.hstack([table, self.context_scales.apply(context)])
        points = {"table": table * self.table_weights}
        for name, (mean, matrix) in self.projections.items():
            # In double precision, so that rounding does not depend on how many genes are scored together.
            points[name] = (np.nan_to_num(evidence.layers[name].vectors - mean) @ matrix).astype(np.float32)
        weighted = _rows_scaled(terms * self.term_weights, 2)
        return Views(table, terms, weighted, points)


def _rows_scaled(matrix: sparse.sparray, power: int) -> sparse.csr_array:
    norms = matrix.power(power).sum(axis=1) ** (1 / power)
    return sparse.csr_array(matrix * (1 / np.maximum(norms, 1e-9))[:, None], dtype=np.float32)


def _term_context(
    measures: np.ndarray,
    terms: sparse.csr_array,
    sizes: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    member: np.ndarray,
) -> pd.DataFrame:
    """What the other genes with the same terms are like. Unlike a term itself, this carries to a new family."""
    if not terms.shape[1]:
        return pd.DataFrame(index=range(len(measures)))
    per_mate = sparse.csr_array(_rows_scaled(terms * weights, 1) * (1 / (sizes + 1)))
    of_mates = per_mate @ sums - (member * per_mate.sum(axis=1))[:, None] * measures
    pairs = terms.tocoo()
    term_sizes = pd.Series(np.log(sizes[pairs.col])).groupby(pairs.row).agg(["min", "max", "mean"])
    return pd.DataFrame(of_mates).rename(columns=str).join(term_sizes)


def _projection(vectors: np.ndarray) -> list[np.ndarray]:
    present = vectors[~np.isnan(vectors[:, 0])]
    mean, spread = present.mean(axis=0, dtype=float), present.std(axis=0) + 1e-9
    scaled = ((present - mean) / spread).astype(np.float32)
    variances, axes = linalg.eigh((scaled.T @ scaled).astype(float) / len(scaled))
    leading = np.argsort(-variances)[: min(_COMPONENTS, len(scaled))]
    return [mean, axes[:, leading] / spread[:, None] / np.sqrt(2 * variances[leading].sum() + 1e-9)]
