"""A gene's value in a column, in a biologist's words."""

from dataclasses import dataclass

import numpy as np

from stressrank.core.blocks import Columns
from stressrank.core.evidence import Evidence
from stressrank.core.scales import MISSING, Scales

# A smaller change in expression is not worth a number.
_LEAST_FOLD = 1.3
_MAX_VALUES_OF_A_FLAG = 7


@dataclass(frozen=True)
class ColumnWords:
    evidence: Evidence
    scales: Scales

    def topic(self, name: str) -> str:
        """Columns that say one thing, as a fold change and its test do, have one topic."""
        column = name.removesuffix(MISSING)
        return self._subject(self._change_behind(column) or column)

    def words(self, name: str, rows: np.ndarray) -> list[str]:
        column = name.removesuffix(MISSING)
        if column not in self.evidence.columns:
            return [""] * len(rows)
        change = self._change_behind(column)
        subject = self._subject(change or column)
        values = self.evidence.columns[change or column].to_numpy()[rows]
        if change:
            return [_on_change(value, subject) for value in values]
        if column not in self.scales.columns:
            return [f"{'no data' if np.isnan(value) else 'has data'} on {subject}" for value in values]
        if self._is_flag(column):
            if subject == column.replace("_", " "):
                subject = f"marked as {subject.removeprefix('is ')}"
            return [_on_flag(value, subject) for value in values]
        levels = self.scales.scores_of(column, values)
        return [_on_level(value, level, subject) for value, level in zip(values, levels, strict=True)]

    def _block(self, column: str) -> Columns | None:
        return self.evidence.blocks(Columns).get(self.evidence.layer_of_column.get(column, ""))

    def _change_behind(self, column: str) -> str | None:
        block = self._block(column)
        change = block.changes.get(column) if block else None
        # It may have been left out, for giving the label away.
        return change if change in self.evidence.columns else None

    def _subject(self, column: str) -> str:
        block = self._block(column)
        return (block.subjects if block else {}).get(column, column.replace("_", " "))

    def _is_flag(self, column: str) -> bool:
        """A gene that has several rows in a file gets the mean of their flags."""
        values = self.scales.knots[self.scales.columns.index(column)][0]
        block = self._block(column)
        most_values = 2 if block and column in block.subjects else _MAX_VALUES_OF_A_FLAG
        return values[0] == 0 and values[-1] == 1 and len(values) <= most_values


def _on_change(log2_fold_change: float, setting: str) -> str:
    if np.isnan(log2_fold_change):
        return f"no expression was measured {setting}"
    fold = 2 ** min(abs(log2_fold_change), 40)
    if fold < _LEAST_FOLD:
        return f"about the same expression {setting.replace(' than ', ' as ')}"
    times = f"{fold:,.0f}" if fold >= 10 else f"{fold:.1f}"
    return f"{times} times {'higher' if log2_fold_change > 0 else 'lower'} {setting}"


def _on_flag(value: float, subject: str) -> str:
    if np.isnan(value):
        return f"no data on whether it is {subject}"
    return f"is {subject}" if value else f"is not {subject}"


def _on_level(value: float, level: float, subject: str) -> str:
    """`level` is the value's normal score."""
    if np.isnan(value):
        return f"no data on its {subject}"
    number = f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"
    how = "high" if level > 1 else "low" if level < -1 else "middling"
    return f"its {subject} is {how}, at {number}"
