"""What each part of a description is worth, learnt inside the reference from its labels alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stressrank.sources.references.description import CARRIED, ORTHOLOGUES, Knowledge, describe
from stressrank.sources.references.links import Links

# Within a species only paralogues can stand in for orthologues, and they share a function less often. So a known
# orthologue adds these log odds to what is learnt.
_FOR_KNOWN_ORTHOLOGUE = 0.5
_FURTHER_FOR_MUTANT = 0.5
_REGULARISATION = 0.3
_FOLDS = 3


@dataclass(frozen=True)
class Weights:
    intercept: float
    # In the order of a description's columns.
    slopes: list[float]


@dataclass(frozen=True)
class Lesson:
    """The reference's genes, described by their relatives."""

    description: pd.DataFrame
    known: np.ndarray

    @classmethod
    def of(cls, within: Links, knowledge: Knowledge, stress: str) -> "Lesson":
        is_listed = knowledge.reference.genes["is_listed"].to_numpy()
        description = describe(within, knowledge, stress, of_reference=True)
        # A gene that only the labels list would teach that having no evidence marks a stress gene.
        return cls(description[is_listed], knowledge.known(stress)[is_listed] > 0)

    def weights(self) -> Weights:
        intercept, slopes = _regress(self.description, self.known)
        slopes[ORTHOLOGUES, "known for this"] += _FOR_KNOWN_ORTHOLOGUE
        slopes[ORTHOLOGUES, "mutant"] += _FURTHER_FOR_MUTANT
        return Weights(intercept, slopes.tolist())

    def held_out_scores(self) -> np.ndarray:
        """Each gene's log odds by weights learnt without it, and from its relatives alone, as for a gene to rank."""
        by_relatives = self.description.copy()
        for part, name in self.description.columns:
            if part == CARRIED and name.startswith("own "):
                by_relatives[part, name] = self.description[part, name.replace("own ", "orthologues' ", 1)]

        folds = np.random.default_rng(0).permutation(len(self.known)) % _FOLDS
        scores = np.empty(len(self.known))
        for fold in range(_FOLDS):
            intercept, slopes = _regress(self.description[folds != fold], self.known[folds != fold])
            scores[folds == fold] = intercept + by_relatives[folds == fold].to_numpy() @ slopes.to_numpy()
        return scores


def _regress(description: pd.DataFrame, known: np.ndarray) -> tuple[float, pd.Series]:
    # It takes a second to import, which the input check need not wait for.
    from sklearn.linear_model import LogisticRegression

    if known.all() or not known.any():
        return 0.0, pd.Series(0.0, description.columns)
    model = LogisticRegression(C=_REGULARISATION, solver="newton-cholesky").fit(description.to_numpy(), known)
    return float(model.intercept_[0]), pd.Series(model.coef_[0], description.columns)
