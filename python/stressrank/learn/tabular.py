"""Any scikit-learn classifier, on the gene table and the terms."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.learn.evidence import Genes

_MIN_GENES_PER_TERM = 2


def sample_unlabelled(classes: np.ndarray, limit: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """All labelled genes and at most `limit` others, with weights that make up for those left out."""
    unlabelled = np.flatnonzero(classes == UNLABELLED)
    kept = np.random.default_rng(seed).permutation(unlabelled)[:limit]
    chosen = np.sort(np.concatenate([np.flatnonzero(classes != UNLABELLED), kept]))
    return chosen, np.where(classes[chosen] == UNLABELLED, len(unlabelled) / max(len(kept), 1), 1.0)


class TabularModel(ClassifierMixin, BaseEstimator):
    """More unlabelled genes than `max_unlabelled` cost time and teach a tree little."""

    def __init__(self, classifier: BaseEstimator, seed: int = 0, max_unlabelled: int = 6000) -> None:
        self.classifier = classifier
        self.seed = seed
        self.max_unlabelled = max_unlabelled

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        chosen, weights = sample_unlabelled(classes, self.max_unlabelled, self.seed)
        genes, positive = genes[chosen], classes[chosen] == POSITIVE
        self.classes_ = np.array([0, 1])
        self.terms_ = np.flatnonzero(genes.evidence.terms.matrix[genes.rows].sum(axis=0) >= _MIN_GENES_PER_TERM)
        self.negative_weight_ = weights[~positive].mean()
        self.classifier_ = clone(self.classifier).fit(self._matrix(genes), positive.astype(int))
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        """On the scale of all training genes, not of the sample."""
        odds = self.classifier_.predict_proba(self._matrix(genes)) * [self.negative_weight_, 1]
        return odds / odds.sum(axis=1, keepdims=True)

    @property
    def threshold_(self) -> float:
        """Even odds among the genes that the classifier saw."""
        return 1 / (1 + self.negative_weight_)

    def predict(self, genes: Genes) -> np.ndarray:
        return (self.predict_proba(genes)[:, 1] >= self.threshold_).astype(int)

    def _matrix(self, genes: Genes) -> np.ndarray | sparse.csr_matrix:
        table = genes.evidence.standardised.to_numpy()[genes.rows]
        if not self.terms_.size:
            return table
        terms = genes.evidence.terms.matrix[genes.rows][:, self.terms_]
        joined = sparse.hstack([sparse.csr_array(table), terms], format="csr")
        # scikit-learn's trees take 32-bit indices only.
        return sparse.csr_matrix(
            (joined.data, joined.indices.astype(np.int32), joined.indptr.astype(np.int32)), joined.shape
        )
