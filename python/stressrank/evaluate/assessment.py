"""One method's figures on both kinds of fold, beside the baselines and shuffled labels, and its verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stressrank.core.folds import NEVER_TESTED
from stressrank.errors import InputError, examples
from stressrank.evaluate.baselines import baselines
from stressrank.evaluate.cross_validation import Fit, ModelMaker, OutOfFold, cross_validate, summarise, tested_folds
from stressrank.evaluate.folds import FAMILY, RANDOM, folds_of_kind
from stressrank.evaluate.task import Task
from stressrank.evaluate.verdict import UNTESTED, judge, untested
from stressrank.model.default import DefaultModel
from stressrank.model.left_out import LeftOut
from stressrank.model.scorer import FoldModel

SHUFFLED = "shuffled labels"
# With so many known genes, one repeat of the family folds and two folds of the control give steady figures.
_MANY_KNOWN_GENES = 300
_FOLDS_OF_A_SHORT_CONTROL = 2


@dataclass(frozen=True)
class Method:
    name: str
    make_model: ModelMaker


DEFAULT_METHOD = Method("default", DefaultModel)


@dataclass(frozen=True)
class Effort:
    """How a run's cross-validations are done."""

    repeats: int
    seed: int = 1
    cpus: int = 1
    progress: Callable[[str], None] = print


@dataclass(frozen=True)
class Assessment:
    # From the random folds. For the default method, `kept` has each fold's model.
    result: OutOfFold
    # As in metrics.tsv and summary.json.
    rows: list[dict[str, Any]]
    summary: dict[str, Any]


@dataclass(frozen=True)
class _Comparison:
    """A method beside the baselines, on one kind of fold."""

    rows: list[dict[str, Any]]
    verdict: dict[str, Any]


def assess(method: Method, task: Task, folds: pd.DataFrame, effort: Effort) -> Assessment:
    """`folds` is the table of `make_folds`. The verdict comes from the strictest test that the genes allow."""
    random_folds = folds_of_kind(folds, RANDOM)[: effort.repeats]
    family_folds = folds_of_kind(folds, FAMILY)[: 1 if _has_many_known_genes(task) else effort.repeats]
    if not task.can_use(random_folds[0]):
        raise InputError(
            "Some training folds would hold too few genes of one class. Raise learning.folds, or add labels."
        )

    # Random folds keep only near copies of a gene together.
    by_copies = replace(task, groups=folds["copies"].to_numpy())
    result = _score_every_gene(method, by_copies, random_folds, effort)
    on_random = _compare(RANDOM, method, by_copies, result, effort)
    rows = list(on_random.rows)

    if not all(task.can_use(repeat) for repeat in family_folds):
        verdict = untested()
    elif _random_folds_split_a_family(folds[task.compared]):
        effort.progress(f"{FAMILY} folds: {method.name}")
        by_families = replace(task, groups=folds["family"].to_numpy())
        of_families = cross_validate(
            method.make_model, by_families, family_folds, effort.seed, effort.cpus, others="none"
        )
        on_families = _compare(FAMILY, method, by_families, of_families, effort)
        rows += on_families.rows
        verdict = on_families.verdict
    else:
        verdict = on_random.verdict

    summary = {
        "model": method.name,
        "background": task.background,
        "compared": int(task.compared.sum()),
        "positives": int(task.positive[task.compared].sum()),
        "folds": len(np.unique(random_folds)),
        "repeats": len(random_folds),
        **verdict,
        "notes": _notes(LeftOut.by_any(result.left_out), verdict["verdict"]),
    }
    return Assessment(result, rows, summary)


def _score_every_gene(method: Method, task: Task, folds: np.ndarray, effort: Effort) -> OutOfFold:
    effort.progress(f"{RANDOM} folds: {method.name}")
    # The default's fold models are saved, and each gene then belongs to the one that left it out.
    if method is DEFAULT_METHOD:
        return cross_validate(
            method.make_model, task, folds, effort.seed, effort.cpus, others="by fold", keep=_fold_model
        )
    return cross_validate(method.make_model, task, folds, effort.seed, effort.cpus, others="by all folds")


def _fold_model(fit: Fit) -> FoldModel:
    return FoldModel(fit.model.blend_, fit.left_out)


def _compare(kind: str, method: Method, task: Task, result: OutOfFold, effort: Effort) -> _Comparison:
    effort.progress(f"{kind} folds: baselines and {SHUFFLED}")
    figures = {method.name: summarise(result, task)}

    with_all_evidence = replace(task, leave_out_leaks=False)
    of_baselines = {}
    for name, baseline in baselines(task.evidence, task.stress, taken=[method.name, SHUFFLED]).items():
        of_baselines[name] = cross_validate(
            baseline, with_all_evidence, result.folds, effort.seed, effort.cpus, others="none"
        )
        figures[name] = summarise(of_baselines[name], task)

    # With shuffled labels there is nothing to learn, so a good figure on many genes would show a leak.
    shuffled = task.shuffled(result.folds[0], effort.seed)
    folds = result.folds[:1]
    if _has_many_known_genes(task):
        folds = np.where(np.isin(folds, tested_folds(folds[0])[:_FOLDS_OF_A_SHORT_CONTROL]), folds, NEVER_TESTED)
    control = cross_validate(method.make_model, shuffled, folds, effort.seed, effort.cpus, others="none")
    figures[SHUFFLED] = summarise(control, replace(shuffled, compared=task.compared & (folds[0] != NEVER_TESTED)))

    rows = [{"folds": kind, "method": name, "background": task.background, **own} for name, own in figures.items()]
    return _Comparison(rows, judge(result, of_baselines, task) | {"tested_on": kind})


def _has_many_known_genes(task: Task) -> bool:
    return bool(task.positive[task.compared].sum() >= _MANY_KNOWN_GENES)


def _random_folds_split_a_family(folds: pd.DataFrame) -> bool:
    """If they do not, they already keep all relatives together."""
    return bool(folds.groupby("family")["copies"].nunique().max() > 1)


def _notes(left_out: LeftOut, verdict: str) -> list[str]:
    notes = []
    for kind, names in {"terms": left_out.sets, "columns": left_out.columns, "layers": left_out.layers}.items():
        if names:
            notes.append(f"These {kind} all but give the label away, and were left out: {examples(sorted(names), 30)}.")
    if verdict == UNTESTED:
        notes.append(
            "The model could not be tested on unseen families: too few families hold the known genes, or those "
            "that they are compared with."
        )
    return notes
