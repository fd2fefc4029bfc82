"""Normal scores, learnt from all genes and no label, in a form that also applies to new genes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

MISSING = " is missing"
_MAX_KNOTS = 500


@dataclass(frozen=True)
class Scales:
    """A missing value sits at the centre. One column of each pattern of missing values gets a flag."""

    columns: list[str]
    # Per column, some of its values above their scores.
    knots: list[np.ndarray]
    flagged: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame, flags: bool = True) -> "Scales":
        varied = [name for name, column in table.items() if column.nunique() > 1]
        patterns = {gaps.to_numpy().tobytes(): name for name, gaps in list(table.isna().items())[::-1] if gaps.any()}
        return cls(varied, [_knots(table[name].dropna().to_numpy()) for name in varied], [*patterns.values()] * flags)

    @property
    def names(self) -> list[str]:
        # Models need some column, even if every one is constant or gave the label away.
        return [*self.columns, *(name + MISSING for name in self.flagged)] or ["nothing"]

    def apply(self, table: pd.DataFrame) -> np.ndarray:
        scores = np.zeros((len(table), len(self.names)), np.float32)
        for place, (name, knots) in enumerate(zip(self.columns, self.knots, strict=True)):
            scores[:, place] = np.nan_to_num(np.interp(table[name].to_numpy(), *knots))
        for place, name in enumerate(self.flagged, len(self.columns)):
            scores[:, place] = table[name].isna()
        return scores


def _knots(values: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(values, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    scores = np.arange(2.0) if len(distinct) == 2 else ndtri(ranks / (len(values) + 1))
    scores -= np.average(scores, weights=counts)
    kept = np.unique(np.searchsorted(scores, np.linspace(scores[0], scores[-1], _MAX_KNOTS)))
    return np.array([distinct[kept], scores[kept]])
