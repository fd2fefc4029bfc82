"""Kernel ridge regression on every kind of likeness between genes at once."""

from typing import Self

import numpy as np
from scipy import linalg

from stressrank.learn.default.views import Views
from stressrank.learn.evidence import Evidence

_RIDGE = 3.0
_WEIGHTS = {"table": 1.0, "proteins": 0.3, "embeddings": 1.0, "homology": 2.0}
_ROWS = 512


class KernelRidge:
    """Homology is known only towards labelled genes, so it is used only where all training genes are such."""

    def __init__(self, use_homology: bool) -> None:
        self.use_homology = use_homology

    def fit(self, evidence: Evidence, rows: np.ndarray, positive: np.ndarray) -> Self:
        self.rows_, self.mean_ = rows, positive.mean()
        kernel = self._kernel(evidence, rows)
        inverse = linalg.inv((kernel + kernel.T) / 2 + _RIDGE * np.eye(len(rows), dtype=np.float32))
        self.weights_ = inverse @ (positive - self.mean_).astype(np.float32)
        # What each training gene would score had it been left out, in closed form.
        self.left_out_ = positive - self.weights_ / np.diag(inverse)
        return self

    def predict(self, evidence: Evidence, rows: np.ndarray) -> np.ndarray:
        blocks = np.split(rows, range(_ROWS, len(rows), _ROWS))
        return self.mean_ + np.concatenate([self._kernel(evidence, block) @ self.weights_ for block in blocks])

    def _kernel(self, evidence: Evidence, rows: np.ndarray) -> np.ndarray:
        views = evidence.view(Views.of)
        near = {
            name: np.exp(-_squared_distances(points[rows], points[self.rows_])) for name, points in views.points.items()
        }
        # A table of few columns says less than a wide one.
        near["table"] *= min(views.table.shape[1] / 10, 1)
        kernel = np.sum([_WEIGHTS[name] * likeness for name, likeness in near.items()], axis=0)
        if views.weighted_terms.nnz:
            shared = (views.weighted_terms[rows] @ views.weighted_terms[self.rows_].T).toarray()
            kernel += shared * (1 + 2 * near["table"])
        if self.use_homology and (homology := evidence.links("proteins")) is not None:
            kernel += _WEIGHTS["homology"] * homology[rows][:, self.rows_].power(0.7).toarray()
        return kernel


def _squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
