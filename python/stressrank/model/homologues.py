"""What a gene's hits among the reference genes are known for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from stressrank.core.blocks import NO_ROW, Hits
from stressrank.core.evidence import Genes
from stressrank.model.votes import ANY_STRESS, THIS_STRESS, Votes


@dataclass(frozen=True)
class Homologues:
    """One block of hits, seen with one model's votes. A gene's hit on itself never counts."""

    hits: Hits
    votes: Votes

    @cached_property
    def tallies(self) -> np.ndarray:
        return self.votes.of_references(self.hits)

    def likeness(self, genes: Genes) -> sparse.coo_array:
        """Genes by references."""
        return self._without_self(genes, self.hits.likeness)

    def vote(self, genes: Genes) -> np.ndarray:
        """The log odds that a stress gene with these hits is one of this stress."""
        return self._log_odds(self.likeness(genes))

    def vote_outside_group(self, genes: Genes) -> np.ndarray:
        """The vote without the hits in each gene's own group of relatives."""
        likeness = self.likeness(genes)
        if genes.groups is not None:
            hit_rows = self.hits.reference_rows[likeness.col]
            in_own_group = (hit_rows != NO_ROW) & (genes.groups[hit_rows] == genes.own_groups[likeness.row])
            likeness.data *= ~in_own_group
        return self._log_odds(likeness)

    def vote_without_hits(self) -> float:
        no_hits = sparse.coo_array((1, len(self.tallies)))
        return float(self._log_odds(no_hits)[0])

    def closest(self, genes: Genes) -> tuple[np.ndarray, np.ndarray]:
        """The likeness to the closest gene of this stress, and to the closest gene of another."""
        likeness = self.likeness(genes)
        of_this_stress = self.tallies[likeness.col, THIS_STRESS]
        of_other_stress = self.tallies[likeness.col, ANY_STRESS] - of_this_stress
        return _row_maxima(likeness, of_this_stress), _row_maxima(likeness, of_other_stress)

    def has_clear_hit(self, genes: Genes) -> np.ndarray:
        """Whether some stress gene is more like it than chance allows."""
        clear = self._without_self(genes, self.hits.clear).tocsr()
        return clear @ self.tallies[:, ANY_STRESS] > 0

    def _without_self(self, genes: Genes, matrix: sparse.csr_array) -> sparse.coo_array:
        hits = matrix[genes.rows].tocoo()
        hit_rows = self.hits.reference_rows[hits.col]
        is_self = (hit_rows != NO_ROW) & (hit_rows == genes.positions[hits.row])
        return sparse.coo_array((hits.data * ~is_self, hits.coords), hits.shape)

    def _log_odds(self, likeness: sparse.coo_array) -> np.ndarray:
        weights = likeness.data**self.votes.likeness_power
        tallies = self.tallies[likeness.col]
        genes = likeness.shape[0]
        for_this_stress = np.bincount(likeness.row, weights * tallies[:, THIS_STRESS], genes)
        for_any_stress = np.bincount(likeness.row, weights * tallies[:, ANY_STRESS], genes)

        prior = self.votes.prior_likeness
        share = (for_this_stress + prior * self._usual_share()) / (for_any_stress + prior)
        return np.log(share / (1 - share + 1e-6))

    def _usual_share(self) -> float:
        """Of stress genes, the share that is of this stress. It is kept under 1, so that its odds are finite."""
        has_own_references = (self.hits.reference_rows != NO_ROW).any()
        rates = self.votes.rates if has_own_references else self.tallies.mean(axis=0).clip(1e-3)
        return 0.999 * rates[THIS_STRESS] / rates[ANY_STRESS]


def _row_maxima(likeness: sparse.coo_array, counts: np.ndarray) -> np.ndarray:
    """Each gene's greatest likeness, among the hits for which `counts` is 1."""
    maxima = np.zeros(likeness.shape[0], np.float32)
    np.maximum.at(maxima, likeness.row, likeness.data * counts)
    return maxima
