"""Cross-validation, written once for every model and baseline.

A model is a scikit-learn estimator. It is fitted on `Genes` and their classes, gives `predict_proba`, and has a
`threshold_` from which a score means yes. Whatever it learns from labels, it learns inside `fit`.
"""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

from stressrank.core.evidence import Genes
from stressrank.core.folds import NEVER_TESTED
from stressrank.core.metrics import METRICS, PRECISION_AT_TOP, fold_metrics, precision_at_top
from stressrank.evaluate.leaks import find_leaks
from stressrank.evaluate.task import Task
from stressrank.model.left_out import LeftOut

# From a seed to a new model.
ModelMaker = Callable[[int], BaseEstimator]


@dataclass(frozen=True)
class Fit:
    """One fold's model, the genes that it did not see, and the evidence that was kept from it."""

    model: BaseEstimator
    held_out: Genes
    left_out: LeftOut
    repeat: int
    fold: int


@dataclass(frozen=True)
class OutOfFold:
    """The arrays are repeats by genes. Each score is from a model whose training left that gene out."""

    folds: np.ndarray
    scores: np.ndarray
    calls: np.ndarray
    left_out: set[LeftOut] = field(default_factory=set)
    # By repeat and fold.
    kept: dict[tuple[int, int], Any] = field(default_factory=dict)

    def repeat(self, number: int) -> OutOfFold:
        return OutOfFold(self.folds[[number]], self.scores[[number]], self.calls[[number]])


def cross_validate(
    make_model: ModelMaker,
    task: Task,
    folds: np.ndarray,
    seed: int,
    cpus: int,
    others: Literal["none", "by fold", "by all folds"] = "by fold",
    keep: Callable[[Fit], object] | None = None,
) -> OutOfFold:
    """`folds` is repeats by genes. Each fit has its own seed and one core, so the number of cores changes nothing.

    `others` says how the genes that are not compared, and so never trained on, are scored:
        "none": they get NaN.
        "by fold": by the model of their own fold, as the compared genes are.
        "by all folds": by the mean of each repeat's models.
    What `keep` takes from each fit is kept in the result.
    """
    result = OutOfFold(folds, np.full(folds.shape, np.nan), np.zeros(folds.shape, bool))
    scored_by_own_fold = task.compared | (others == "by fold")
    scored_by_all_folds = np.flatnonzero(~task.compared & (others == "by all folds"))

    def run(repeat_and_fold: tuple[int, int]) -> np.ndarray:
        """Fills in the held-out genes, and gives its scores for the genes that all folds score."""
        repeat, fold = repeat_and_fold
        is_held_out = (folds[repeat] == fold) & scored_by_own_fold
        fit = _fit(make_model, task, is_held_out, seed, repeat, fold)

        scores = _scores(fit.model, fit.held_out)
        result.scores[repeat, is_held_out] = scores
        result.calls[repeat, is_held_out] = _calls(fit.model, fit.held_out, scores)
        result.left_out.add(fit.left_out)
        if keep:
            result.kept[repeat, fold] = keep(fit)
        return _scores(fit.model, Genes(fit.held_out.evidence, scored_by_all_folds))

    jobs = [(repeat, fold) for repeat, of_genes in enumerate(folds) for fold in tested_folds(of_genes)]
    totals = np.zeros((len(folds), len(scored_by_all_folds)))
    with threadpool_limits(1), ThreadPoolExecutor(cpus) as pool:
        for (repeat, _), scores in zip(jobs, pool.map(run, jobs), strict=True):
            totals[repeat] += scores
    fits_per_repeat = np.bincount([repeat for repeat, _ in jobs])
    result.scores[:, scored_by_all_folds] = totals / fits_per_repeat[:, None]
    return result


def tested_folds(fold_of_gene: np.ndarray) -> list[int]:
    return np.unique(fold_of_gene[fold_of_gene != NEVER_TESTED]).tolist()


def fold_seed(seed: int, repeat: int, fold: int) -> int:
    state = np.random.SeedSequence([seed, repeat, fold]).generate_state(1)[0]
    # Some libraries take seeds of 31 bits only.
    return int(state >> 1)


def _fit(make_model: ModelMaker, task: Task, is_held_out: np.ndarray, seed: int, repeat: int, fold: int) -> Fit:
    """The only labels that go any further are those of the training genes."""
    training_rows = np.flatnonzero(task.compared & ~is_held_out)
    training_classes = task.classes[training_rows]

    left_out = LeftOut()
    if task.leave_out_leaks:
        left_out = _find_leaks_once(Genes(task.evidence, training_rows), training_classes)
    evidence = left_out.removed_from(task.evidence)

    model = make_model(fold_seed(seed, repeat, fold))
    model.fit(Genes(evidence, training_rows, task.groups, task.stress), training_classes)
    return Fit(model, Genes(evidence, np.flatnonzero(is_held_out)), left_out, repeat, fold)


def _find_leaks_once(genes: Genes, classes: np.ndarray) -> LeftOut:
    """The papers' studies fit many models on one fold."""
    key = hashlib.sha256(genes.rows.tobytes() + classes.tobytes()).digest()
    return genes.evidence.cached(key, lambda: find_leaks(genes, classes))


def _scores(model: BaseEstimator, genes: Genes) -> np.ndarray:
    return model.predict_proba(genes)[:, 1] if len(genes) else np.empty(0)


def _calls(model: BaseEstimator, genes: Genes, scores: np.ndarray) -> np.ndarray:
    calls = scores >= model.threshold_
    if len(genes) and hasattr(model, "can_call"):
        calls &= model.can_call(genes)
    return calls


def per_fold(result: OutOfFold, truth: np.ndarray, tested: np.ndarray) -> pd.DataFrame:
    """Metrics on the tested genes, by repeat and fold. `tested` may have a row for each repeat."""
    tested = np.broadcast_to(tested, result.folds.shape)
    rows = []
    for repeat, fold_of_gene in enumerate(result.folds):
        for fold in tested_folds(fold_of_gene):
            own = tested[repeat] & (fold_of_gene == fold)
            metrics = fold_metrics(truth[own], result.scores[repeat, own], result.calls[repeat, own])
            rows.append({"repeat": repeat, "fold": fold, **metrics})
    table = pd.DataFrame(rows, columns=["repeat", "fold", *METRICS])
    return table.set_index(["repeat", "fold"]).astype(float)


def summarise(result: OutOfFold, task: Task) -> dict[str, float]:
    """Each metric's mean and standard deviation over folds. The top of the list is taken per repeat."""
    by_fold = per_fold(result, task.positive, task.compared)
    truth = task.positive[task.compared]
    at_top = pd.Series([precision_at_top(truth, scores[task.compared]) for scores in result.scores])

    summary: dict[str, float] = {"tested_folds": int(by_fold["auroc"].count())}
    for name in METRICS:
        values = at_top if name == PRECISION_AT_TOP else by_fold[name]
        summary[name] = values.mean()
        summary[f"{name}_sd"] = values.std()
    return summary
