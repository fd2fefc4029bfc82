"""Cross-validation, written once for every model and baseline."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

from stressrank.io.labels import POSITIVE
from stressrank.learn.evidence import Evidence, Genes
from stressrank.learn.leaks import Leaks, find_leaks
from stressrank.learn.metrics import METRICS, TOP, fold_metrics, precision_at_top

_MIN_PER_CLASS_IN_TRAINING = 4


@dataclass(frozen=True)
class Task:
    """One stress. Only the `compared` genes are trained and tested on, but every gene is scored."""

    evidence: Evidence
    classes: np.ndarray
    compared: np.ndarray
    leave_out_leaks: bool = True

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
class OutOfFold:
    """Repeats by genes. Each score is from the model whose training left that gene's fold out."""

    folds: np.ndarray
    scores: np.ndarray
    calls: np.ndarray
    leaks: set[Leaks] = field(default_factory=set)


def cross_validate(
    make_model: Callable[[int], BaseEstimator],
    task: Task,
    folds: np.ndarray,
    seed: int,
    cpus: int,
    score_all: bool = True,
) -> OutOfFold:
    """`folds` is repeats by genes. Each fit has its own seed and one core, so the cores change nothing.

    Without `score_all`, only the compared genes are scored, which is all that metrics need.
    """
    result = OutOfFold(folds, np.full(folds.shape, np.nan), np.zeros(folds.shape, bool))

    def run(repeat: int, fold: int) -> None:
        held_out = (folds[repeat] == fold) & (task.compared | score_all)
        training = np.flatnonzero(task.compared & ~held_out)
        if not held_out.any():
            return
        model = make_model(int(np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0] >> 1))
        evidence = task.evidence
        if task.leave_out_leaks:
            result.leaks.add(leaks := find_leaks(Genes(evidence, training), task.classes[training]))
            evidence = leaks.removed_from(evidence)
        model.fit(Genes(evidence, training), task.classes[training])
        scores = model.predict_proba(Genes(evidence, np.flatnonzero(held_out)))[:, 1]
        result.scores[repeat, held_out] = scores
        result.calls[repeat, held_out] = scores >= model.threshold_

    splits = [(repeat, int(fold)) for repeat, row in enumerate(folds) for fold in np.unique(row)]
    with threadpool_limits(1), ThreadPoolExecutor(cpus) as pool:
        list(pool.map(run, *zip(*splits, strict=True)))
    return result


def summarise(result: OutOfFold, task: Task) -> dict[str, float]:
    """Each metric's mean and standard deviation over folds. The top of the list is taken per repeat."""
    truth = task.classes == POSITIVE
    rows = []
    for folds, scores, calls in zip(result.folds, result.scores, result.calls, strict=True):
        rows.append({f"precision_at_{TOP}": precision_at_top(truth[task.compared], scores[task.compared])})
        for fold in np.unique(folds):
            tested = task.compared & (folds == fold)
            rows.append(fold_metrics(truth[tested], scores[tested], calls[tested]))
    values = pd.DataFrame(rows, columns=METRICS)
    summary: dict[str, float] = {"tested_folds": int(values["auroc"].count())}
    for name in METRICS:
        summary |= {name: values[name].mean(), f"{name}_sd": values[name].std()}
    return summary
