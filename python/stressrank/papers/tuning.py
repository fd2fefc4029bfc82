"""Tuned against default settings: the paper's way, and with the choice made on inner folds."""

import numpy as np
import pandas as pd
from scipy import stats

from stressrank.core.metrics import quick_metrics
from stressrank.evaluate.cross_validation import OutOfFold, per_fold
from stressrank.papers.plan import Trial
from stressrank.papers.trials import METRICS, PUBLISHED, UNBIASED, TrialRunner
from stressrank.protocol.grids import Setting


def spelt(setting: Setting) -> str:
    return ", ".join(f"{key} {value}" for key, value in setting.items()) or "none"


def tuning_tables(runner: TrialRunner, model: str, plain: Trial, searched: Trial) -> dict[str, pd.DataFrame]:
    """As published, the tuned setting is the one that does best on the test folds, averaged over seeds."""
    default = runner.run(model, plain)
    nested = runner.run(model, searched)
    tested = runner.tested(plain)
    settings = runner.protocol.learning.grids.settings(model)
    grids = {style: _grid(runner, nested, genes, len(settings)) for style, genes in tested.items()}
    best = int(np.nan_to_num(grids[PUBLISHED][runner.protocol.learning.tune_by].mean(axis=1)).argmax())
    picked = np.full(nested.scores.shape, np.nan)
    for (repeat, fold), (_, scores) in nested.kept.items():
        picked[repeat, runner.task.compared & (nested.folds[repeat] == fold)] = scores[best]
    tuned = {PUBLISHED: OutOfFold(nested.folds, picked, picked >= 0.5), UNBIASED: nested}

    figures = [runner.figures(default, tested).assign(settings="default")]
    tests = {}
    for style, genes in tested.items():
        figures.append(runner.figures(tuned[style], {style: genes}).assign(settings="tuned"))
        tests[style] = t_tests(
            (per_fold(tuned[style], runner.truth, genes) - per_fold(default, runner.truth, genes))[METRICS]
        )
    chosen = pd.Series([settings.index(setting) for setting, _ in nested.kept.values()]).value_counts(normalize=True)
    grids[PUBLISHED]["share_chosen"] = grids[PUBLISHED].index == best
    grids[UNBIASED]["share_chosen"] = chosen.reindex(range(len(settings)), fill_value=0)
    grid = {style: table.astype(float).set_axis([*map(spelt, settings)]).stack() for style, table in grids.items()}
    return {
        "tuning": pd.concat(figures),
        "tuning_grid": pd.concat(grid, names=["style", "setting", "metric"]).reset_index(name="value"),
        "tuning_tests": pd.concat(tests, names=["style", "statistic", "metric"]).reset_index(name="value"),
    }


def _grid(runner: TrialRunner, nested: OutOfFold, genes: np.ndarray, settings: int) -> pd.DataFrame:
    """Each setting's mean metrics over the test folds."""
    folds = [pd.DataFrame(np.nan, range(settings), METRICS[:-1])]
    for (repeat, fold), (_, scores) in nested.kept.items():
        held_out = runner.task.compared & (nested.folds[repeat] == fold)
        truth = runner.truth[held_out & genes]
        scores = scores[:, genes[held_out]]
        if len(set(truth)) == 2:
            folds.append(pd.DataFrame(quick_metrics(truth, scores, scores >= 0.5)))
    return pd.concat(folds).groupby(level=0).mean()


def t_tests(gains: pd.DataFrame) -> pd.Series:
    """From gains by repeat and fold: the paired test over seeds, and Nadeau and Bengio's corrected resampled test."""
    by_seed = gains.groupby("repeat").mean()
    folds = gains.index.get_level_values("fold").nunique()
    paired = by_seed.mean() / np.sqrt(by_seed.var() / by_seed.count())
    # Folds share most of their training genes, so their gains vary less than independent ones would.
    overlap = 1 / (folds - 1)
    corrected = gains.mean() / np.sqrt(gains.var() * (1 / gains.count() + overlap))
    table = {
        "gain": gains.mean(),
        "p_paired": 2 * stats.t.sf(paired.abs(), by_seed.count() - 1),
        "p_corrected": 2 * stats.t.sf(corrected.abs(), gains.count() - 1),
    }
    return pd.DataFrame(table).T.stack()
