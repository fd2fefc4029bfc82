"""An SVM whose kernel is one matrix product, which is many times quicker than libsvm's own."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC

from stressrank.learn.default.kernel import squared_distances

_MAX_STEPS = 1_000_000


class RadialSvm(ClassifierMixin, BaseEstimator):
    """As `SVC(class_weight="balanced")`. Its scores are the logistic of its margin, and are not calibrated."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, matrix: np.ndarray, positive: np.ndarray) -> Self:
        # In single precision, the kernel of repeated genes is so far from symmetric that libsvm may never converge.
        self.classes_, self.centre_ = np.unique(positive), matrix.mean(axis=0, dtype=float)
        self.gamma_, self.training_ = 1 / (matrix.shape[1] * matrix.var() + 1e-12), matrix - self.centre_
        # A bootstrap sample of few genes may hold one class.
        if len(self.classes_) > 1:
            self.svm_ = SVC(C=self.C, kernel="precomputed", max_iter=_MAX_STEPS, class_weight="balanced").fit(
                self._kernel(matrix), positive
            )
        return self

    def predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        if len(self.classes_) == 1:
            return np.ones((len(matrix), 1))
        return expit(np.outer(self.svm_.decision_function(self._kernel(matrix)), [-1, 1]))

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(matrix).argmax(axis=1)]

    def _kernel(self, matrix: np.ndarray) -> np.ndarray:
        return np.exp(-self.gamma_ * squared_distances(matrix - self.centre_, self.training_))
