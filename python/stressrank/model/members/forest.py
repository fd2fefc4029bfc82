"""Extremely randomised trees, which tell this stress's genes from all others."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from stressrank.core.stored import Stored
from stressrank.model.features import Explained
from stressrank.model.members.extra_trees import Nodes, changes_by_column, grow_trees
from stressrank.model.members.member import InnerFold, Member, Scoring, Trained, Training

_TREES = 30
_MAX_OTHER_GENES = 2500


@dataclass(frozen=True)
class Trees(Stored):
    """All trees' nodes end to end, as plain arrays, so that no library's version matters to a saved model."""

    kind = "trees"

    roots: np.ndarray
    # These four are as in `Nodes`.
    column: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    value: np.ndarray
    # A share of none or all would be infinite log odds. So a floor is added: the usual share divided by this.
    floor_divisor: float = 5

    @classmethod
    def fit(cls, table: np.ndarray, positive: np.ndarray, seed: int) -> Self:
        roots, nodes = grow_trees(table, positive, _TREES, seed)
        return cls(roots, *nodes)

    @property
    def usual_share(self) -> float:
        return self.value[self.roots].mean(dtype=float)

    @property
    def usual_log_odds(self) -> float:
        return float(self._log_odds(np.array(self.usual_share)))

    def predict(self, table: np.ndarray) -> np.ndarray:
        """In log odds."""
        return self._log_odds(self.usual_share + self._changes_in_share(table).sum(axis=1))

    def contributions(self, table: np.ndarray) -> np.ndarray:
        """Genes by columns: how far each column's splits move a gene from the usual log odds."""
        changes = self._changes_in_share(table)
        total = changes.sum(axis=1, keepdims=True)
        total[np.abs(total) < 1e-9] = 1e-9
        change_in_log_odds = self._log_odds(self.usual_share + total) - self.usual_log_odds
        changes *= change_in_log_odds / total
        return changes

    def _log_odds(self, share: np.ndarray) -> np.ndarray:
        floor = min(self.usual_share, 1 - self.usual_share) / self.floor_divisor + 1e-6
        return logit((share.clip(0, 1) + floor) / (1 + 2 * floor))

    def _changes_in_share(self, table: np.ndarray) -> np.ndarray:
        return changes_by_column(table, self.roots, Nodes(self.column, self.threshold, self.children, self.value))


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
