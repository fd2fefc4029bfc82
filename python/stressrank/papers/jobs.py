"""A study's job, run on real and on shuffled labels, and all jobs' tables joined."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from stressrank.core.labels import Labels
from stressrank.evaluate.task import Task
from stressrank.papers.balancing import DATASETS, admitted
from stressrank.papers.parts import model_tables
from stressrank.papers.plan import SELECTION
from stressrank.papers.selection import CROSS_VALIDATED, selection_tables
from stressrank.papers.trials import PUBLISHED, SHUFFLED, UNBIASED, TrialRunner, trial_runners
from stressrank.protocol import Protocol
from stressrank.protocol.learning import DEFAULT


def run_job(
    job: str,
    task: Task,
    protocol: Protocol,
    labels: Labels,
    seed: int,
    cpus: int,
    progress: Callable[[str], None] = print,
) -> dict[str, pd.DataFrame]:
    arms = trial_runners(task, protocol, labels, job, seed, cpus)
    if job.startswith(SELECTION):
        with ThreadPoolExecutor(cpus) as pool:
            name = job.removeprefix(SELECTION)
            real, shuffled = pool.map(
                lambda runner: selection_tables(runner, name, labels.gene_ids, progress), arms.values()
            )
    else:
        real, shuffled = (model_tables(runner, job, key, progress) for key, runner in arms.items())
    tables = {
        name: _side_by_side(table, shuffled.get(name)) if "style" in table else table for name, table in real.items()
    }
    if job == DEFAULT and any(rule.startswith("dataset") for rule in protocol.study.comparison.balancing):
        tables["datasets"] = _dataset_sizes(arms[False])
    return tables


def _side_by_side(real: pd.DataFrame, shuffled: pd.DataFrame | None) -> pd.DataFrame:
    """One row per figure: as published, unbiased, and as published but with shuffled labels."""
    rows = (
        real if shuffled is None else pd.concat([real, shuffled[shuffled["style"] == PUBLISHED].assign(style=SHUFFLED)])
    )
    keys = [name for name in rows if name not in ("model", "style", "metric", "value", "sd")]
    if "model" in rows:
        keys.insert(0, "model")
    table = rows[[*keys, "metric"]].drop_duplicates()
    for style in (style for style in (PUBLISHED, UNBIASED, SHUFFLED) if style in set(rows["style"])):
        own = rows[rows["style"] == style].drop(columns="style").dropna(axis=1, how="all")
        own = own.reindex(columns=own.columns.union(["value"], sort=False))
        table = table.merge(own.rename(columns={"value": style, "sd": f"{style}_sd"}), "left", [*keys, "metric"])
    return table


def _dataset_sizes(runner: TrialRunner) -> pd.DataFrame:
    positives = int(runner.truth[runner.task.compared].sum())
    rows = []
    for name, level in {"dataset_1": None, **DATASETS}.items():
        negatives = int((admitted(runner.task.evidence, name) & runner.task.compared & ~runner.truth).sum())
        rows.append((name, level, positives, negatives, positives / (positives + negatives)))
    return pd.DataFrame(rows, columns=["dataset", "adjusted_p_below", "positives", "negatives", "positive_share"])


def join_jobs(parts: Iterable[tuple[str, pd.DataFrame]], candidates: int) -> dict[str, pd.DataFrame]:
    named: dict[str, list[pd.DataFrame]] = {}
    for name, table in parts:
        named.setdefault(name, []).append(table)
    tables = {name: pd.concat(own, ignore_index=True) for name, own in named.items()}
    if "selected_settings" in tables:
        tables["best_model"] = best = _best_model(tables["selected_models"])
        scored = tables.pop("candidates").merge(best[["model", "features"]])
        if len(scored):
            columns = ["gene_id", "score", "log2_fold_change", "pvalue", "model", "features"]
            tables["discovery"] = scored.nlargest(candidates, "score")[columns]
    return tables


def _best_model(figures: pd.DataFrame) -> pd.DataFrame:
    """The paper picks on the test genes. The unbiased figure is that of the model which the training genes pick."""
    by_metric = figures[figures["model"] != DEFAULT].set_index(["metric", "model", "features"]).sort_index()
    tested = by_metric.loc["auroc"]
    best = tested[PUBLISHED].fillna(0).idxmax()
    fair = by_metric.loc[CROSS_VALIDATED][PUBLISHED].idxmax()
    row = {
        "model": best[0],
        "features": best[1],
        "unbiased_model": fair[0],
        "unbiased_features": fair[1],
        "metric": "auroc",
    }
    row |= {
        PUBLISHED: tested.loc[best, PUBLISHED],
        UNBIASED: tested.loc[fair, UNBIASED],
        SHUFFLED: tested[SHUFFLED].max(),
    }
    return pd.DataFrame([row])
