"""A fitted default model: its scores, and what each feature adds to them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from stressrank.learn.default.kernel import KernelRidge
from stressrank.learn.default.trees import Trees
from stressrank.learn.default.views import Lens
from stressrank.learn.default.votes import HOMOLOGUES, Votes
from stressrank.learn.evidence import Genes

_TREE_COMPONENTS = 12
_GENES_PER_BLOCK = 2048


@dataclass(frozen=True)
class TreeTable:
    values: np.ndarray
    features: list[tuple[str, str]]

    @classmethod
    def of(cls, genes: Genes, lens: Lens, votes: Votes) -> "TreeTable":
        views = lens.look(genes.evidence)
        parts = votes.count(genes, views.terms)
        parts |= {(name, name): views.points[name][genes.rows, :_TREE_COMPONENTS] for name in lens.projections}
        features = lens.features + [feature for feature, part in parts.items() for _ in part.T]
        return cls(np.hstack([views.table[genes.rows], *parts.values()], dtype=np.float32), features)

    @property
    def homologues_vote(self) -> np.ndarray:
        """One column, or none without proteins."""
        return self.values[:, [self.features.index(HOMOLOGUES)] if HOMOLOGUES in self.features else []]


@dataclass(frozen=True)
class Explained:
    """`parts` is genes by features, in log odds. With `constant`, a gene's parts add up to its score's."""

    parts: np.ndarray
    constant: float
    features: list[tuple[str, str]]

    @property
    def scores(self) -> np.ndarray:
        return expit(self.constant + self.parts.sum(axis=1))


@dataclass(frozen=True)
class Fitted:
    lens: Lens
    votes: Votes
    kernel: KernelRidge
    trees: list[Trees]
    # For the kernel, the trees' members and the homologues' vote, in that order.
    slopes: np.ndarray
    intercept: float
    threshold: float

    def explain(self, genes: Genes) -> Explained:
        blocks = [self._explain_block(block) for block in genes.blocks(_GENES_PER_BLOCK)]
        return Explained(np.vstack([block.parts for block in blocks]), blocks[0].constant, blocks[0].features)

    def _explain_block(self, genes: Genes) -> Explained:
        table = TreeTable.of(genes, self.lens, self.votes)
        members = np.mean([trees.explain(table.values) for trees in self.trees], axis=0, dtype=float)
        by_trees = np.tensordot(self.slopes[1 : 1 + len(members)], members, 1)
        by_kernel, features = self.kernel.explain(genes, self.lens)
        # The vote counts from what it is for a protein with no homologue.
        vote, no_vote = table.homologues_vote, self.votes.without_homologues
        features += table.features + [HOMOLOGUES] * vote.shape[1]
        parts = np.hstack([self.slopes[0] * by_kernel, by_trees[:, :-1], self.slopes[-1] * (vote - no_vote)])
        constant = self.intercept + self.slopes[0] * self.kernel.mean + by_trees[0, -1]
        distinct = list(dict.fromkeys(features))
        merged = parts @ np.eye(len(distinct))[[distinct.index(feature) for feature in features]]
        return Explained(merged, constant + vote.shape[1] * self.slopes[-1] * no_vote, distinct)
