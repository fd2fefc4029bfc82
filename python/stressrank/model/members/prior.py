"""The members that need no label: what the references say, and the columns that go with it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from stressrank.core.background import MIN_GENES
from stressrank.core.blocks import Prior
from stressrank.core.evidence import Evidence
from stressrank.model.features import Explained, Feature, Reading
from stressrank.model.members.member import Member, Scoring, Trained, Training

# Strong, since an orthologue's label is a poor stand-in for the gene's own.
_REGULARISATION = 0.01


@dataclass(frozen=True)
class FromReferences(Member):
    """The references' log odds, as they are."""

    kind = "from references"
    gives_log_odds = True

    layer: str

    @classmethod
    def of(cls, evidence: Evidence, stress: str) -> list[Self]:
        return [cls(layer) for layer in evidence.blocks(Prior)]

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        return _as_trained(cls.of(training.genes.evidence, training.genes.stress), training)

    def explain(self, scoring: Scoring) -> Explained:
        prior = scoring.genes.evidence.blocks(Prior)[self.layer]
        stress = prior.nearest_stress(scoring.votes.stress)
        parts = prior.parts[stress]
        features = [Feature(self.layer, Reading.PRIOR, name) for name in parts]
        return Explained(parts.to_numpy()[scoring.genes.rows], prior.constants[stress], features)


@dataclass(frozen=True)
class LikeOrthologues(Member):
    """A logistic regression on the columns, with each gene's orthologues' labels in place of its own.

    This is how an experiment on drought comes to count for drought, whatever its groups are called.
    """

    kind = "like orthologues"
    gives_log_odds = True

    # For each column of normal scores.
    slopes: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence, stress: str) -> list[Self]:
        shares = [prior.known_shares[prior.nearest_stress(stress)] for prior in evidence.blocks(Prior).values()]
        if not shares or not evidence.scales.columns:
            return []
        share = shares[0].to_numpy()
        if min(np.sum(share > 0), np.sum(share == 0)) < MIN_GENES:
            return []
        return [cls(evidence.cached((cls, stress), lambda: _regress(evidence.standardised, share)))]

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        return _as_trained(cls.of(training.genes.evidence, training.genes.stress), training)

    def explain(self, scoring: Scoring) -> Explained:
        table = scoring.encoding.encode(scoring.genes.evidence).table
        columns = len(self.slopes)
        return Explained(table[scoring.genes.rows, :columns] * self.slopes, 0, scoring.encoding.features[:columns])


def _regress(table: np.ndarray, known_share: np.ndarray) -> np.ndarray:
    """Each gene with orthologues counts as known by the share of them that is, and as unknown by the rest."""
    has_orthologues = ~np.isnan(known_share)
    rows = table[has_orthologues].astype(float)
    share = known_share[has_orthologues]
    model = LogisticRegression(C=_REGULARISATION, solver="newton-cholesky")
    model.fit(np.vstack([rows, rows]), np.repeat([1, 0], len(rows)), np.concatenate([share, 1 - share]))
    return model.coef_[0]


def _as_trained(members: list, training: Training) -> list[Trained]:
    """They saw no label, so all their predictions are out of fold."""
    scoring = training.inner_folds[0].scoring
    return [Trained(member, member.explain(scoring).predictions) for member in members]
