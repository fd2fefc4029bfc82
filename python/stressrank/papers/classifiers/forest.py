"""A random forest with scikit-learn's rules, whose fits also serve all smaller settings."""

from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin

from stressrank.papers.classifiers.tree_kernels import NODE, Ranked, Rules, add_scores, grow_forest
from stressrank.protocol.grids import Setting

# Of genes when scoring, to stay in the processor's cache, and of columns when ranking a sparse matrix.
_BLOCK = 4096
_NO_LIMIT = 2**31


class TreeEnsemble(ClassifierMixin, BaseEstimator):
    """A subclass gives `smaller`: the scores at each of some settings no larger than its own."""

    def predict_proba(self, matrix: np.ndarray | sparse.csr_matrix) -> np.ndarray:
        [scores] = self.smaller(matrix, [self.get_params()])
        return np.column_stack([1 - scores, scores])


class RandomForest(TreeEnsemble):
    def __init__(
        self,
        n_estimators: int = 100,
        max_depth: int = _NO_LIMIT,
        min_samples_split: int = 2,
        max_features: str = "sqrt",
        random_state: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.max_features = max_features
        self.random_state = random_state

    def fit(
        self, matrix: np.ndarray | sparse.csr_matrix, positive: np.ndarray, sample_weight: np.ndarray | None = None
    ) -> Self:
        genes, columns = matrix.shape
        tried = max(int(getattr(np, self.max_features)(columns)), 1)
        rules = Rules(tried, self.max_depth, self.min_samples_split)
        rng = np.random.default_rng(self.random_state)
        # Room for the largest trees there could be. Only what is written takes memory.
        nodes = np.empty(2 * genes * self.n_estimators, NODE)
        self.roots_ = np.zeros(self.n_estimators + 1, int)
        weights = np.ones(genes) if sample_weight is None else sample_weight
        grow_forest(rank_columns(matrix), positive.astype(float), weights, rules, rng, nodes, self.roots_)
        self.classes_ = np.array([0, 1])
        self.nodes_ = nodes[: self.roots_[-1]].copy()
        return self

    def smaller(self, matrix: np.ndarray | sparse.csr_matrix, settings: list[Setting]) -> list[np.ndarray]:
        """A tree grown to a lesser depth, or with a higher bar for splitting, is the full tree cut short."""
        wanted = [(Rules(0, s["max_depth"], s["min_samples_split"]), s["n_estimators"]) for s in settings]
        sums = summed_scores(matrix, self.nodes_, self.roots_, wanted)
        return [scores / trees for scores, (_, trees) in zip(sums, wanted, strict=True)]


def summed_scores(
    matrix: np.ndarray | sparse.csr_matrix, nodes: np.ndarray, roots: np.ndarray, wanted: list[tuple[Rules, int]]
) -> list[np.ndarray]:
    """For each of `wanted`, the sum over so many first trees, cut short by its rules."""
    sizes = sorted({0, *(trees for _, trees in wanted)})
    added = {rules: np.zeros((len(sizes), matrix.shape[0])) for rules, _ in wanted}
    for start in range(0, matrix.shape[0], _BLOCK):
        columns = by_column(matrix[start : start + _BLOCK])
        for rules, rows in added.items():
            for (first, last), sums in zip(pairwise(sizes), rows[1:, start : start + _BLOCK], strict=True):
                add_scores(columns, nodes, roots[first : last + 1], rules, sums)
    return [added[rules][: sizes.index(trees) + 1].sum(axis=0) for rules, trees in wanted]


def rank_columns(matrix: np.ndarray | sparse.csr_matrix) -> Ranked:
    ranks = np.empty(matrix.shape[::-1], np.uint32)
    values = []
    for start in range(0, len(ranks), _BLOCK):
        for column, own in enumerate(by_column(matrix[:, start : start + _BLOCK]), start):
            values.append(np.unique(own))
            ranks[column] = values[-1].searchsorted(own)
    return Ranked(ranks, np.concatenate(values), np.cumsum([0, *map(len, values)]))


def by_column(matrix: np.ndarray | sparse.csr_matrix) -> np.ndarray:
    return np.ascontiguousarray(matrix.T if isinstance(matrix, np.ndarray) else matrix.T.toarray(), np.float32)
