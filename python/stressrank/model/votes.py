"""What a gene's relatives are known for: those that share its sets, its partners and its hits.

This is the only place where a model holds labels. Only its training genes vote, and never for themselves.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from stressrank.core.blocks import NO_ROW, Hits, Network, Sets
from stressrank.core.evidence import Genes
from stressrank.core.labels import POSITIVE, UNLABELLED
from stressrank.core.stored import Stored

# A tally counts the genes known for this stress, those known for any stress, and all that vote.
THIS_STRESS = 0
ANY_STRESS = 1
VOTING = 2
STRESSES = [THIS_STRESS, ANY_STRESS]


@dataclass(frozen=True)
class Votes(Stored):
    kind = "votes"

    stress: str
    # Each gene's own tally, of ones and zeros. A gene outside the training genes has only zeros.
    of_genes: np.ndarray
    # By layer, each set's tally.
    of_sets: dict[str, np.ndarray]
    # Every share starts from so many genes at the average rate, so that one known relative proves little.
    prior_genes: float = 2
    # The same for hits, as an amount of likeness.
    prior_likeness: float = 0.01
    # A hit's weight is its likeness to this power, so that close hits outweigh distant ones.
    likeness_power: float = 1.5

    @classmethod
    def of(cls, voters: Genes, classes: np.ndarray) -> Self:
        of_genes = np.zeros((len(voters.evidence), 3), np.float32)
        of_genes[voters.rows, THIS_STRESS] = classes == POSITIVE
        of_genes[voters.rows, ANY_STRESS] = classes != UNLABELLED
        of_genes[voters.rows, VOTING] = 1
        of_sets = {layer: sets.members.T @ of_genes for layer, sets in voters.evidence.blocks(Sets).items()}
        return cls(voters.stress, of_genes, of_sets)

    @cached_property
    def rates(self) -> np.ndarray:
        """The shares of all voters that are known for this stress, and for any."""
        totals = self.of_genes.sum(axis=0)
        return totals[STRESSES] / totals[VOTING]

    def at(self, positions: np.ndarray) -> np.ndarray:
        """The own tallies of the genes at these positions. A gene that the model never had has zeros."""
        is_own = positions != NO_ROW
        return self.of_genes[positions] * is_own[:, None]

    def shares(self, tallies: np.ndarray) -> np.ndarray:
        """For each tally, the shares known for this stress and for any, drawn towards the average."""
        known = tallies[:, STRESSES] + self.prior_genes * self.rates
        voting = tallies[:, [VOTING]] + self.prior_genes
        return known / voting

    def of_partners(self, genes: Genes, network: Network) -> np.ndarray:
        """The tally of each gene's partners."""
        return network.partners[genes.rows] @ self.at(genes.evidence.positions)

    def of_set_mates(self, genes: Genes, layer: str, members: sparse.csr_array) -> np.ndarray:
        """For each gene's each set in turn, the tally of its other genes. `members` is these genes by sets."""
        sets_per_gene = np.diff(members.indptr)
        own = np.repeat(self.at(genes.positions), sets_per_gene, axis=0)
        return np.maximum(self.of_sets[layer][members.indices] - own, 0)

    def enrichment(self, tallies: np.ndarray) -> np.ndarray:
        """The logs of the shares over the average shares."""
        return np.log(self.shares(tallies) / self.rates)

    def of_references(self, hits: Hits) -> np.ndarray:
        """Each reference's own tally. One of the run's own genes votes only if it is a training gene."""
        tallies = self.at(hits.reference_rows)
        is_foreign = hits.reference_rows == NO_ROW
        stresses = hits.references["stresses"][is_foreign]
        tallies[is_foreign] = 1
        tallies[is_foreign, THIS_STRESS] = [self.stress in own for own in stresses]
        return tallies
