"""Kernel ridge regression on every kind of likeness between genes at once."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from stressrank.learn.default.views import Lens
from stressrank.learn.default.votes import HOMOLOGUES, TERMS
from stressrank.learn.evidence import Genes

_RIDGE = 3.0
_WEIGHTS = {"table": 1.0, "proteins": 0.2, "embeddings": 2.0, "homology": 5.0}
_SHARPNESS = 1.5
_ROWS = 256


@dataclass(frozen=True)
class Anchors:
    """The training genes. Homology is known only towards labelled genes, so it is used only if all are such."""

    positions: np.ndarray
    points: dict[str, np.ndarray]
    weighted_terms: sparse.csr_array
    use_homology: bool

    def likeness(self, genes: Genes, lens: Lens) -> dict[str | tuple[str, str], np.ndarray]:
        """The parts of the kernel, each genes by anchors."""
        views = lens.look(genes.evidence)
        parts: dict[str | tuple[str, str], np.ndarray] = {
            name: _WEIGHTS[name] * np.exp(-_SHARPNESS * squared_distances(views.points[name][genes.rows], points))
            for name, points in self.points.items()
        }
        # A table of few columns says less than a wide one.
        parts["table"] *= min(views.table.shape[1] / 10, 1)
        if self.weighted_terms.nnz:
            shared = (views.weighted_terms[genes.rows] @ self.weighted_terms.T).toarray()
            parts[TERMS] = shared * (1 + 2 * parts["table"])
        if self.use_homology and (homology := genes.evidence.links("proteins")) is not None:
            similar = homology[genes.rows]
            similar.resize(len(genes), max(similar.shape[1], self.positions.max() + 1))
            parts[HOMOLOGUES] = _WEIGHTS["homology"] * similar[:, self.positions].power(0.7).toarray()
        return parts

    def kernel(self, genes: Genes, lens: Lens) -> np.ndarray:
        return reduce(np.add, self.likeness(genes, lens).values())


@dataclass(frozen=True)
class KernelRidge:
    anchors: Anchors
    weights: np.ndarray
    mean: float

    @classmethod
    def fit(
        cls, genes: Genes, used: np.ndarray, positive: np.ndarray, lens: Lens, homology: bool
    ) -> tuple["KernelRidge", np.ndarray]:
        """Fits on the `used` genes. Also gives what every gene would score had its group been left out."""
        training = genes[used]
        views = lens.look(genes.evidence)
        points = {name: points[training.rows] for name, points in views.points.items()}
        anchors = Anchors(training.rows, points, views.weighted_terms[training.rows], homology)
        kernel = np.vstack([anchors.kernel(block, lens) for block in training.blocks(_ROWS)])
        inverse = linalg.inv((kernel + kernel.T) / 2 + _RIDGE * np.eye(len(training), dtype=np.float32))
        mean = float(positive[used].mean())
        weights = inverse @ (positive[used] - mean).astype(np.float32)

        # Leaving genes out of a ridge regression has a closed form, so nothing is fitted again.
        members = _members(training.own_groups)
        errors = weights / np.diag(inverse)
        for own in members.values():
            if len(own) > 1:
                errors[own] = np.linalg.solve(inverse[np.ix_(own, own)], weights[own])
        unseen = np.empty(len(genes))
        unseen[used] = positive[used] - errors

        of_others = []
        for block in genes[~used].blocks(_ROWS):
            likeness = anchors.kernel(block, lens)
            scores = mean + likeness @ weights
            for group, rows in _members(block.own_groups).items():
                if group in members:
                    own = members[group]
                    scores[rows] -= likeness[rows] @ (errors[own] @ inverse[own])
            of_others.append(scores)
        unseen[~used] = np.concatenate(of_others)
        return cls(anchors, weights, mean), unseen

    def explain(self, genes: Genes, lens: Lens) -> tuple[np.ndarray, list[tuple[str, str]]]:
        """Genes by features, adding up to the prediction less the mean, and each feature's layer and name."""
        rows, features = [], []
        for block in genes.blocks(_ROWS):
            parts = self.anchors.likeness(block, lens)
            by_column = self._shared_out(parts.pop("table"), lens.look(genes.evidence).points["table"][block.rows])
            rows.append(np.column_stack([by_column, *(part @ self.weights for part in parts.values())]))
            features = [(name, name) if isinstance(name, str) else name for name in parts]
        return np.vstack(rows), lens.features + features

    def _shared_out(self, likeness: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Each column gets its value times the slope, and of what is left over, a share by that product's size."""
        total = (likeness @ self.weights)[:, None]
        pull = likeness @ (self.weights[:, None] * self.anchors.points["table"]) - total * points
        linear = 2 * _SHARPNESS * points * pull
        size = np.abs(linear) + 1e-12
        return linear + (total - linear.sum(axis=1, keepdims=True)) * size / size.sum(axis=1, keepdims=True)


def _members(groups: np.ndarray) -> dict[int, np.ndarray]:
    """Each group's places in the array."""
    return pd.Series(groups).groupby(groups).indices


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b) - 2 * a @ b.T
