"""The kernel: how like a gene is to each of the training genes, by every kind of evidence at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from stressrank.core.blocks import Hits, Vectors
from stressrank.core.distances import squared_distances
from stressrank.core.evidence import Genes
from stressrank.core.stored import Stored
from stressrank.model.encoding import Encoding
from stressrank.model.features import Feature, Reading


@dataclass(frozen=True)
class Likeness:
    """The parts of the kernel, each as genes by anchors."""

    by_table: np.ndarray
    by_feature: dict[Feature, np.ndarray]

    @property
    def total(self) -> np.ndarray:
        return sum(self.by_feature.values(), start=self.by_table)


@dataclass(frozen=True)
class Anchors(Stored):
    """The training genes, as the kernel sees them."""

    kind = "anchors"

    positions: np.ndarray
    table_points: np.ndarray
    # These three are by layer.
    vector_points: dict[str, np.ndarray]
    vector_weights: dict[str, float]
    weighted_sets: dict[str, sparse.csr_array]
    # Hits are known only towards labelled genes, so they are used only where all the anchors are such.
    uses_hits: bool
    # How quickly likeness falls with the squared distance between two points.
    sharpness: float = 1.5
    # A table of fewer columns than this counts for less.
    full_table_columns: int = 10
    # How much more a shared set counts between genes whose columns are alike too.
    gain_from_table: float = 2
    hits_weight: float = 5
    hits_power: float = 0.7

    @classmethod
    def of(cls, genes: Genes, encoding: Encoding, uses_hits: bool) -> Self:
        encoded = encoding.encode(genes.evidence)
        return cls(
            positions=genes.rows,
            table_points=encoded.table_points[genes.rows],
            vector_points={layer: points[genes.rows] for layer, points in encoded.vector_points.items()},
            vector_weights={layer: vectors.weight for layer, vectors in genes.evidence.blocks(Vectors).items()},
            weighted_sets={layer: sets[genes.rows] for layer, sets in encoded.weighted_sets.items()},
            uses_hits=uses_hits,
        )

    def likeness(self, genes: Genes, encoding: Encoding) -> Likeness:
        encoded = encoding.encode(genes.evidence)
        by_table = self._nearness(encoded.table_points[genes.rows], self.table_points)
        by_table *= min(encoded.table.shape[1] / self.full_table_columns, 1)

        by_feature = {}
        for layer, anchor_points in self.vector_points.items():
            nearness = self._nearness(encoded.vector_points[layer][genes.rows], anchor_points)
            by_feature[Feature(layer, Reading.VECTORS)] = self.vector_weights[layer] * nearness
        for layer, anchor_sets in self.weighted_sets.items():
            if anchor_sets.nnz:
                shared = (encoded.weighted_sets[layer][genes.rows] @ anchor_sets.T).tocoo()
                shared.data *= 1 + self.gain_from_table * by_table[shared.coords]
                by_feature[Feature(layer, Reading.SETS)] = shared.toarray()
        if self.uses_hits:
            for layer, hits in genes.evidence.blocks(Hits).items():
                to_anchors = hits.likeness_to(genes.rows, self.positions).power(self.hits_power)
                by_feature[Feature(layer, Reading.HITS)] = self.hits_weight * to_anchors.toarray()
        return Likeness(by_table, by_feature)

    def _nearness(self, points: np.ndarray, anchor_points: np.ndarray) -> np.ndarray:
        exponents = squared_distances(points, anchor_points)
        exponents *= -self.sharpness
        return np.exp(exponents, out=exponents)
