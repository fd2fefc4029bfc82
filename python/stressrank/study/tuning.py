"""Tuned against default settings: the paper's way, and with the choice made on inner folds."""

import numpy as np
import pandas as pd
from scipy import stats

from stressrank.learn.evaluation import OutOfFold, per_fold
from stressrank.learn.metrics import quick_metrics
from stressrank.protocol.grids import Setting
from stressrank.protocol.plan import Trial
from stressrank.study.bench import METRICS, PUBLISHED, UNBIASED, Bench


def spelt(setting: Setting) -> str:
    return ", ".join(f"{key} {value}" for key, value in setting.items()) or "none"


def tuning_tables(bench: Bench, model: str, plain: Trial, searched: Trial) -> dict[str, pd.DataFrame]:
    """As published, the tuned setting is the one that does best on the test folds, averaged over seeds."""
    default, nested, tested = bench.run(model, plain), bench.run(model, searched), bench.tested(plain)
    settings = bench.protocol.learning.grids.settings(model)
    grids = {style: _grid(bench, nested, genes, len(settings)) for style, genes in tested.items()}
    best = int(np.nan_to_num(grids[PUBLISHED][bench.protocol.learning.tune_by].mean(axis=1)).argmax())
    picked = np.full(nested.scores.shape, np.nan)
    for (repeat, fold), (_, scores) in nested.kept.items():
        picked[repeat, bench.task.compared & (nested.folds[repeat] == fold)] = scores[best]
    tuned = {PUBLISHED: OutOfFold(nested.folds, picked, picked >= 0.5), UNBIASED: nested}

    figures, tests = [bench.figures(default, tested).assign(settings="default")], {}
    for style, genes in tested.items():
        figures.append(bench.figures(tuned[style], {style: genes}).assign(settings="tuned"))
        tests[style] = t_tests(
            (per_fold(tuned[style], bench.truth, genes) - per_fold(default, bench.truth, genes))[METRICS]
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


def _grid(bench: Bench, nested: OutOfFold, genes: np.ndarray, settings: int) -> pd.DataFrame:
    """Each setting's mean metrics over the test folds."""
    folds = [pd.DataFrame(np.nan, range(settings), METRICS[:-1])]
    for (repeat, fold), (_, scores) in nested.kept.items():
        held_out = bench.task.compared & (nested.folds[repeat] == fold)
        truth, scores = bench.truth[held_out & genes], scores[:, genes[held_out]]
        if len(set(truth)) == 2:
            folds.append(pd.DataFrame(quick_metrics(truth, scores, scores >= 0.5)))
    return pd.concat(folds).groupby(level=0).mean()


def t_tests(gains: pd.DataFrame) -> pd.Series:
    """From gains by repeat and fold: the paired test over seeds, and Nadeau and Bengio's corrected resampled test."""
    by_seed, folds = gains.groupby("repeat").mean(), gains.index.get_level_values("fold").nunique()
    paired = by_seed.mean() / np.sqrt(by_seed.var() / by_seed.count())
    corrected = gains.mean() / np.sqrt(gains.var() * (1 / gains.count() + 1 / (folds - 1)))
    table = {
        "gain": gains.mean(),
        "p_paired": 2 * stats.t.sf(paired.abs(), by_seed.count() - 1),
        "p_corrected": 2 * stats.t.sf(corrected.abs(), gains.count() - 1),
    }
    return pd.DataFrame(table).T.stack()
