"""AdaBoost with scikit-learn's rules (SAMME), on the forest's compiled trees."""

from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from stressrank.papers.classifiers.forest import TreeEnsemble, by_column, rank_columns, summed_scores
from stressrank.papers.classifiers.tree_kernels import NODE, Rules, add_scores, grow_tree
from stressrank.protocol.grids import Setting

_DEPTH = 6


class AdaBoost(TreeEnsemble):
    def __init__(self, n_estimators: int = 50, random_state: int = 0) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state

    def fit(
        self, matrix: np.ndarray | sparse.csr_matrix, positive: np.ndarray, sample_weight: np.ndarray | None = None
    ) -> Self:
        ranked = rank_columns(matrix)
        columns = by_column(matrix)
        truth = positive.astype(float)
        self.rules_ = Rules(len(columns), _DEPTH, 2)
        rng = np.random.default_rng(self.random_state)
        weights = np.ones(len(truth)) if sample_weight is None else sample_weight
        trees = []
        says = []
        for _ in range(self.n_estimators):
            weights = np.maximum(weights / weights.sum(), np.finfo(float).eps)
            nodes = np.empty(2 ** (_DEPTH + 1), NODE)
            shares = np.zeros(len(truth))
            tree = nodes[: grow_tree(ranked, truth, weights, self.rules_, rng, nodes)]
            add_scores(columns, tree, np.array([0, len(tree)]), self.rules_, shares)
            wrong = (shares > 0.5) != truth
            error = np.average(wrong, weights=weights)
            says.append(np.log((1 - error) / error) if error else 1)
            tree["score"] = np.where(tree["score"] > 0.5, says[-1], -says[-1])
            trees.append(tree)
            if not 0 < error < 0.5:
                break
            weights = weights * np.exp(says[-1] * wrong)
        self.classes_ = np.array([0, 1])
        self.total_say_ = np.maximum(np.cumsum(says), 1e-9)
        self.nodes_ = np.concatenate(trees)
        self.roots_ = np.cumsum([0, *map(len, trees)])
        return self

    def smaller(self, matrix: np.ndarray | sparse.csr_matrix, settings: list[Setting]) -> list[np.ndarray]:
        # Fitting stops early at a tree that is perfect, or no better than chance.
        sizes = [min(setting["n_estimators"], len(self.total_say_)) for setting in settings]
        sums = summed_scores(matrix, self.nodes_, self.roots_, [(self.rules_, size) for size in sizes])
        return [expit(2 * votes / self.total_say_[size - 1]) for votes, size in zip(sums, sizes, strict=True)]
