"""Normal scores: each column's ranks, laid on a bell curve. They are learnt from all genes and from no label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from stressrank.core.stored import Stored

MISSING = " is missing"
_MAX_KNOTS = 500


@dataclass(frozen=True)
class Scales(Stored):
    """A missing value gets the central score, and a further column flags it."""

    kind = "scales"

    columns: list[str]
    # For each column, two rows: some of its values, and their scores. Other values are interpolated.
    knots: list[np.ndarray]
    flagged: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame, flag_missing: bool = True) -> Self:
        varied = [name for name, column in table.items() if column.nunique() > 1]
        knots = [_knots(table[name].dropna().to_numpy()) for name in varied]
        flagged = _one_column_per_pattern_of_gaps(table) if flag_missing else []
        return cls(varied, knots, flagged)

    @property
    def names(self) -> list[str]:
        names = [*self.columns, *(name + MISSING for name in self.flagged)]
        # Models need some column, even if every one is constant or gave the label away.
        return names or ["nothing"]

    @property
    def distinct_values(self) -> np.ndarray:
        """How many each column has, counted up to the number of knots."""
        return np.array([knots.shape[1] for knots in self.knots], int)

    def apply(self, table: pd.DataFrame) -> np.ndarray:
        scores = np.zeros((len(table), len(self.names)), np.float32)
        for place, name in enumerate(self.columns):
            scores[:, place] = np.nan_to_num(self.scores_of(name, table[name].to_numpy()))
        for place, name in enumerate(self.flagged, start=len(self.columns)):
            scores[:, place] = table[name].isna()
        return scores

    def scores_of(self, column: str, values: np.ndarray) -> np.ndarray:
        known_values, known_scores = self.knots[self.columns.index(column)]
        return np.interp(values, known_values, known_scores)


def _knots(values: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) == 2:
        scores = np.array([0.0, 1.0])
    else:
        mid_ranks = np.cumsum(counts) - (counts - 1) / 2
        scores = ndtri(mid_ranks / (len(values) + 1))
    scores -= np.average(scores, weights=counts)

    evenly_spaced = np.linspace(scores[0], scores[-1], _MAX_KNOTS)
    kept = np.unique(np.searchsorted(scores, evenly_spaced))
    return np.array([distinct[kept], scores[kept]])


def _one_column_per_pattern_of_gaps(table: pd.DataFrame) -> list[str]:
    """Columns from one file lack the same genes, so the first of them can stand for all."""
    column_by_pattern = {}
    for name in reversed(table.columns):
        gaps = table[name].isna().to_numpy()
        if gaps.any():
            column_by_pattern[gaps.tobytes()] = name
    return list(column_by_pattern.values())
