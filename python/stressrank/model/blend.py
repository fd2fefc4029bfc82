"""A fitted default model: its members, each with the weight that it has earned."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from stressrank.core.blocks import Hits
from stressrank.core.evidence import Genes
from stressrank.core.stored import Stored
from stressrank.model.encoding import Encoding
from stressrank.model.features import Explained, SumOfParts
from stressrank.model.homologues import Homologues
from stressrank.model.members.member import Member, Scoring
from stressrank.model.votes import Votes


@dataclass(frozen=True)
class Blend(Stored):
    """Its log odds are the intercept, plus each member's prediction times its slope."""

    kind = "blend"

    encoding: Encoding
    votes: Votes
    tree_components: int
    members: list[Member]
    slopes: np.ndarray
    intercept: float
    # The least score that means yes, if there were labels to find it by.
    threshold: float | None

    def scores(self, genes: Genes) -> np.ndarray:
        scoring = Scoring(genes, self.encoding, self.votes, self.tree_components)
        predictions = np.column_stack([member.predict(scoring) for member in self.members])
        return expit(self.intercept + predictions @ self.slopes)

    def explain(self, genes: Genes) -> Explained:
        """What each feature adds to each gene's log odds."""
        scoring = Scoring(genes, self.encoding, self.votes, self.tree_components)
        summed = SumOfParts(len(genes))
        constant = self.intercept
        for member, slope in zip(self.members, self.slopes, strict=True):
            explained = member.explain(scoring)
            summed.add(explained, slope)
            constant += slope * explained.constant
        return Explained(summed.parts, constant, summed.features)

    def can_call(self, genes: Genes) -> np.ndarray:
        """Any string of letters has a composition and an embedding, so those alone are no grounds for a yes or no."""
        has_grounds = np.zeros(len(genes), bool)
        if self.threshold is None:
            return has_grounds
        for hits in genes.evidence.blocks(Hits).values():
            has_grounds |= Homologues(hits, self.votes).has_clear_hit(genes)
        for layer in genes.evidence.layers.values():
            if not layer.from_sequence:
                has_grounds |= layer.covered[genes.rows]
        return has_grounds
