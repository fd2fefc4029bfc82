"""One model's share of every part of a study, as rows of style, metric and value under each part's own headings."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve, roc_curve

from stressrank.core.folds import NEVER_TESTED
from stressrank.evaluate.cross_validation import OutOfFold
from stressrank.papers.plan import trials
from stressrank.papers.trials import TrialRunner
from stressrank.papers.tuning import tuning_tables

_CURVES = {"comparison": "curves", "selected_models": "test_curves"}


def model_tables(
    runner: TrialRunner, model: str, shuffled: bool, progress: Callable[[str], None]
) -> dict[str, pd.DataFrame]:
    tables: dict[str, list[pd.DataFrame]] = {}
    for part, rows in trials(runner.protocol, model, runner.task.evidence.layers).items():
        # Screening has no flaw for shuffled labels to show.
        if part == "screening" and shuffled:
            continue
        progress(f"{model}, {'shuffled' if shuffled else 'real'} labels: {part}")
        if part == "tuning":
            plain, searched = (trial for _, trial in rows)
            for name, table in tuning_tables(runner, model, plain, searched).items():
                tables[name] = [table]
            continue
        for headings, trial in rows:
            result = runner.run(model, trial)
            tested = runner.tested(trial)
            figures = _watched(result) if trial.watch else runner.figures(result, tested)
            tables.setdefault(part, []).append(figures.assign(**headings))
            if part in _CURVES:
                tables.setdefault(_CURVES[part], []).append(curve_rows(result, runner.truth, tested).assign(**headings))
    return {name: pd.concat(parts).assign(model=model) for name, parts in tables.items()}


def _watched(result: OutOfFold) -> pd.DataFrame:
    rows = pd.concat(table.assign(repeat=repeat) for (repeat, _), table in sorted(result.kept.items()))
    keys = [name for name in rows if name not in ("repeat", "value")]
    by_seed = rows.groupby([*keys, "repeat"], sort=False)["value"].mean()
    return by_seed.groupby(keys, sort=False).agg(value="mean", sd="std").reset_index()


def curve_rows(result: OutOfFold, truth: np.ndarray, tested: dict[str, np.ndarray]) -> pd.DataFrame:
    """ROC and precision-recall curves, averaged over the seeds."""
    tables = {}
    for style, genes in tested.items():
        chosen = genes & (result.folds != NEVER_TESTED)
        each = [curves(truth[own], scores[own]) for own, scores in zip(chosen, result.scores, strict=True)]
        tables[style] = pd.concat(each).groupby(level=0).mean().stack()
    return pd.concat(tables, names=["style", "at", "metric"]).reset_index(name="value")


def curves(truth: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """At 51 points: the recall at that false positive rate, and the precision at that recall."""
    points = np.linspace(0, 1, 51).round(2)
    if truth.all() or not truth.any():
        return pd.DataFrame(np.nan, points, ["roc", "precision_recall"])
    false_rate, true_rate, _ = roc_curve(truth, scores)
    precision, recall, _ = precision_recall_curve(truth, scores)
    reached = np.searchsorted(recall[::-1], np.maximum(points, 1e-9))
    return pd.DataFrame(
        {"roc": np.interp(points, false_rate, true_rate), "precision_recall": precision[::-1][reached]}, points
    )
