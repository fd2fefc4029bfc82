"""What a gene's homologues are known for, each weighed by its likeness."""

from dataclasses import dataclass

from stressrank.core.blocks import Hits
from stressrank.model.features import Explained, Feature, Reading
from stressrank.model.homologues import Homologues
from stressrank.model.members.member import Member, Scoring, Trained, Training


@dataclass(frozen=True)
class HomologueVote(Member):
    kind = "homologue vote"

    layer: str

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        trained = []
        for layer, hits in training.genes.evidence.blocks(Hits).items():
            out_of_fold = Homologues(hits, training.votes).vote_outside_group(training.genes)
            trained.append(Trained(cls(layer), out_of_fold))
        return trained

    def explain(self, scoring: Scoring) -> Explained:
        homologues = Homologues(scoring.genes.evidence.blocks(Hits)[self.layer], scoring.votes)
        without_hits = homologues.vote_without_hits()
        from_hits = homologues.vote(scoring.genes) - without_hits
        return Explained(from_hits[:, None], without_hits, [Feature(self.layer, Reading.HITS)])
