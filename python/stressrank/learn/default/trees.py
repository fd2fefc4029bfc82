"""The default model's trees, held as plain arrays so that no library's version matters to a saved model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xgboost
from scipy.special import logit
from sklearn.ensemble import ExtraTreesRegressor

from stressrank.io.labels import POSITIVE, UNLABELLED

_TREES = 30
_ROUNDS = 70
_BOOSTING = {"objective": "binary:logistic", "eta": 0.1, "max_depth": 5, "colsample_bytree": 0.4, "max_bin": 32}


@dataclass(frozen=True)
class Forest:
    """All trees' nodes end to end. A leaf has no column."""

    roots: np.ndarray
    column: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    value: np.ndarray

    @classmethod
    def fit(cls, table: np.ndarray, positive: np.ndarray, weights: np.ndarray, seed: int) -> "Forest":
        forest = ExtraTreesRegressor(_TREES, min_samples_leaf=4, max_features=0.3, random_state=seed)
        trees = [estimator.tree_ for estimator in forest.fit(table, positive, weights).estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.c_[t.children_left, t.children_right] + root for t, root in zip(trees, roots, strict=True)]
        return cls(
            roots,
            np.concatenate([tree.feature for tree in trees]).astype(np.int32),
            np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
            np.concatenate(children).astype(np.int32).ravel(),
            np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
        )

    def explain(self, table: np.ndarray) -> np.ndarray:
        """Genes by columns, then a constant: how far each column's splits move the prediction, as log odds."""
        moved = np.zeros(table.size)
        for cells, change in self._steps(table):
            np.add.at(moved, cells, change.astype(float))
        changes, start = moved.reshape(table.shape) / len(self.roots), self.value[self.roots].mean(dtype=float)
        total = changes.sum(axis=1, keepdims=True)
        total[np.abs(total) < 1e-9] = 1e-9
        # A share of none or all would be infinite log odds.
        floor = min(start, 1 - start) / 5 + 1e-6
        before, after = (logit((share.clip(0, 1) + floor) / (1 + 2 * floor)) for share in (start, start + total))
        return np.column_stack([changes * (after - before) / total, np.full(len(table), before)])

    def _steps(self, table: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """All genes go down all trees together, one level at a time."""
        values = table.ravel()
        node, row = np.repeat(self.roots, len(table)), np.tile(np.arange(len(table)) * table.shape[1], len(self.roots))
        while len(going := np.flatnonzero(self.column[node] >= 0)):
            node, row = node[going], row[going]
            cells = row + self.column[node]
            child = self.children[2 * node + (values[cells] > self.threshold[node])].astype(np.intp)
            yield cells, self.value[child] - self.value[node]
            node = child


@dataclass(frozen=True)
class Trees:
    """A forest for the stress and, against a genome, a booster for being a stress gene of any kind."""

    forest: Forest
    # In XGBoost's own format. Empty where there is no booster.
    booster_bytes: np.ndarray

    @classmethod
    def fit(cls, table: np.ndarray, classes: np.ndarray, weights: np.ndarray, seed: int, genome: bool) -> "Trees":
        saved = bytearray()
        if genome:
            matrix = xgboost.DMatrix(table, classes != UNLABELLED, nthread=1)
            saved = xgboost.train(_BOOSTING | {"seed": seed, "nthread": 1}, matrix, _ROUNDS).save_raw()
        return cls(Forest.fit(table, classes == POSITIVE, weights, seed), np.frombuffer(saved, np.uint8))

    @cached_property
    def _booster(self) -> xgboost.Booster:
        booster = xgboost.Booster(model_file=bytearray(self.booster_bytes))
        booster.set_param({"nthread": 1})
        return booster

    def explain(self, table: np.ndarray) -> np.ndarray:
        """Members by genes by columns, then a constant. Each gene's row adds up to the member's log odds."""
        members = [self.forest.explain(table)]
        if self.booster_bytes.size:
            matrix = xgboost.DMatrix(table, nthread=1)
            members.append(self._booster.predict(matrix, pred_contribs=True, approx_contribs=True))
        return np.array(members)
