"""What a model can say about a score: how much each feature adds to it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.special import expit


class Reading(Enum):
    """What a feature reads of a layer."""

    COLUMN = auto()
    # The columns of the other genes in its sets.
    SET_MATES = auto()
    SETS = auto()
    NETWORK = auto()
    HITS = auto()
    VECTORS = auto()
    PRIOR = auto()
    RESPONSE = auto()


class Feature(NamedTuple):
    layer: str
    reading: Reading
    # For a column or a part of a prior, its name.
    name: str = ""


@dataclass(frozen=True)
class Explained:
    """`parts` is genes by features. With `constant`, a gene's parts add up to its prediction.

    A feature may have several columns.
    """

    parts: np.ndarray
    constant: float
    features: list[Feature]

    @property
    def predictions(self) -> np.ndarray:
        return self.constant + self.parts.sum(axis=1)

    @property
    def scores(self) -> np.ndarray:
        """From 0 to 1, where the predictions are log odds."""
        return expit(self.predictions)


class SumOfParts:
    """A weighted sum of explanations, with one column for each feature."""

    def __init__(self, genes: int) -> None:
        self._genes = genes
        self._parts: dict[Feature, np.ndarray] = {}

    def add(self, explained: Explained, weight: float | np.ndarray, rows: np.ndarray | slice = slice(None)) -> None:
        for feature, part in zip(explained.features, explained.parts.T, strict=True):
            if feature not in self._parts:
                self._parts[feature] = np.zeros(self._genes)
            self._parts[feature][rows] += weight * part

    @property
    def features(self) -> list[Feature]:
        return list(self._parts)

    @property
    def parts(self) -> np.ndarray:
        return np.column_stack(list(self._parts.values()))
