"""One stress's ranking, and the figures that say how far to trust it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from stressrank.errors import InputError, examples
from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.learn.background import MIN_GENES, choose_background
from stressrank.learn.baselines import baselines
from stressrank.learn.evaluation import Fit, OutOfFold, Task, cross_validate, summarise
from stressrank.learn.evidence import Genes
from stressrank.learn.folds import NEVER_TESTED
from stressrank.learn.leaks import Leaks
from stressrank.learn.models import model_maker
from stressrank.learn.reasons import Wording
from stressrank.learn.scorer import Member, Scorer
from stressrank.protocol.learning import DEFAULT, Learning
from stressrank.protocol.plan import CHECKING_REPEATS, SEQUENCE_LAYERS

SHUFFLED = "shuffled labels"
SEQUENCE_ONLY = "sequence only"


@dataclass(frozen=True)
class Ranked:
    """`scorers` has the default model on all the evidence and, if that is more, on the sequences alone."""

    ranking: pd.DataFrame
    default_ranking: pd.DataFrame
    metrics: pd.DataFrame
    summary: dict[str, Any]
    scorers: dict[str, Scorer]


def rank_genes(
    task: Task, folds: pd.DataFrame, recipe: Learning, seed: int, cpus: int, progress: Callable[[str], None] = print
) -> Ranked:
    """`folds` is the table of `make_folds`, indexed by gene ID."""
    repeats = recipe.repeats if recipe.is_default else min(recipe.repeats, CHECKING_REPEATS)
    default = _evaluate(task, folds, Learning(repeats=repeats), seed, cpus, progress)
    scorers = {"full": _scorer(default, task, folds.index)}
    reasons = scorers["full"].score(task.evidence, cpus)
    ranking = default_ranking = _ranking(default.result, task, folds.index, reasons, seed)
    chosen = default
    if not recipe.is_default:
        chosen = _evaluate(task, folds, recipe, seed, cpus, progress)
        chosen.rows.extend(row for row in default.rows if row["method"] == DEFAULT)
        reasons.insert(1, "default_score", default.result.scores.mean(axis=0))
        ranking = _ranking(chosen.result, task, folds.index, reasons, seed)

    rows, notes = list(chosen.rows), list(chosen.notes)
    if "proteins" in task.evidence.layers and task.evidence.layers.keys() - SEQUENCE_LAYERS:
        try:
            evidence = task.evidence.only(SEQUENCE_LAYERS)
            background = "labelled" if task.background == "labelled" else None
            covered = evidence.covered & (task.compared | (task.classes == UNLABELLED))
            alone = replace(
                task, evidence=evidence, compared=choose_background(background, task.classes, covered, "")[1]
            )
        except InputError:
            notes.append("Too few known genes have a protein to make a model for bare sequences.")
        else:
            by_sequence = _evaluate(alone, folds, Learning(repeats=1), seed, cpus, progress)
            scorers["sequence"] = _scorer(by_sequence, alone, folds.index)
            rows += [row | {"method": SEQUENCE_ONLY} for row in by_sequence.rows if row["method"] == DEFAULT]
    metrics = pd.DataFrame(rows).sort_values("folds", ascending=False, kind="stable")
    return Ranked(ranking, default_ranking, metrics, _summary(chosen, task) | {"notes": notes}, scorers)


@dataclass(frozen=True)
class _Evaluated:
    name: str
    result: OutOfFold
    rows: list[dict[str, Any]]
    notes: list[str]


def _evaluate(
    task: Task, folds: pd.DataFrame, recipe: Learning, seed: int, cpus: int, progress: Callable[[str], None]
) -> _Evaluated:
    """On both kinds of fold, beside the baselines and shuffled labels."""
    rows, notes, make = [], [], model_maker(recipe)
    random, family = (
        folds.filter(regex=rf"^{kind}_\d+$").to_numpy().T[: recipe.repeats] for kind in ("random", "family")
    )
    kinds = {"random": (task, random)}
    grouped = replace(task, compared=task.compared & (family != NEVER_TESTED).all(axis=0))
    if not task.can_use(random[0]):
        raise InputError(
            "Some training folds would hold too few genes of one class. Raise learning.folds, or add labels."
        )
    if not len(family):
        notes.append("The model was not tested on unseen families, since the genes' families are not known.")
    elif np.sum(grouped.compared & (task.classes != POSITIVE)) < MIN_GENES:
        notes.append("The model was not tested on unseen families. That needs --families, or genes of other stresses.")
    elif not all(map(grouped.can_use, family)):
        notes.append("The model was not tested on unseen families: one family holds nearly all of a class.")
    elif "family" in folds and not folds["family"][task.classes == POSITIVE].duplicated().any():
        notes.append("The model was not tested on unseen families: no two known genes share a family.")
    else:
        kinds["family"] = (grouped, family[:CHECKING_REPEATS])

    def keep(fit: Fit) -> Member | None:
        return Member(fit.model.model_.fitted_, fit.leaks) if recipe.is_default and fit.repeat == 0 else None

    progress(f"random folds: {recipe.name}")
    result = cross_validate(make, task, random, seed, cpus, "by fold" if recipe.is_default else "by all folds", keep)
    for kind, (own, repeats) in kinds.items():
        trials = [(recipe.name, make, own, repeats)]
        trials += [
            (name, rule, replace(own, leave_out_leaks=False), repeats)
            for name, rule in baselines(task.evidence).items()
        ]
        trials.append((SHUFFLED, make, own.shuffled(repeats[0], seed), repeats[:1]))
        for name, make_model, trial, dealt in trials:
            scored = result
            if (kind, name) != ("random", recipe.name):
                progress(f"{kind} folds: {name}")
                scored = cross_validate(make_model, trial, dealt, seed, cpus, "none")
            rows.append({"folds": kind, "method": name, "background": own.background, **summarise(scored, trial)})
    return _Evaluated(recipe.name, result, rows, notes + _leak_notes(Leaks.of_all(result.leaks)))


def _summary(evaluated: _Evaluated, task: Task) -> dict[str, Any]:
    return {
        "model": evaluated.name,
        "background": task.background,
        "compared": int(task.compared.sum()),
        "positives": int((task.classes[task.compared] == POSITIVE).sum()),
        "folds": len(np.unique(evaluated.result.folds)),
        "repeats": len(evaluated.result.folds),
        "notes": evaluated.notes,
    }


def _scorer(default: _Evaluated, task: Task, gene_ids: pd.Index) -> Scorer:
    numbers, member_of = np.unique(default.result.folds[0], return_inverse=True)
    described = Genes(Leaks.of_all(default.result.leaks).removed_from(task.evidence), np.flatnonzero(task.compared))
    return Scorer(
        {name: layer.columns.columns.tolist() for name, layer in task.evidence.layers.items()},
        [default.result.kept[0, number] for number in numbers],
        member_of,
        Wording.of(described, task.classes[task.compared], gene_ids),
        _summary(default, task),
        default.rows,
    )


def _leak_notes(leaks: Leaks) -> list[str]:
    return [
        f"These {kind} all but give the label away, and were left out: {examples(sorted(names), 30)}. Other evidence "
        "from the same source may leak too."
        for kind, names in {"terms": leaks.terms, "columns": leaks.columns, "layers": leaks.layers}.items()
        if names
    ]


def _ranking(result: OutOfFold, task: Task, gene_ids: pd.Index, reasons: pd.DataFrame, seed: int) -> pd.DataFrame:
    ranks = rankdata(-np.vstack([result.scores, result.scores.mean(axis=0)]), method="min", axis=1).astype(int)
    table = pd.DataFrame({"gene_id": gene_ids, "score": result.scores.mean(axis=0)})
    table = table.assign(
        known=(task.classes == POSITIVE) * 1, best_rank=ranks.min(axis=0), worst_rank=ranks.max(axis=0)
    )
    return in_rank_order(table.join(reasons.drop(columns="score")), seed)


def in_rank_order(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Ties are broken at random, since a file's own order may follow the labels."""
    table = table.iloc[np.lexsort((np.random.default_rng(seed).random(len(table)), -table["score"]))]
    table.insert(1, "rank", np.arange(1, len(table) + 1))
    return table
