"""How close a gene lies to the known genes in a network."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stressrank.core.blocks import Network
from stressrank.core.evidence import Evidence
from stressrank.model.features import Explained, Feature, Reading
from stressrank.model.members.member import InnerFold, Member, Scoring, Trained, Training
from stressrank.model.votes import THIS_STRESS, VOTING


@dataclass(frozen=True)
class Closeness(Member):
    """Labels spread from partner to partner, and fade with each step."""

    kind = "closeness"

    layer: str
    steps: int = 5
    damping: float = 0.7

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        return [cls(layer)._trained(training) for layer in training.genes.evidence.blocks(Network)]

    def explain(self, scoring: Scoring) -> Explained:
        return Explained(self._closeness(scoring)[:, None], 0, [Feature(self.layer, Reading.NETWORK)])

    def _trained(self, training: Training) -> Trained:
        def predict(_number: int, fold: InnerFold) -> np.ndarray:
            return self._closeness(fold.scoring)[fold.is_held_out]

        return Trained(self, training.out_of_fold(predict))

    def _closeness(self, scoring: Scoring) -> np.ndarray:
        """A voter's own label comes back to it, so this holds only for genes that do not vote."""
        evidence = scoring.genes.evidence
        step = evidence.cached((Closeness, self.layer), lambda: self._normalised_network(evidence))
        tallies = scoring.votes.at(evidence.positions)
        excess = tallies[:, THIS_STRESS] - scoring.votes.rates[THIS_STRESS] * tallies[:, VOTING]

        spread = excess
        for _ in range(self.steps):
            spread = excess + self.damping * (step @ spread)
        received = step @ spread

        typical = np.sqrt(received @ received / max(np.count_nonzero(received), 1))
        # A few hubs would otherwise outweigh all other evidence.
        return np.tanh(received / (typical + 1e-9))[scoring.genes.rows]

    def _normalised_network(self, evidence: Evidence) -> sparse.csr_array:
        """A link counts for less, the more partners its two genes have."""
        partners = evidence.blocks(Network)[self.layer].partners
        scale = sparse.diags_array((partners.sum(axis=1) + 1) ** -0.5)
        return scale @ partners @ scale
