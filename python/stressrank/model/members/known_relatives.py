"""For a stress with a few known genes: too few to learn from, but their close relatives are a good bet."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stressrank.core.blocks import Hits
from stressrank.core.evidence import Genes
from stressrank.model.encoding import Encoding
from stressrank.model.features import Explained, Feature, Reading
from stressrank.model.homologues import Homologues
from stressrank.model.members.member import Member, Scoring, Trained, Training


@dataclass(frozen=True)
class KnownRelatives(Member):
    """Likeness to the nearest known gene other than itself, from 0 to 1, by sets and by hits."""

    kind = "known relatives"

    positions: np.ndarray
    # By layer, the known genes' rows of weighted sets.
    weighted_sets: dict[str, sparse.csr_array]

    @classmethod
    def of(cls, known: Genes, encoding: Encoding) -> KnownRelatives:
        weighted_sets = encoding.encode(known.evidence).weighted_sets
        return cls(known.rows, {layer: sets[known.rows] for layer, sets in weighted_sets.items() if sets.nnz})

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        """With enough labels to fit a model, the kernel does its work."""
        return []

    def explain(self, scoring: Scoring) -> Explained:
        genes = scoring.genes
        weighted_sets = scoring.encoding.encode(genes.evidence).weighted_sets
        is_another_gene = genes.positions[:, None] != self.positions
        parts = {}
        for layer, of_known in self.weighted_sets.items():
            cosines = (weighted_sets[layer][genes.rows] @ of_known.T).toarray()
            parts[Feature(layer, Reading.SETS)] = (cosines * is_another_gene).max(axis=1)
        for layer, hits in genes.evidence.blocks(Hits).items():
            parts[Feature(layer, Reading.HITS)] = Homologues(hits, scoring.votes).closest(genes)[0]
        return Explained(np.column_stack([np.empty((len(genes), 0)), *parts.values()]), 0, list(parts))
