"""Members that see the evidence differently, weighed and calibrated on genes that they did not see."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.base import BaseEstimator, ClassifierMixin

from stressrank.io.labels import OTHER_STRESS, POSITIVE, UNLABELLED
from stressrank.learn.background import MIN_GENES, sample_genes
from stressrank.learn.default.fitted import Fitted, TreeTable
from stressrank.learn.default.kernel import KernelRidge
from stressrank.learn.default.trees import Trees
from stressrank.learn.default.views import Lens
from stressrank.learn.default.votes import Votes
from stressrank.learn.evidence import Genes
from stressrank.learn.folds import inner_folds
from stressrank.learn.metrics import best_threshold

_INNER_FOLDS = 4
_MAX_UNLABELLED = 9000
_MAX_KERNEL_GENES = 4000
_SHRINKAGE = 20.0


class DefaultModel(ClassifierMixin, BaseEstimator):
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        rng = np.random.default_rng(self.seed)
        lens = genes.evidence.view(Lens.of)
        sampled, weights = sample_genes(classes, {UNLABELLED: _MAX_UNLABELLED}, self.seed)
        positive = classes[sampled] == POSITIVE

        # Each member scores every sampled gene as if it had seen neither that gene nor its group.
        folds = inner_folds(classes, genes.own_groups, _INNER_FOLDS, rng)
        trees, by_trees = _fit_trees(genes, classes, folds, sampled, weights, lens, self.seed)
        kernel, by_kernel = _fit_kernel(genes[sampled], classes[sampled], lens, rng)
        votes = Votes.of(genes, classes)
        by_homologues = votes.of_homologues_outside_group(genes[sampled])

        members = np.column_stack([by_kernel, by_trees, by_homologues])
        slopes, intercept = _calibrate(members, positive, weights, _shrinkage(genes.own_groups[classes == POSITIVE]))
        self.threshold_ = best_threshold(positive, expit(members @ slopes + intercept), weights)
        self.classes_ = np.array([0, 1])
        self.fitted_ = Fitted(lens, votes, kernel, trees, slopes, intercept, self.threshold_)
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        scores = self.fitted_.explain(genes).scores
        return np.column_stack([1 - scores, scores])

    def predict(self, genes: Genes) -> np.ndarray:
        reaches = self.predict_proba(genes)[:, 1] >= self.threshold_
        return (reaches & self.can_call(genes)).astype(int)

    def can_call(self, genes: Genes) -> np.ndarray:
        return self.fitted_.can_call(genes)


def _fit_trees(
    genes: Genes,
    classes: np.ndarray,
    folds: np.ndarray,
    sampled: np.ndarray,
    weights: np.ndarray,
    lens: Lens,
    seed: int,
) -> tuple[list[Trees], np.ndarray]:
    """Trees for each inner fold, and the sampled genes' scores by them and by closeness, out of fold."""
    has_unlabelled = bool(np.sum(classes == UNLABELLED) >= _INNER_FOLDS)
    trees, scores, scored = [], [], []
    for fold in np.unique(folds[sampled]).tolist():
        votes = Votes.of(genes[folds != fold], classes[folds != fold])
        table = TreeTable.of(genes[sampled], lens, votes).values
        seen = folds[sampled] != fold
        fitted = Trees.fit(table[seen], classes[sampled][seen], weights[seen], seed + fold, has_unlabelled)
        by_trees = fitted.explain(table[~seen]).sum(axis=2)
        by_closeness = votes.closeness(genes.evidence)[genes.rows[sampled][~seen]]
        trees.append(fitted)
        scores.append(np.column_stack([*by_trees, by_closeness]))
        scored.append(np.flatnonzero(~seen))
    return trees, np.vstack(scores)[np.argsort(np.concatenate(scored))]


def _fit_kernel(
    genes: Genes, classes: np.ndarray, lens: Lens, rng: np.random.Generator
) -> tuple[KernelRidge, np.ndarray]:
    """It tells this stress from the others where it can, and from unlabelled genes where it cannot."""
    among_labelled = bool(np.sum(classes == OTHER_STRESS) >= MIN_GENES or UNLABELLED not in classes)
    order = rng.permutation(len(classes))
    positives = order[classes[order] == POSITIVE][: _MAX_KERNEL_GENES // 2]
    negatives = order[classes[order] == (OTHER_STRESS if among_labelled else UNLABELLED)]
    used = np.isin(np.arange(len(classes)), [*positives, *negatives[: _MAX_KERNEL_GENES - len(positives)]])
    return KernelRidge.fit(genes, used, classes == POSITIVE, lens, among_labelled)


def _shrinkage(groups_of_known: np.ndarray) -> float:
    """A family of known genes is one lesson on which member to trust, however many genes it has."""
    sizes = np.unique(groups_of_known, return_counts=True)[1]
    return _SHRINKAGE * float(np.average(sizes, weights=sizes))


def _calibrate(
    members: np.ndarray, positive: np.ndarray, weights: np.ndarray, shrinkage: float
) -> tuple[np.ndarray, float]:
    """Logistic regression in which no member counts backwards, and few labels leave the members near equal."""
    centre = np.average(members, axis=0, weights=weights)
    spread = np.sqrt(np.average((members - centre) ** 2, axis=0, weights=weights)) + 1e-9
    scaled, sign = (members - centre) / spread, np.where(positive, 1, -1)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, margins = point[1:], sign * (point[0] + scaled @ point[1:])
        pull, apart = -weights * sign * expit(-margins), slopes - slopes.mean()
        value = -weights @ log_expit(margins) + shrinkage * apart @ apart + slopes @ slopes / 2
        return value, np.append(pull.sum(), scaled.T @ pull + 2 * shrinkage * apart + slopes)

    bounds = [(None, None)] + [(0.01, None)] * members.shape[1]
    best = minimize(loss, np.full(len(bounds), 0.1), jac=True, bounds=bounds).x
    return best[1:] / spread, float(best[0] - best[1:] @ (centre / spread))
