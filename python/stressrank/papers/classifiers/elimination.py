"""SVM-RFE: dropping the features that a class-balanced linear SVM (squared hinge, C = 1) weighs least.

Each SVM starts from the last one's margins and needs a few Newton steps, all on one shared kernel.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg
from sklearn.utils.class_weight import compute_sample_weight

from stressrank.core.background import sample_genes
from stressrank.core.metrics import auroc
from stressrank.papers.classifiers.svm import MAX_KERNEL_GENES
from stressrank.papers.classifiers.tuning import inner_splits

DROPPED_SHARE = 0.05
_MAX_NEWTON_STEPS = 50


@dataclass(frozen=True)
class Selected:
    columns: np.ndarray
    # The AUROC on each inner fold, by number of features.
    curve: pd.DataFrame


def select_features(matrix: np.ndarray, positive: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> Selected:
    """As scikit-learn's RFECV: the number of features is chosen on inner folds, each eliminating on its own."""
    sampled, _ = sample_genes(positive, MAX_KERNEL_GENES, seed)
    matrix = matrix[sampled]
    positive = positive[sampled]
    areas = []
    for training, validation in inner_splits(positive, groups[sampled], folds, seed):
        held = matrix[validation]
        truth = positive[validation]
        path = eliminate(matrix[training], positive[training])
        areas.append({len(kept): float(auroc(truth, held[:, kept] @ weights)) for kept, weights in path})
    curve = pd.DataFrame(areas).T.sort_index()
    best = curve.mean(axis=1).idxmax()
    columns = next(kept for kept, _ in eliminate(matrix, positive) if len(kept) == best)
    return Selected(columns, curve)


def eliminate(matrix: np.ndarray, positive: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The columns that are left at each step, and their weights."""
    # As in liblinear, the intercept is the weight of a constant column.
    design = np.column_stack([matrix, np.ones(len(matrix))]).astype(float)
    sign = np.where(positive, 1.0, -1.0)
    costs = 2 * compute_sample_weight("balanced", positive)
    kept = np.arange(matrix.shape[1])
    weights = np.zeros(design.shape[1])
    kernel = design @ design.T
    inside = np.ones(len(design), bool)
    while len(kept):
        weights, inside = _newton(design, kernel, sign, costs, weights, inside)
        yield kept, weights[:-1]
        lightest_first = np.argsort(np.abs(weights[:-1]), kind="stable")
        dropped = lightest_first[: max(int(DROPPED_SHARE * len(kept)), 1)]
        kernel -= design[:, dropped] @ design[:, dropped].T
        design = np.delete(design, dropped, axis=1)
        weights = np.delete(weights, dropped)
        kept = np.delete(kept, dropped)


def _newton(
    design: np.ndarray, kernel: np.ndarray, sign: np.ndarray, costs: np.ndarray, weights: np.ndarray, inside: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression on the genes inside the margin, until they are the same genes (Keerthi and DeCoste 2005)."""
    lengths = 0.5 ** np.arange(12)[:, None]
    for step in range(_MAX_NEWTON_STEPS):
        rows = design[inside]
        if len(rows) < design.shape[1]:
            target = _solve(kernel[np.ix_(inside, inside)], 1 / costs[inside], sign[inside]) @ rows
        else:
            scaled = rows * np.sqrt(costs[inside])[:, None]
            target = _solve(scaled.T @ scaled, 1.0, (costs * sign)[inside] @ rows)
        reached = sign * (design @ target)
        if np.array_equal(reached < 1, inside):
            return target, inside
        # The first step takes the last SVM's genes on trust. Later ones must lower the loss.
        start = sign * (design @ weights)
        margins = start + lengths * (reached - start)
        tried = weights + lengths * (target - weights)
        losses = (tried**2).sum(axis=1) + np.maximum(1 - margins, 0) ** 2 @ costs
        best = np.argmin(losses) if step else 0
        weights = tried[best]
        inside = margins[best] < 1
    return weights, inside


def _solve(gram: np.ndarray, ridge: np.ndarray | float, right: np.ndarray) -> np.ndarray:
    gram[np.diag_indices_from(gram)] += ridge
    # NumPy's factorisation lets other threads run meanwhile.
    return linalg.cho_solve((np.linalg.cholesky(gram).T, False), right, check_finite=False) if len(gram) else right
