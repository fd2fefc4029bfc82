"""Choosing a classifier and its setting on inner folds of the training genes."""

from collections.abc import Iterator

import numpy as np

from stressrank.core.folds import inner_folds
from stressrank.core.metrics import quick_metrics
from stressrank.papers.classifiers.sweep import Matrix, Sweep
from stressrank.protocol.grids import Setting
from stressrank.protocol.learning import Learning


def inner_splits(
    positive: np.ndarray, groups: np.ndarray, folds: int, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Training and validation rows. There are fewer folds where a class has too few genes for them."""
    folds = max(min(folds, positive.sum(), (~positive).sum()), 2)
    dealt = inner_folds(positive, groups, folds, np.random.default_rng(seed))
    return ((np.flatnonzero(dealt != fold), np.flatnonzero(dealt == fold)) for fold in np.unique(dealt))


def merit(truth: np.ndarray, scores: np.ndarray, recipe: Learning) -> np.ndarray:
    """For each row of scores, the mean of the metrics that the recipe tunes by."""
    metrics = quick_metrics(truth, scores, scores >= 0.5)
    return np.mean([metrics[name] for name in recipe.tune_by], axis=0)


def choose(
    recipe: Learning, matrix: Matrix, positive: np.ndarray, groups: np.ndarray, seed: int
) -> tuple[str, Setting, float]:
    """The best model and setting, and its merit. Of equals, the first in the grid wins."""
    tried = []
    for model in recipe.model:
        settings = recipe.grids.settings(model)
        merits = []
        for training, validation in inner_splits(positive, groups, recipe.inner_folds, seed):
            sweep = Sweep.fit(
                model, settings, matrix[training], positive[training], seed, recipe.balancing == "class_weights"
            )
            merits.append(merit(positive[validation], sweep.scores(matrix[validation]), recipe))
        tried += [
            (model, setting, float(mean)) for setting, mean in zip(settings, np.mean(merits, axis=0), strict=True)
        ]
    return max(tried, key=lambda one: one[2])
