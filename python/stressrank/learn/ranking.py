"""One stress's ranking, and the figures that say how far to trust it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from stressrank.errors import InputError
from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.learn.assessment import Assessment, assess
from stressrank.learn.background import choose_background
from stressrank.learn.evaluation import OutOfFold, Task
from stressrank.learn.evidence import Genes
from stressrank.learn.leaks import Leaks
from stressrank.learn.reasons import Wording
from stressrank.learn.scorer import Scorer
from stressrank.protocol.learning import DEFAULT, Learning
from stressrank.protocol.plan import CHECKING_REPEATS, SEQUENCE_LAYERS

SEQUENCE_ONLY = "sequence only"


@dataclass(frozen=True)
class Ranked:
    """`scorers` has the default model on all the evidence and, if that is more, on the sequences alone."""

    ranking: pd.DataFrame
    # With each gene's call, for a saved model to look up.
    default_ranking: pd.DataFrame
    metrics: pd.DataFrame
    summary: dict[str, Any]
    scorers: dict[str, Scorer]


def rank_genes(
    task: Task, folds: pd.DataFrame, recipe: Learning, seed: int, cpus: int, progress: Callable[[str], None] = print
) -> Ranked:
    """`folds` is the table of `make_folds`, indexed by gene ID."""
    repeats = recipe.repeats if recipe.is_default else min(recipe.repeats, CHECKING_REPEATS)
    default = assess(task, folds, Learning(repeats=repeats), seed, cpus, progress)
    scorers = {"full": _scorer(default, task, folds.index)}
    scored = scorers["full"].score(task.evidence, cpus)
    default_ranking = _ranking(scored, default.result, task, folds.index, seed)

    chosen, ranking, rows = default, default_ranking, list(default.rows)
    if not recipe.is_default:
        chosen = assess(task, folds, recipe, seed, cpus, progress)
        rows = chosen.rows + _own_rows(default)
        scored.insert(1, "default_score", scored["score"])
        scored["score"] = chosen.result.scores.mean(axis=0)
        ranking = _ranking(scored, chosen.result, task, folds.index, seed)

    notes = list(chosen.summary["notes"])
    if "proteins" in task.evidence.layers and task.evidence.layers.keys() - SEQUENCE_LAYERS:
        try:
            alone = _sequences_alone(task)
            by_sequence = assess(alone, folds, Learning(repeats=1), seed, cpus, progress)
        except InputError:
            notes.append("Too few known genes have a protein to make a model for bare sequences.")
        else:
            scorers["sequence"] = _scorer(by_sequence, alone, folds.index)
            rows += [row | {"method": SEQUENCE_ONLY} for row in _own_rows(by_sequence)]
    metrics = pd.DataFrame(rows).sort_values("folds", ascending=False, kind="stable")
    summary = chosen.summary | {"notes": notes}
    return Ranked(ranking.drop(columns="predicted"), default_ranking, metrics, summary, scorers)


def in_rank_order(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Ties are broken at random, since a file's own order may follow the labels."""
    table = table.iloc[np.lexsort((np.random.default_rng(seed).random(len(table)), -table["score"]))]
    table.insert(1, "rank", np.arange(1, len(table) + 1))
    return table


def _own_rows(default: Assessment) -> list[dict[str, Any]]:
    return [row for row in default.rows if row["method"] == DEFAULT]


def _sequences_alone(task: Task) -> Task:
    evidence = task.evidence.only(SEQUENCE_LAYERS)
    background = "labelled" if task.background == "labelled" else None
    covered = evidence.covered & (task.compared | (task.classes == UNLABELLED))
    _, compared = choose_background(background, task.classes, covered, "")
    return replace(task, evidence=evidence, compared=compared)


def _scorer(default: Assessment, task: Task, gene_ids: pd.Index) -> Scorer:
    fits = sorted(default.result.kept)
    member_of = np.empty(default.result.folds.shape, np.int32)
    for number, (repeat, fold) in enumerate(fits):
        member_of[repeat, default.result.folds[repeat] == fold] = number
    described = Genes(Leaks.of_all(default.result.leaks).removed_from(task.evidence), np.flatnonzero(task.compared))
    return Scorer(
        needs={name: layer.columns.columns.tolist() for name, layer in task.evidence.layers.items()},
        members=[default.result.kept[fit] for fit in fits],
        member_of=member_of,
        wording=Wording.of(described, task.classes[task.compared], gene_ids),
        summary=default.summary,
        metrics=default.rows,
    )


def _ranking(scored: pd.DataFrame, result: OutOfFold, task: Task, gene_ids: pd.Index, seed: int) -> pd.DataFrame:
    ranks = rankdata(-np.vstack([result.scores, scored["score"]]), method="min", axis=1).astype(int)
    table = pd.DataFrame(
        {
            "gene_id": gene_ids,
            "score": scored["score"],
            "known": (task.classes == POSITIVE).astype(int),
            "predicted": scored["predicted"],
            "best_rank": ranks.min(axis=0),
            "worst_rank": ranks.max(axis=0),
        }
    )
    return in_rank_order(table.join(scored.drop(columns=["score", "predicted"])), seed)
