"""Members that see the evidence differently, weighed and calibrated on genes that they did not see."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesRegressor
from xgboost import XGBClassifier

from stressrank.io.labels import OTHER_STRESS, POSITIVE, UNLABELLED
from stressrank.learn.background import MIN_GENES
from stressrank.learn.default.kernel import KernelRidge
from stressrank.learn.default.views import Views
from stressrank.learn.default.votes import HOMOLOGY_VOTE, count_votes
from stressrank.learn.evidence import Genes
from stressrank.learn.folds import random_folds
from stressrank.learn.metrics import best_threshold
from stressrank.learn.tabular import sample_unlabelled

_INNER_FOLDS = 4
_MAX_UNLABELLED = 9000
_MAX_KERNEL_GENES = 4000
_TREES_PER_FOLD = 30
_TREE_COMPONENTS = 12
_SHRINKAGE = 20.0


class DefaultModel(ClassifierMixin, BaseEstimator):
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        self.classes_, self.voters_, self.votes_ = np.array([0, 1]), genes.rows, classes
        rng = np.random.default_rng(self.seed)
        sampled, weights = sample_unlabelled(classes, _MAX_UNLABELLED, self.seed)
        inner = random_folds(classes, _INNER_FOLDS, rng)
        self.trees_ = []
        boosts = bool(np.sum(classes == UNLABELLED) >= _INNER_FOLDS)
        unseen = np.empty((len(sampled), 1 + boosts))
        for fold in range(_INNER_FOLDS):
            table, _ = _table(genes[sampled], genes.rows[inner != fold], classes[inner != fold])
            held_out = inner[sampled] == fold
            self.trees_.append(
                _Trees(self.seed + fold, boosts).fit(table[~held_out], classes[sampled][~held_out], weights[~held_out])
            )
            unseen[held_out] = self.trees_[-1].score(table[held_out])

        _, homology = _table(genes[sampled], self.voters_, self.votes_)
        members = np.column_stack([self._fit_kernel(genes[sampled], classes[sampled], rng), unseen, homology])
        positive = classes[sampled] == POSITIVE
        self.slopes_, self.intercept_ = _calibrate(members, positive, weights)
        self.threshold_ = best_threshold(positive, expit(members @ self.slopes_ + self.intercept_), weights)
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        table, homology = _table(genes, self.voters_, self.votes_)
        trees = np.mean([trees.score(table) for trees in self.trees_], axis=0)
        members = np.column_stack([self.kernel_.predict(genes.evidence, genes.rows), trees, homology])
        scores = expit(members @ self.slopes_ + self.intercept_)
        return np.column_stack([1 - scores, scores])

    def predict(self, genes: Genes) -> np.ndarray:
        return (self.predict_proba(genes)[:, 1] >= self.threshold_).astype(int)

    def _fit_kernel(self, genes: Genes, classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """It tells this stress from the others where it can, and from unlabelled genes where it cannot."""
        among_labelled = np.sum(classes == OTHER_STRESS) >= MIN_GENES or UNLABELLED not in classes
        order = rng.permutation(len(classes))
        positives = order[classes[order] == POSITIVE][: _MAX_KERNEL_GENES // 2]
        negatives = order[classes[order] == (OTHER_STRESS if among_labelled else UNLABELLED)]
        used = np.isin(np.arange(len(classes)), [*positives, *negatives[: _MAX_KERNEL_GENES - len(positives)]])
        self.kernel_ = KernelRidge(among_labelled).fit(genes.evidence, genes.rows[used], classes[used] == POSITIVE)
        scores = np.empty(len(classes))
        scores[used] = self.kernel_.left_out_
        scores[~used] = self.kernel_.predict(genes.evidence, genes.rows[~used])
        return scores


class _Trees:
    """A forest for the stress and, against a genome, a booster for being a stress gene of any kind."""

    def __init__(self, seed: int, boosts: bool) -> None:
        self.boosts = boosts
        self.forest = ExtraTreesRegressor(_TREES_PER_FOLD, min_samples_leaf=4, max_features=0.3, random_state=seed)
        self.booster = XGBClassifier(
            n_estimators=70,
            learning_rate=0.1,
            max_depth=5,
            colsample_bytree=0.4,
            max_bin=32,
            n_jobs=1,
            random_state=seed,
        )

    def fit(self, table: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> Self:
        self.forest.fit(table, classes == POSITIVE, weights)
        self.floor = np.average(classes == POSITIVE, weights=weights) / 5 + 1e-6
        if self.boosts:
            self.booster.fit(table, classes != UNLABELLED)
        return self

    def score(self, table: np.ndarray) -> np.ndarray:
        scores = [logit((self.forest.predict(table) + self.floor) / (1 + 2 * self.floor))]
        if self.boosts:
            scores.append(self.booster.predict(table, output_margin=True))
        return np.column_stack(scores)


def _table(genes: Genes, voters: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What the trees see, and apart from it the homologues' vote, if there is one."""
    views = genes.evidence.view(Views.of)
    votes = count_votes(genes.evidence, voters, classes, genes.rows)
    wide = [points[genes.rows, :_TREE_COMPONENTS] for name, points in views.points.items() if name != "table"]
    table = np.hstack([views.table.to_numpy()[genes.rows], votes, *wide], dtype=np.float32)
    return table, votes.filter([HOMOLOGY_VOTE]).to_numpy()


def _calibrate(members: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Logistic regression in which no member counts backwards, and few labels leave the members near equal."""
    centre = np.average(members, axis=0, weights=weights)
    spread = np.sqrt(np.average((members - centre) ** 2, axis=0, weights=weights)) + 1e-9
    scaled, sign = (members - centre) / spread, np.where(positive, 1, -1)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, margins = point[1:], sign * (point[0] + scaled @ point[1:])
        pull, apart = -weights * sign * expit(-margins), slopes - slopes.mean()
        value = -weights @ log_expit(margins) + _SHRINKAGE * apart @ apart + slopes @ slopes / 2
        return value, np.append(pull.sum(), scaled.T @ pull + 2 * _SHRINKAGE * apart + slopes)

    bounds = [(None, None)] + [(0.01, None)] * members.shape[1]
    best = minimize(loss, np.full(len(bounds), 0.1), jac=True, bounds=bounds).x
    return best[1:] / spread, float(best[0] - best[1:] @ (centre / spread))
