"""One model's figures on both kinds of fold, beside the baselines and shuffled labels, and its verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.labels import POSITIVE
from stressrank.learn.baselines import baselines
from stressrank.learn.evaluation import Fit, OutOfFold, Task, cross_validate, summarise
from stressrank.learn.leaks import Leaks
from stressrank.learn.models import model_maker
from stressrank.learn.scorer import Member
from stressrank.learn.verdict import UNTESTED, judge, untested
from stressrank.protocol.learning import Learning

SHUFFLED = "shuffled labels"
RANDOM, FAMILY = "random", "family"


@dataclass(frozen=True)
class Assessment:
    """`result` is from the random folds. `rows` are as in metrics.tsv, and `summary` as in summary.json."""

    result: OutOfFold
    rows: list[dict[str, Any]]
    summary: dict[str, Any]


def assess(
    task: Task, folds: pd.DataFrame, recipe: Learning, seed: int, cpus: int, progress: Callable[[str], None]
) -> Assessment:
    """`folds` is the table of `make_folds`."""
    make_model = model_maker(recipe)

    def keep(fit: Fit) -> Member | None:
        return Member(fit.model.model_.fitted_, fit.leaks) if recipe.is_default else None

    def beside_rivals(kind: str, own: Task, result: OutOfFold) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        progress(f"{kind} folds: baselines and {SHUFFLED}")
        unguarded = replace(own, leave_out_leaks=False)
        rivals = {
            name: cross_validate(rule, unguarded, result.folds, seed, cpus, "none")
            for name, rule in baselines(task.evidence).items()
        }
        figures = {name: summarise(scored, own) for name, scored in ({recipe.name: result} | rivals).items()}
        shuffled = own.shuffled(result.folds[0], seed)
        control = cross_validate(make_model, shuffled, result.folds[:1], seed, cpus, "none")
        figures[SHUFFLED] = summarise(control, shuffled)
        rows = [{"folds": kind, "method": name, "background": own.background, **row} for name, row in figures.items()]
        return rows, judge(result, rivals, own) | {"tested_on": kind}

    random = _repeats(folds, RANDOM, recipe)
    if not task.can_use(random[0]):
        raise InputError(
            "Some training folds would hold too few genes of one class. Raise learning.folds, or add labels."
        )
    progress(f"{RANDOM} folds: {recipe.name}")
    by_copies = replace(task, groups=folds["copies"].to_numpy())
    result = cross_validate(
        make_model, by_copies, random, seed, cpus, "by fold" if recipe.is_default else "by all folds", keep
    )
    rows, verdict = beside_rivals(RANDOM, by_copies, result)

    family = _repeats(folds, FAMILY, recipe)
    if not all(map(task.can_use, family)):
        verdict = untested()
    elif _parts_a_family(folds[task.compared]):
        progress(f"{FAMILY} folds: {recipe.name}")
        by_families = replace(task, groups=folds["family"].to_numpy())
        of_families = cross_validate(make_model, by_families, family, seed, cpus, "none")
        family_rows, verdict = beside_rivals(FAMILY, by_families, of_families)
        rows += family_rows

    notes = _leak_notes(Leaks.of_all(result.leaks))
    if verdict["verdict"] == UNTESTED:
        notes.append(
            "The model could not be tested on unseen families: too few families hold the known genes, or those "
            "that they are compared with."
        )
    summary = {
        "model": recipe.name,
        "background": task.background,
        "compared": int(task.compared.sum()),
        "positives": int((task.classes[task.compared] == POSITIVE).sum()),
        "folds": len(np.unique(random)),
        "repeats": len(random),
        **verdict,
        "notes": notes,
    }
    return Assessment(result, rows, summary)


def _repeats(folds: pd.DataFrame, kind: str, recipe: Learning) -> np.ndarray:
    return folds.filter(regex=rf"^{kind}_\d+$").to_numpy().T[: recipe.repeats]


def _parts_a_family(folds: pd.DataFrame) -> bool:
    """If not, the random folds already keep all relatives together."""
    return bool(folds.groupby("family")["copies"].nunique().max() > 1)


def _leak_notes(leaks: Leaks) -> list[str]:
    return [
        f"These {kind} all but give the label away, and were left out: {examples(sorted(names), 30)}."
        for kind, names in {"terms": leaks.terms, "columns": leaks.columns, "layers": leaks.layers}.items()
        if names
    ]
