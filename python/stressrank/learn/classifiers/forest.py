"""A random forest of scikit-learn's trees. Its own forest spends half its time in Python on data this small."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeRegressor

from stressrank.protocol.grids import Setting


class RandomForest(ClassifierMixin, BaseEstimator):
    """For two classes, splitting by variance is splitting by Gini impurity. It takes float32 matrices."""

    def __init__(
        self,
        n_estimators: int = 100,
        max_depth: int | None = None,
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
        by_column = matrix.tocsc() if isinstance(matrix, sparse.csr_matrix) else np.asfortranarray(matrix)
        genes, target, rng = len(positive), positive.astype(float), np.random.RandomState(self.random_state)
        settings = {name: getattr(self, name) for name in ("max_depth", "min_samples_split", "max_features")}
        self.classes_, self.trees_ = np.array([0, 1]), []
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for _ in range(self.n_estimators):
                drawn = np.bincount(rng.randint(genes, size=genes), minlength=genes).astype(float)
                weights = drawn if sample_weight is None else drawn * sample_weight
                tree = DecisionTreeRegressor(random_state=rng, **settings).fit(
                    by_column, target, weights, check_input=False
                )
                self.trees_.append(tree.tree_)
        return self

    def predict_proba(self, matrix: np.ndarray | sparse.csr_matrix) -> np.ndarray:
        scores = sum(tree.value.ravel()[tree.apply(matrix)] for tree in self.trees_) / self.n_estimators
        return np.column_stack([1 - scores, scores])

    def smaller(self, matrix: np.ndarray | sparse.csr_matrix, settings: list[Setting]) -> list[np.ndarray]:
        """A tree grown to a lesser depth, or with a higher bar for splitting, is the full tree cut short."""
        roots = np.cumsum([0, *(tree.node_count for tree in self.trees_)])
        parent = np.arange(roots[-1])
        for tree, root in zip(self.trees_, roots, strict=False):
            inner = np.flatnonzero(tree.children_left >= 0)
            parent[root + tree.children_left[inner]] = parent[root + tree.children_right[inner]] = root + inner
        depth = np.concatenate([tree.compute_node_depths() - 1 for tree in self.trees_])
        size = np.concatenate([tree.n_node_samples for tree in self.trees_])
        value = np.concatenate([tree.value.ravel() for tree in self.trees_])
        leaves = np.array([tree.apply(matrix) + root for tree, root in zip(self.trees_, roots, strict=False)])

        sums: dict[tuple[int, int], np.ndarray] = {}
        for cut in {(setting["max_depth"], setting["min_samples_split"]) for setting in settings}:
            stop = np.where((depth > cut[0]) | (size[parent] < cut[1]), parent, np.arange(len(parent)))
            while not np.array_equal(further := stop[stop], stop):
                stop = further
            sums[cut] = np.cumsum(value[stop][leaves], axis=0)
        return [
            sums[s["max_depth"], s["min_samples_split"]][s["n_estimators"] - 1] / s["n_estimators"] for s in settings
        ]
