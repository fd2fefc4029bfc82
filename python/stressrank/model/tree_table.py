"""The table that trees learn from: the encoded columns, the relatives' votes, and the vectors' first components."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stressrank.core.blocks import Hits, Network
from stressrank.core.evidence import Genes
from stressrank.model.encoding import Encoding
from stressrank.model.features import Feature, Reading
from stressrank.model.homologues import Homologues
from stressrank.model.votes import STRESSES, Votes

# How many of each layer's principal components the trees see.
TREE_COMPONENTS = 4


@dataclass(frozen=True)
class TreeTable:
    values: np.ndarray
    # One for each column.
    features: list[Feature]


def tree_table(genes: Genes, encoding: Encoding, votes: Votes, components: int) -> TreeTable:
    encoded = encoding.encode(genes.evidence)
    further: dict[Feature, np.ndarray] = {}
    for layer, members in encoded.sets.items():
        if members.shape[1]:
            further[Feature(layer, Reading.SETS)] = _votes_of_sets(genes, layer, members[genes.rows], votes)
    for layer, network in genes.evidence.blocks(Network).items():
        further[Feature(layer, Reading.NETWORK)] = votes.shares(votes.of_partners(genes, network))
    for layer, hits in genes.evidence.blocks(Hits).items():
        homologues = Homologues(hits, votes)
        further[Feature(layer, Reading.HITS)] = np.column_stack([homologues.vote(genes), *homologues.closest(genes)])
    for layer, points in encoded.vector_points.items():
        further[Feature(layer, Reading.VECTORS)] = points[genes.rows, :components]

    features = encoding.features
    for feature, columns in further.items():
        features += [feature] * columns.shape[1]
    values = np.hstack([encoded.table[genes.rows], *further.values()], dtype=np.float32)
    return TreeTable(values, features)


def _votes_of_sets(genes: Genes, layer: str, members: sparse.csr_array, votes: Votes) -> np.ndarray:
    """The highest, lowest, total and mean enrichment of each gene's sets in known genes."""
    enrichment = votes.enrichment(votes.of_set_mates(genes, layer, members))
    sets_per_gene = np.diff(members.indptr)
    has_sets = sets_per_gene > 0
    first_sets = members.indptr[:-1][has_sets]

    def per_gene(combine: np.ufunc) -> np.ndarray:
        combined = np.zeros((len(genes), len(STRESSES)))
        combined[has_sets] = combine.reduceat(enrichment, first_sets)
        return combined

    total = per_gene(np.add)
    mean = total / np.maximum(sets_per_gene, 1)[:, None]
    return np.hstack([per_gene(np.maximum), per_gene(np.minimum), total, mean])
