"""A fitted default model: its scores, and what each feature adds to them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from stressrank.learn.default.kernel import KernelRidge
from stressrank.learn.default.trees import Trees
from stressrank.learn.default.views import Lens
from stressrank.learn.default.votes import HOMOLOGUES, PARTNERS, Votes
from stressrank.learn.evidence import Genes
from stressrank.protocol.plan import SEQUENCE_LAYERS

_TREE_COMPONENTS = 4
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
    # For the kernel, the trees' members, closeness and the homologues' vote, in that order.
    slopes: np.ndarray
    intercept: float
    threshold: float

    def explain(self, genes: Genes) -> Explained:
        closeness = self.votes.closeness(genes.evidence)
        blocks = [self._explain_block(block, closeness[block.rows]) for block in genes.blocks(_GENES_PER_BLOCK)]
        return Explained(np.vstack([block.parts for block in blocks]), blocks[0].constant, blocks[0].features)

    def can_call(self, genes: Genes) -> np.ndarray:
        """Any string of letters has a composition and an embedding, so those alone are no grounds for a yes or no."""
        grounds = self.votes.has_clear_homologue(genes)
        for name, layer in genes.evidence.layers.items():
            if name not in SEQUENCE_LAYERS:
                grounds |= layer.covered[genes.rows]
        return grounds

    def _explain_block(self, genes: Genes, closeness: np.ndarray) -> Explained:
        table = TreeTable.of(genes, self.lens, self.votes)
        by_kernel, features = self.kernel.explain(genes, self.lens)
        members = [Explained(by_kernel, self.kernel.mean, features)]
        for one in np.mean([trees.explain(table.values) for trees in self.trees], axis=0, dtype=float):
            members.append(Explained(one[:, :-1], one[0, -1], table.features))
        if closeness.shape[1]:
            members.append(Explained(closeness, 0, [PARTNERS]))
        if (vote := table.homologues_vote).shape[1]:
            # The vote counts from what it is for a protein with no homologue.
            members.append(Explained(vote - self.votes.without_homologues, self.votes.without_homologues, [HOMOLOGUES]))

        features = [feature for member in members for feature in member.features]
        distinct = list(dict.fromkeys(features))
        parts = np.hstack([slope * member.parts for slope, member in zip(self.slopes, members, strict=True)])
        merged = parts @ np.eye(len(distinct))[[*map(distinct.index, features)]]
        return Explained(merged, self.intercept + self.slopes @ [member.constant for member in members], distinct)
