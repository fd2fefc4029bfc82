"""What a member of the default model is given, and what it must offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from stressrank.core.background import sample_genes
from stressrank.core.evidence import Genes
from stressrank.core.labels import POSITIVE
from stressrank.core.stored import Stored
from stressrank.model.encoding import Encoding
from stressrank.model.features import Explained
from stressrank.model.tree_table import TreeTable, tree_table
from stressrank.model.votes import Votes


@dataclass(frozen=True)
class Scoring:
    """Some genes as the members see them, with one set of votes. Training makes one for each inner fold."""

    genes: Genes
    encoding: Encoding
    votes: Votes
    tree_components: int

    @cached_property
    def tree_table(self) -> TreeTable:
        return tree_table(self.genes, self.encoding, self.votes, self.tree_components)


@dataclass(frozen=True)
class InnerFold:
    """`scoring` has all the training genes, and the votes of those outside this fold."""

    scoring: Scoring
    is_held_out: np.ndarray
    seed: int


@dataclass(frozen=True)
class Training:
    """A sample of the training genes. Their `weights` make up for the unlabelled genes that were left out."""

    genes: Genes
    classes: np.ndarray
    weights: np.ndarray
    # A random number from 0 to 1 for each gene, which does not depend on any label.
    draws: np.ndarray
    encoding: Encoding
    votes: Votes
    inner_folds: list[InnerFold]
    rng: np.random.Generator

    @property
    def positive(self) -> np.ndarray:
        return self.classes == POSITIVE

    def thinned(self, number: int, is_common: np.ndarray, limit: int) -> np.ndarray:
        """The genes that one inner fold's trees learn from. The blend restores the odds that this changes.

        They are all the rare genes, and at most `limit` of the common ones. Each fold takes others, so that together
        they still see most.
        """
        seen = np.flatnonzero(~self.inner_folds[number].is_held_out)
        draws = (self.draws[seen] + number / len(self.inner_folds)) % 1
        kept, _ = sample_genes(is_common[seen], {True: limit}, 0, draws)
        return seen[kept]

    def out_of_fold(self, predict: Callable[[int, InnerFold], np.ndarray]) -> np.ndarray:
        """Every gene's prediction. `predict` gives those of one inner fold's held-out genes."""
        predictions = np.empty(len(self.genes))
        for number, fold in enumerate(self.inner_folds):
            predictions[fold.is_held_out] = predict(number, fold)
        return predictions


class Trained(NamedTuple):
    member: Member
    # What it predicts for each training gene, had it seen neither that gene nor its group of relatives.
    out_of_fold: np.ndarray


class Member(Stored, ABC):
    # Whether its predictions are log odds as they stand, so that few labels should leave its weight near 1.
    gives_log_odds: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def fit(cls, training: Training) -> list[Trained]:
        """Usually one member. There is none without a block of its type, and there may be one for each block."""

    @abstractmethod
    def explain(self, scoring: Scoring) -> Explained:
        """Its predictions, on any scale where higher means likelier, as what each feature adds."""

    def predict(self, scoring: Scoring) -> np.ndarray:
        """A member that has a quicker way to the sums overrides this."""
        return self.explain(scoring).predictions
