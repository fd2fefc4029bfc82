"""The matrix that the papers' classifiers see: the gene table, the terms, or descriptors of the proteins."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stressrank.core.blocks import Sets, Vectors
from stressrank.core.evidence import Evidence, Genes
from stressrank.model.encoding import Encoding
from stressrank.protocol.learning import DESCRIPTOR_NAMES
from stressrank.sources.proteins.descriptors import describe, descriptor_names
from stressrank.sources.proteins.source import Proteins

_MIN_GENES_PER_SET = 2


def layers_for(features: list[str]) -> set[str]:
    return {Proteins.name if name in DESCRIPTOR_NAMES else name for name in features}


@dataclass(frozen=True)
class Features:
    layers: list[str]
    descriptors: list[str]
    # By layer, the sets that some training genes share.
    shared_sets: dict[str, np.ndarray]

    @classmethod
    def of(cls, names: list[str], training: Genes) -> Features:
        layers = [name for name in names if name in training.evidence.layers]
        shared_sets = {}
        for layer, sets in training.evidence.blocks(Sets).items():
            is_shared = sets.members[training.rows].sum(axis=0) >= _MIN_GENES_PER_SET
            if layer in layers and is_shared.any():
                shared_sets[layer] = np.flatnonzero(is_shared)
        return cls(layers, [name for name in names if name in DESCRIPTOR_NAMES], shared_sets)

    def dense_names(self, evidence: Evidence) -> list[str]:
        """The names of the columns that come before the sets."""
        names = []
        if self.layers:
            chosen = evidence.only(self.layers)
            names += chosen.scales.names
            for layer, points in _components(chosen).items():
                names += [f"{layer}_{number}" for number in range(1, points.shape[1] + 1)]
        for kind in self.descriptors:
            names += descriptor_names(kind)
        return names

    def matrix(self, genes: Genes) -> np.ndarray | sparse.csr_matrix:
        dense = []
        if self.layers:
            chosen = genes.evidence.only(self.layers)
            dense.append(chosen.standardised[genes.rows])
            dense += [points[genes.rows] for points in _components(chosen).values()]
        for kind in self.descriptors:
            # Counts, not frequencies, as in the MLAS authors' files.
            dense.append(describe(genes.evidence.sequences[genes.rows].tolist(), kind, counts=True))
        if not self.shared_sets:
            return np.hstack(dense)

        parts = [sparse.csr_array(part) for part in dense]
        for layer, columns in self.shared_sets.items():
            parts.append(genes.evidence.sets(layer).members[genes.rows][:, columns])
        joined = sparse.hstack(parts, format="csr")
        # scikit-learn's trees take 32-bit indices only.
        indices = joined.indices.astype(np.int32)
        return sparse.csr_matrix((joined.data, indices, joined.indptr.astype(np.int32)), joined.shape)


def _components(evidence: Evidence) -> dict[str, np.ndarray]:
    if not evidence.blocks(Vectors):
        return {}
    return Encoding.of(evidence).encode(evidence).vector_points
