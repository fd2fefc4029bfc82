"""What a gene's relatives are known for: those that share its terms, its partners and its homologues.

Only the training genes vote, and never for themselves.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.learn.evidence import NEW, Evidence, Genes

TERMS, PARTNERS, HOMOLOGUES = ("terms", "shared terms"), ("interactions", "partners"), ("proteins", "homologues")
THIS_STRESS, ANY_STRESS, VOTING = range(3)
_STEPS, _DAMPING = 5, 0.7
_PRIOR_GENES = 2
_PRIOR_SIMILARITY = 0.01


@dataclass(frozen=True)
class Votes:
    # Rows by THIS_STRESS, ANY_STRESS and VOTING: whether each gene is so, and how many of each term's genes are.
    marks: np.ndarray
    by_term: np.ndarray

    @classmethod
    def of(cls, voters: Genes, classes: np.ndarray) -> "Votes":
        marks = np.zeros((len(voters.evidence), 3), np.float32)
        marks[voters.rows] = np.column_stack([classes == POSITIVE, classes != UNLABELLED, np.ones(len(classes))])
        return cls(marks, voters.evidence.terms.matrix.T @ marks)

    @cached_property
    def rates(self) -> np.ndarray:
        return (totals := self.marks.sum(axis=0))[:VOTING] / totals[VOTING]

    @cached_property
    def without_homologues(self) -> float:
        return float(self._of_homologues(sparse.coo_array((1, 1)))[0, 0])

    def count(self, genes: Genes, terms: sparse.csr_array) -> dict[tuple[str, str], np.ndarray]:
        """Columns by kind of relative. The homologues' first column is their vote, as log odds."""
        votes = {}
        if len(self.by_term):
            votes[TERMS] = self._of_terms(genes, terms[genes.rows])
        if (partners := self.partners(genes)) is not None:
            votes[PARTNERS] = self._shares(partners)
        if (similar := homologues(genes, len(self.marks))) is not None:
            votes[HOMOLOGUES] = self._of_homologues(similar)
        return votes

    def of_homologues_outside_group(self, genes: Genes) -> np.ndarray:
        """The homologues' vote without each gene's own group: one column, or none without proteins."""
        if (similar := homologues(genes, len(self.marks))) is None:
            return np.empty((len(genes), 0))
        if genes.groups is not None:
            similar.data *= genes.own_groups[similar.row] != genes.groups[similar.col]
        return self._of_homologues(similar)[:, :1]

    def has_clear_homologue(self, genes: Genes) -> np.ndarray:
        """Whether a labelled voter, other than the gene itself, is more like it than chance allows."""
        layer = genes.evidence.layers.get("proteins")
        if layer is None or layer.links is None:
            return np.zeros(len(genes), bool)
        links = layer.links.matrix if layer.links.clear is None else layer.links.clear
        clear = _to_others(genes, links, len(self.marks))
        return clear.tocsr() @ self.marks[:, ANY_STRESS] > 0

    def partners(self, genes: Genes) -> np.ndarray | None:
        network = genes.evidence.links("interactions")
        return None if network is None else network[genes.rows] @ self._marks_at(genes.evidence.positions)

    def closeness(self, evidence: Evidence) -> np.ndarray:
        """For every gene, the known genes' excess spread through the network: one column, or none without a network.

        A voter's own label comes back to it, so this is only for genes that do not vote.
        """
        if evidence.links("interactions") is None:
            return np.empty((len(evidence), 0))
        marks, step = self._marks_at(evidence.positions), evidence.view(_normalised_network)
        spread = source = marks[:, THIS_STRESS] - self.rates[THIS_STRESS] * marks[:, VOTING]
        for _ in range(_STEPS):
            spread = source + _DAMPING * (step @ spread)
        reached = step @ spread
        # A few hubs would otherwise outweigh all other evidence.
        return np.tanh(reached / (np.sqrt(reached @ reached / max(np.count_nonzero(reached), 1)) + 1e-9))[:, None]

    def term_odds(self, genes: Genes, own_terms: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """For each gene's each term in turn: the tallies of its other genes, and their log odds."""
        own = self._marks_at(genes.evidence.positions[genes.rows])
        tallies = np.maximum(self.by_term[own_terms.indices] - np.repeat(own, np.diff(own_terms.indptr), axis=0), 0)
        return tallies, np.log(self._shares(tallies) / self.rates)

    def _shares(self, tallies: np.ndarray) -> np.ndarray:
        return (tallies[:, :VOTING] + _PRIOR_GENES * self.rates) / (tallies[:, [VOTING]] + _PRIOR_GENES)

    def _marks_at(self, positions: np.ndarray) -> np.ndarray:
        return self.marks[positions] * (positions != NEW)[:, None]

    def _of_terms(self, genes: Genes, own_terms: sparse.csr_array) -> np.ndarray:
        sizes, (_, odds) = np.diff(own_terms.indptr), self.term_odds(genes, own_terms)
        summaries = np.zeros((3, len(genes), VOTING))
        for summary, reduce in zip(summaries, (np.maximum, np.minimum, np.add), strict=True):
            summary[sizes > 0] = reduce.reduceat(odds, own_terms.indptr[:-1][sizes > 0])
        return np.hstack([*summaries, summaries[-1] / np.maximum(sizes, 1)[:, None]])

    def _of_homologues(self, similar: sparse.coo_array) -> np.ndarray:
        marks, rate = self.marks[similar.col], 0.999 * self.rates[THIS_STRESS] / self.rates[ANY_STRESS]
        positive, labelled = marks[:, THIS_STRESS], marks[:, ANY_STRESS]
        weights = [np.bincount(similar.row, similar.data**1.5 * m, similar.shape[0]) for m in (positive, labelled)]
        share = (weights[0] + _PRIOR_SIMILARITY * rate) / (weights[1] + _PRIOR_SIMILARITY)
        closest = np.zeros((2, similar.shape[0]), np.float32)
        for row, marked in zip(closest, (positive, labelled - positive), strict=True):
            np.maximum.at(row, similar.row, similar.data * marked)
        return np.column_stack([np.log(share / (1 - share + 1e-6)), *closest])


def _normalised_network(evidence: Evidence) -> sparse.csr_array:
    network = evidence.links("interactions")
    assert network is not None
    scale = sparse.diags_array((network.sum(axis=1) + 1) ** -0.5)
    return scale @ network @ scale


def homologues(genes: Genes, training_genes: int) -> sparse.coo_array | None:
    """Each gene's likeness to the labelled genes other than itself, if there are proteins."""
    if (homology := genes.evidence.links("proteins")) is None:
        return None
    return _to_others(genes, homology, training_genes)


def _to_others(genes: Genes, homology: sparse.csr_array, training_genes: int) -> sparse.coo_array:
    similar = homology[genes.rows].tocoo()
    other = similar.col != genes.evidence.positions[genes.rows][similar.row]
    return sparse.coo_array((similar.data * other, similar.coords), (len(genes), training_genes))
