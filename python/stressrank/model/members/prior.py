"""The members that need no label: what the references say, and the user's own evidence that goes with it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from stressrank.core.background import MIN_GENES
from stressrank.core.blocks import ANY_STRESS, Prior, StressResponses
from stressrank.core.evidence import Evidence
from stressrank.core.labels import UNLABELLED
from stressrank.model.encoding import Encoding
from stressrank.model.features import Explained, Feature, Reading
from stressrank.model.members.member import Member, Scoring, Trained, Training

# Strong, since an orthologue's label is a poor stand-in for the gene's own.
_REGULARISATION = 100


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
        """It tells stress genes from the rest, which is no help among stress genes."""
        if UNLABELLED not in training.classes:
            return []
        return _as_trained(cls.of(training.genes.evidence, training.genes.stress), training)

    def explain(self, scoring: Scoring) -> Explained:
        prior = scoring.genes.evidence.blocks(Prior)[self.layer]
        stress = prior.nearest_stress(scoring.votes.stress)
        parts = prior.parts[stress]
        features = [Feature(self.layer, Reading.PRIOR, name) for name in parts]
        return Explained(parts.to_numpy()[scoring.genes.rows], prior.constants[stress], features)


@dataclass(frozen=True)
class WhichStress(Member):
    """How much more the references say for this stress than for their others."""

    kind = "which stress"
    gives_log_odds = True

    layer: str
    # A stress's log odds are half those of any stress, which cancel here.
    scale: float = 2

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        if UNLABELLED in training.classes:
            return []
        priors = training.genes.evidence.blocks(Prior)
        members = [cls(layer) for layer, prior in priors.items() if training.genes.stress in prior.constants]
        return _as_trained(members, training)

    def explain(self, scoring: Scoring) -> Explained:
        prior = scoring.genes.evidence.blocks(Prior)[self.layer]
        stress = prior.nearest_stress(scoring.votes.stress)
        others = [name for name in prior.constants if name not in (stress, ANY_STRESS)] or [ANY_STRESS]
        own = prior.parts[stress]
        # A reference without some stress has no parts for it.
        of_others = np.mean([prior.parts[name].reindex(columns=own.columns, fill_value=0) for name in others], axis=0)
        lead = self.scale * (own.to_numpy() - of_others)
        return Explained(lead[scoring.genes.rows], 0, [Feature(self.layer, Reading.PRIOR, name) for name in own])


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
        priors = list(evidence.blocks(Prior).values())
        if not priors or not _is_measured(evidence).any():
            return []
        shares = priors[0].known_shares
        # As for the references' own weights, one stress has too few known genes to stand alone.
        pooled = [shares[name].to_numpy() for name in (priors[0].nearest_stress(stress), ANY_STRESS)]
        if any(min(np.sum(share > 0), np.sum(share == 0)) < MIN_GENES for share in pooled):
            return []
        return [cls(evidence.cached((cls, stress), lambda: np.mean([_regress(evidence, one) for one in pooled], 0)))]

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        """It tells stress genes from the rest, which is no help among stress genes."""
        if UNLABELLED not in training.classes:
            return []
        return _as_trained(cls.of(training.genes.evidence, training.genes.stress), training)

    def explain(self, scoring: Scoring) -> Explained:
        table = scoring.encoding.encode(scoring.genes.evidence).table
        columns = len(self.slopes)
        return Explained(table[scoring.genes.rows, :columns] * self.slopes, 0, scoring.encoding.features[:columns])


@dataclass(frozen=True)
class Responds(Member):
    """How strongly a gene's expression answers to this very stress, up or down."""

    kind = "responds"
    gives_log_odds = True

    layer: str
    # About what a response is worth among the known genes of Arabidopsis.
    slope: float = 0.4

    @classmethod
    def of(cls, evidence: Evidence, stress: str) -> list[Self]:
        if not evidence.blocks(Prior):
            return []
        return [cls(layer) for layer, block in evidence.blocks(StressResponses).items() if stress in block.table]

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        """With enough labels, the other members learn what the columns are worth."""
        return []

    def explain(self, scoring: Scoring) -> Explained:
        responses = scoring.genes.evidence.blocks(StressResponses)[self.layer].table
        strength = responses.reindex(columns=[scoring.votes.stress]).abs().fillna(0).to_numpy()
        return Explained(self.slope * strength[scoring.genes.rows], 0, [Feature(self.layer, Reading.RESPONSE)])


def _is_measured(evidence: Evidence) -> np.ndarray:
    """For each column of normal scores. What proteins and orthologues say, the references have weighed already."""
    layers = Encoding.of(evidence).layers_of_columns
    return ~np.isin(layers, ["", *evidence.sequence_layers, *evidence.blocks(Prior)])


def _regress(evidence: Evidence, known_share: np.ndarray) -> np.ndarray:
    """Each gene with orthologues counts as known by the share of them that is, and as unknown by the rest."""
    has_orthologues = ~np.isnan(known_share)
    rows = evidence.standardised[has_orthologues].astype(float) * _is_measured(evidence)
    share = known_share[has_orthologues]
    model = LogisticRegression(alpha=_REGULARISATION, solver="newton-cholesky")
    model.fit(np.vstack([rows, rows]), np.repeat([1, 0], len(rows)), np.concatenate([share, 1 - share]))
    return model.coef_[0]


def _as_trained(members: list, training: Training) -> list[Trained]:
    """They saw no label, so all their predictions are out of fold."""
    scoring = training.inner_folds[0].scoring
    return [Trained(member, member.explain(scoring).predictions) for member in members]
