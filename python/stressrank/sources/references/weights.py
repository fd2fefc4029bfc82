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
_REGULARISATION = 1 / 0.3
_FOLDS = 3


@dataclass(frozen=True)
class Weights:
    intercept: float
    # By part, and by the name of a description's column.
    slopes: dict[str, dict[str, float]]

    def times(self, description: pd.DataFrame) -> pd.DataFrame:
        return description * [self.slopes[part][name] for part, name in description.columns]


@dataclass(frozen=True)
class Lesson:
    """The reference's genes, described by their relatives."""

    description: pd.DataFrame
    known: np.ndarray
    # How many genes with no link at all the reference lacks, to be like a whole genome.
    lacking: float

    @classmethod
    def of(cls, within: Links, of_genes: Links, knowledge: Knowledge, stress: str) -> Lesson:
        # A gene that only the labels list would teach that having no evidence marks a stress gene.
        is_listed = knowledge.reference.genes["is_listed"].to_numpy()
        description = describe(within, knowledge, stress, of_reference=True)

        # A reference of well-studied proteins alone would hide that a gene with no relative is seldom a known one.
        is_linked = within.is_linked[is_listed]
        unlinked_per_linked = np.sum(~of_genes.is_linked) / max(of_genes.is_linked.sum(), 1)
        lacking = max(unlinked_per_linked * is_linked.sum() - np.sum(~is_linked), 0)
        return cls(description[is_listed], knowledge.known(stress)[is_listed] > 0, lacking)

    def weights(self) -> Weights:
        intercept, slopes = _regress(self.description, self.known, self.lacking)
        slopes[ORTHOLOGUES, "known for this"] += _FOR_KNOWN_ORTHOLOGUE
        slopes[ORTHOLOGUES, "mutant"] += _FURTHER_FOR_MUTANT
        return Weights(intercept, {part: slopes[part].to_dict() for part in slopes.index.unique(level=0)})

    def held_out_scores(self) -> np.ndarray:
        """Each gene's log odds by weights learnt without it, and from its relatives alone, as for a gene to rank."""
        by_relatives = self.description.copy()
        for part, name in self.description.columns:
            if part == CARRIED and name.startswith("own "):
                by_relatives[part, name] = self.description[part, name.replace("own ", "orthologues' ", 1)]

        folds = np.random.default_rng(0).permutation(len(self.known)) % _FOLDS
        scores = np.empty(len(self.known))
        for fold in range(_FOLDS):
            intercept, slopes = _regress(self.description[folds != fold], self.known[folds != fold], self.lacking)
            scores[folds == fold] = intercept + by_relatives[folds == fold].to_numpy() @ slopes.to_numpy()
        return scores


def _regress(description: pd.DataFrame, known: np.ndarray, lacking: float) -> tuple[float, pd.Series]:
    # It takes a second to import, which the input check need not wait for.
    from sklearn.linear_model import LogisticRegression

    if not known.any():
        return 0.0, pd.Series(0.0, description.columns)
    # One further row, of zeros, stands for all the lacking genes.
    table = np.vstack([description.to_numpy(), np.zeros(description.shape[1])])
    weights = np.append(np.ones(len(known)), lacking)
    model = LogisticRegression(alpha=_REGULARISATION, solver="newton-cholesky")
    model.fit(table, np.append(known, False), weights)
    return float(model.intercept_[0]), pd.Series(model.coef_[0], description.columns)
