"""One model's share of every part of a study, as rows of style, metric and value under each part's own headings."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from stressrank.learn.evaluation import OutOfFold
from stressrank.learn.folds import NEVER_TESTED
from stressrank.learn.metrics import curves
from stressrank.protocol.plan import trials
from stressrank.study.bench import Bench
from stressrank.study.tuning import tuning_tables

_CURVES = {"comparison": "curves", "selected_models": "test_curves"}


def model_tables(bench: Bench, model: str, shuffled: bool, progress: Callable[[str], None]) -> dict[str, pd.DataFrame]:
    tables: dict[str, list[pd.DataFrame]] = {}
    for part, rows in trials(bench.protocol, model, bench.task.evidence.layers).items():
        # Screening has no flaw for shuffled labels to show.
        if part == "screening" and shuffled:
            continue
        progress(f"{model}, {'shuffled' if shuffled else 'real'} labels: {part}")
        if part == "tuning":
            tables |= {name: [table] for name, table in tuning_tables(bench, model, rows[0][1], rows[1][1]).items()}
            continue
        for headings, trial in rows:
            result, tested = bench.run(model, trial), bench.tested(trial)
            figures = _watched(result) if trial.watch else bench.figures(result, tested)
            tables.setdefault(part, []).append(figures.assign(**headings))
            if part in _CURVES:
                tables.setdefault(_CURVES[part], []).append(curve_rows(result, bench.truth, tested).assign(**headings))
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
