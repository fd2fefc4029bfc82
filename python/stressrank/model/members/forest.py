"""Extremely randomised trees, which tell this stress's genes from all others."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from stressrank.core.stored import Stored
from stressrank.model.features import Explained
from stressrank.model.members.member import InnerFold, Member, Scoring, Trained, Training

_TREES = 20
_MAX_OTHER_GENES = 2500
_GENES_PER_BATCH = 2048


@dataclass(frozen=True)
class Trees(Stored):
    """All trees' nodes end to end, as plain arrays, so that no library's version matters to a saved model."""

    kind = "trees"

    roots: np.ndarray
    # What each node splits on. A leaf's column is negative.
    column: np.ndarray
    threshold: np.ndarray
    # Two for each node: left, then right.
    children: np.ndarray
    # The share of known genes at each node.
    value: np.ndarray
    # A share of none or all would be infinite log odds. So a floor is added: the usual share divided by this.
    floor_divisor: float = 5

    @classmethod
    def fit(cls, table: np.ndarray, positive: np.ndarray, seed: int) -> Self:
        # One by one, since scikit-learn's forest spends longer on checks than on a small study's trees.
        by_column = np.asfortranarray(table)
        targets = positive.astype(float)
        rng = np.random.RandomState(seed)
        grower = ExtraTreeRegressor(min_samples_leaf=4, max_features=0.3, random_state=rng)
        with config_context(skip_parameter_validation=True):
            trees = [grower.fit(by_column, targets, check_input=False).tree_ for _ in range(_TREES)]

        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = [
            np.column_stack([tree.children_left, tree.children_right]) + root
            for tree, root in zip(trees, roots, strict=True)
        ]
        return cls(
            roots=roots,
            column=np.concatenate([tree.feature for tree in trees]).astype(np.int32),
            threshold=np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
            children=np.concatenate(children).astype(np.int32).ravel(),
            value=np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
        )

    @property
    def usual_share(self) -> float:
        return self.value[self.roots].mean(dtype=float)

    @property
    def usual_log_odds(self) -> float:
        return float(self._log_odds(np.array(self.usual_share)))

    def predict(self, table: np.ndarray) -> np.ndarray:
        """In log odds."""
        return self._log_odds(np.concatenate([self._shares(batch) for batch in _batches(table)]))

    def contributions(self, table: np.ndarray) -> np.ndarray:
        """Genes by columns: how far each column's splits move a gene from the usual log odds."""
        changes = np.vstack([self._changes_in_share(batch) for batch in _batches(table)])
        total = changes.sum(axis=1, keepdims=True)
        total[np.abs(total) < 1e-9] = 1e-9
        change_in_log_odds = self._log_odds(self.usual_share + total) - self.usual_log_odds
        return changes * change_in_log_odds / total

    def _log_odds(self, share: np.ndarray) -> np.ndarray:
        floor = min(self.usual_share, 1 - self.usual_share) / self.floor_divisor + 1e-6
        return logit((share.clip(0, 1) + floor) / (1 + 2 * floor))

    def _shares(self, table: np.ndarray) -> np.ndarray:
        genes, columns = table.shape
        totals = np.zeros(genes)
        for cell, change in self._steps(table):
            totals += np.bincount(cell // columns, change, genes)
        return self.usual_share + totals / len(self.roots)

    def _changes_in_share(self, table: np.ndarray) -> np.ndarray:
        """Each step is credited to its column."""
        changes = np.zeros(table.size)
        for cell, change in self._steps(table):
            np.add.at(changes, cell, change.astype(float))
        return changes.reshape(table.shape) / len(self.roots)

    def _steps(self, table: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """All genes go down all trees together. Each level gives the cells that it read, and the changes in share."""
        genes, columns = table.shape
        values = table.ravel()
        node = np.repeat(self.roots, genes)
        row_start = np.tile(np.arange(genes) * columns, len(self.roots))
        while True:
            column = self.column.take(node)
            not_at_leaf = np.flatnonzero(column >= 0)
            if not len(not_at_leaf):
                return
            node = node.take(not_at_leaf)
            row_start = row_start.take(not_at_leaf)

            cell = row_start + column.take(not_at_leaf)
            goes_right = values.take(cell) > self.threshold.take(node)
            child = self.children.take(2 * node + goes_right).astype(np.intp)
            yield cell, self.value.take(child) - self.value.take(node)
            node = child


def _batches(table: np.ndarray) -> list[np.ndarray]:
    """There is always one."""
    return [table[start : start + _GENES_PER_BATCH] for start in range(0, max(len(table), 1), _GENES_PER_BATCH)]


@dataclass(frozen=True)
class Forest(Member):
    """The mean of one set of trees for each inner fold."""

    kind = "forest"

    by_fold: list[Trees]

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        by_fold = []
        for number, fold in enumerate(training.inner_folds):
            seen = training.thinned(number, ~training.positive, _MAX_OTHER_GENES)
            table = fold.scoring.tree_table.values[seen]
            by_fold.append(Trees.fit(table, training.positive[seen], fold.seed))

        def predict(number: int, fold: InnerFold) -> np.ndarray:
            return by_fold[number].predict(fold.scoring.tree_table.values[fold.is_held_out])

        return [Trained(cls(by_fold), training.out_of_fold(predict))]

    def predict(self, scoring: Scoring) -> np.ndarray:
        return np.mean([trees.predict(scoring.tree_table.values) for trees in self.by_fold], axis=0)

    def explain(self, scoring: Scoring) -> Explained:
        table = scoring.tree_table
        parts = np.zeros(table.values.shape)
        for trees in self.by_fold:
            parts += trees.contributions(table.values)
        constant = np.mean([trees.usual_log_odds for trees in self.by_fold])
        return Explained(parts / len(self.by_fold), float(constant), table.features)
