"""The matrix that the papers' classifiers see: the gene table, the terms, or descriptors of the proteins."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stressrank.evidence.proteins.descriptors import describe, descriptor_names
from stressrank.learn.default.views import Lens
from stressrank.learn.evidence import Evidence, Genes
from stressrank.protocol.learning import DESCRIPTOR_NAMES

_MIN_GENES_PER_TERM = 2


def layers_for(features: list[str]) -> set[str]:
    return {"proteins" if name in DESCRIPTOR_NAMES else name for name in features}


@dataclass(frozen=True)
class Features:
    layers: list[str]
    descriptors: list[str]
    # The terms that some training genes share.
    terms: np.ndarray

    @classmethod
    def of(cls, names: list[str], training: Genes) -> "Features":
        layers = [name for name in names if name in training.evidence.layers]
        sizes = training.evidence.terms.matrix[training.rows].sum(axis=0)
        shared = np.flatnonzero((sizes >= _MIN_GENES_PER_TERM) & ("terms" in layers))
        return cls(layers, [name for name in names if name in DESCRIPTOR_NAMES], shared)

    def names(self, evidence: Evidence) -> list[str]:
        names = []
        if self.layers:
            chosen = evidence.only(self.layers)
            names += chosen.scales.names
            names += [
                f"{name}_{n}" for name, points in _components(chosen).items() for n in range(1, points.shape[1] + 1)
            ]
        names += [name for kind in self.descriptors for name in descriptor_names(kind)]
        return names + [evidence.terms.names[term] for term in self.terms]

    def matrix(self, genes: Genes) -> np.ndarray | sparse.csr_matrix:
        blocks = []
        if self.layers:
            chosen = genes.evidence.only(self.layers)
            blocks += [values[genes.rows] for values in (chosen.standardised, *_components(chosen).values())]
        for kind in self.descriptors:
            sequences = genes.evidence.layers["proteins"].aside["sequence"].iloc[genes.rows].tolist()
            # Counts, not frequencies, as in the MLAS authors' files.
            blocks.append(describe(sequences, kind, counts=True))
        if not self.terms.size:
            return np.hstack(blocks)
        terms = genes.evidence.terms.matrix[genes.rows][:, self.terms]
        joined = sparse.hstack([*map(sparse.csr_array, blocks), terms], format="csr")
        # scikit-learn's trees take 32-bit indices only.
        return sparse.csr_matrix(
            (joined.data, joined.indices.astype(np.int32), joined.indptr.astype(np.int32)), joined.shape
        )


def _components(evidence: Evidence) -> dict[str, np.ndarray]:
    if all(layer.vectors is None for layer in evidence.layers.values()):
        return {}
    return {name: points for name, points in evidence.view(Lens.of).look(evidence).points.items() if name != "table"}
