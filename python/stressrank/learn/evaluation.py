"""Cross-validation, written once for every model and baseline."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.learn.evidence import Evidence, Genes
from stressrank.learn.folds import NEVER_TESTED
from stressrank.learn.leaks import NO_LEAKS, Leaks, find_leaks
from stressrank.learn.metrics import METRICS, TOP, fold_metrics, precision_at_top

_MIN_PER_CLASS_IN_TRAINING = 4


@dataclass(frozen=True)
class Task:
    """One stress. Only the `compared` genes are trained and tested on, but every gene is scored."""

    evidence: Evidence
    classes: np.ndarray
    compared: np.ndarray
    leave_out_leaks: bool = True
    # Each gene's group, where the folds keep groups whole. Models then keep them whole in their inner folds.
    groups: np.ndarray | None = None

    @property
    def background(self) -> str:
        return "genome" if UNLABELLED in self.classes[self.compared] else "labelled"

    def shuffled(self, folds: np.ndarray, seed: int) -> "Task":
        """Labels swapped at random within each fold, so that folds keep their balance."""
        rng, classes = np.random.default_rng(seed), self.classes.copy()
        for fold in np.unique(folds):
            members = self.compared & (folds == fold)
            classes[members] = rng.permutation(classes[members])
        return replace(self, classes=classes)

    def can_use(self, folds: np.ndarray) -> bool:
        """Not if one fold holds nearly all of a class, as a giant family may."""
        positive = self.classes == POSITIVE
        return all(
            np.bincount(positive[self.compared & (folds != fold)], minlength=2).min() >= _MIN_PER_CLASS_IN_TRAINING
            for fold in np.unique(folds)
        )


@dataclass(frozen=True)
class Fit:
    """One fold's model, the genes that it did not see, and the evidence that was kept from it."""

    model: BaseEstimator
    held_out: Genes
    leaks: Leaks
    repeat: int
    fold: int


@dataclass(frozen=True)
class OutOfFold:
    """Repeats by genes. Each score is from a model whose training left that gene out."""

    folds: np.ndarray
    scores: np.ndarray
    calls: np.ndarray
    leaks: set[Leaks] = field(default_factory=set)
    kept: dict[tuple[int, int], Any] = field(default_factory=dict)

    def repeat(self, number: int) -> "OutOfFold":
        return OutOfFold(self.folds[[number]], self.scores[[number]], self.calls[[number]])


def fold_seed(seed: int, repeat: int, fold: int) -> int:
    return int(np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0] >> 1)


def cross_validate(
    make_model: Callable[[int], BaseEstimator],
    task: Task,
    folds: np.ndarray,
    seed: int,
    cpus: int,
    others: Literal["none", "by fold", "by all folds"] = "by fold",
    keep: Callable[[Fit], object] | None = None,
) -> OutOfFold:
    """`folds` is repeats by genes. Each fit has its own seed and one core, so the cores change nothing.

    `others` says how the genes that are not compared are scored. What `keep` takes from each fit is kept.
    """
    result = OutOfFold(folds, np.full(folds.shape, np.nan), np.zeros(folds.shape, bool))
    outside = np.flatnonzero(~task.compared & (others == "by all folds"))

    def run(repeat: int, fold: int) -> np.ndarray:
        held_out = (folds[repeat] == fold) & (task.compared | (others == "by fold"))
        training = Genes(task.evidence, np.flatnonzero(task.compared & ~held_out))
        classes, leaks = task.classes[training.rows], NO_LEAKS
        if task.leave_out_leaks:
            # Studies fit many models on one fold.
            key = hashlib.sha256(training.rows.tobytes() + classes.tobytes()).digest()
            result.leaks.add(leaks := task.evidence.view(lambda _: find_leaks(training, classes), key))
        evidence = leaks.removed_from(task.evidence)
        model = make_model(fold_seed(seed, repeat, fold)).fit(Genes(evidence, training.rows, task.groups), classes)
        tested = Genes(evidence, np.flatnonzero(held_out))
        if len(tested):
            result.scores[repeat, held_out] = scores = model.predict_proba(tested)[:, 1]
            result.calls[repeat, held_out] = scores >= model.threshold_
            if hasattr(model, "can_call"):
                result.calls[repeat, held_out] &= model.can_call(tested)
        if keep:
            result.kept[repeat, fold] = keep(Fit(model, tested, leaks, repeat, fold))
        return model.predict_proba(Genes(evidence, outside))[:, 1] if len(outside) else np.empty(0)

    dealt = [(repeat, int(fold)) for repeat, row in enumerate(folds) for fold in np.unique(row[row != NEVER_TESTED])]
    with threadpool_limits(1), ThreadPoolExecutor(cpus) as pool:
        outcomes = zip(dealt, pool.map(run, *zip(*dealt, strict=True)), strict=True)
        for repeat, own in groupby(outcomes, lambda outcome: outcome[0][0]):
            result.scores[repeat, outside] = np.mean([scores for _, scores in own], axis=0)
    return result


def per_fold(result: OutOfFold, truth: np.ndarray, tested: np.ndarray) -> pd.DataFrame:
    """Metrics on the tested genes, which may differ between repeats, by repeat and fold."""
    rows = []
    for repeat, (folds, scores, calls) in enumerate(zip(result.folds, result.scores, result.calls, strict=True)):
        for fold in np.unique(folds[folds != NEVER_TESTED]):
            own = np.broadcast_to(tested, result.folds.shape)[repeat] & (folds == fold)
            rows.append({"repeat": repeat, "fold": fold, **fold_metrics(truth[own], scores[own], calls[own])})
    return pd.DataFrame(rows, columns=["repeat", "fold", *METRICS]).set_index(["repeat", "fold"]).astype(float)


def summarise(result: OutOfFold, task: Task) -> dict[str, float]:
    """Each metric's mean and standard deviation over folds. The top of the list is taken per repeat."""
    truth = task.classes == POSITIVE
    tops = [precision_at_top(truth[task.compared], scores[task.compared]) for scores in result.scores]
    values = pd.concat([per_fold(result, truth, task.compared), pd.DataFrame({f"precision_at_{TOP}": tops})])
    summary: dict[str, float] = {"tested_folds": int(values["auroc"].count())}
    for name in METRICS:
        summary |= {name: values[name].mean(), f"{name}_sd": values[name].std()}
    return summary
