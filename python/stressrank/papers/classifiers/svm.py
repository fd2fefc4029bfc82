"""An SVM whose kernel is one matrix product, which is many times quicker than libsvm's own."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC

from stressrank.core.background import sample_genes
from stressrank.core.distances import squared_distances

_MAX_STEPS = 1_000_000
# A kernel grows with the square of the genes. Sampling shifts no score, since the classes are balanced anyway.
MAX_KERNEL_GENES = {0: 2500, 1: 2500}
_GENES_PER_BLOCK = 1024


class RadialSvm(ClassifierMixin, BaseEstimator):
    """As `SVC(class_weight="balanced")`. Its scores are the logistic of its margin, and are not calibrated."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, matrix: np.ndarray, positive: np.ndarray) -> Self:
        sampled, _ = sample_genes(positive, MAX_KERNEL_GENES, seed=0)
        matrix = matrix[sampled]
        positive = positive[sampled]
        # In single precision, the kernel of repeated genes is so far from symmetric that libsvm may never converge.
        self.classes_ = np.unique(positive)
        self.centre_ = matrix.mean(axis=0, dtype=float)
        self.gamma_ = 1 / (matrix.shape[1] * matrix.var() + 1e-12)
        self.anchors_ = matrix - self.centre_
        # A bootstrap sample of few genes may hold one class.
        if len(self.classes_) > 1:
            svm = SVC(C=self.C, kernel="precomputed", max_iter=_MAX_STEPS, class_weight="balanced")
            svm.fit(self._kernel(matrix), positive)
            self.anchors_ = self.anchors_[svm.support_]
            self.weights_ = svm.dual_coef_[0]
            self.intercept_ = svm.intercept_
        return self

    def predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        if len(self.classes_) == 1:
            return np.ones((len(matrix), 1))
        blocks = np.array_split(matrix, len(matrix) // _GENES_PER_BLOCK + 1)
        margins = np.concatenate([self._kernel(block) @ self.weights_ for block in blocks]) + self.intercept_
        return expit(np.outer(margins, [-1, 1]))

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(matrix).argmax(axis=1)]

    def _kernel(self, matrix: np.ndarray) -> np.ndarray:
        return np.exp(-self.gamma_ * squared_distances(matrix - self.centre_, self.anchors_))
