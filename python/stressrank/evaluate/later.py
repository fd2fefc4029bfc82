"""The test on later discoveries: rank with what was known by some year, and see what was found since."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stressrank.core.background import GENOME, MIN_GENES
from stressrank.core.blocks import EarlierPrior, Prior
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.folds import CHECKING_REPEATS
from stressrank.core.labels import POSITIVE, UNLABELLED, Labels
from stressrank.core.layers import Layer
from stressrank.core.metrics import precision_at_top
from stressrank.evaluate.assessment import Effort, Method
from stressrank.evaluate.baselines import baselines, fixed_rankings
from stressrank.evaluate.cross_validation import OutOfFold, cross_validate, summarise
from stressrank.evaluate.folds import LATER, RANDOM, folds_of_kind
from stressrank.evaluate.task import Task
from stressrank.evaluate.verdict import UNTESTED, judge
from stressrank.model.borrowed import borrowed_blend

TOPS = (100, 500)
# With fewer later discoveries, the test on families is the steadier ground for a verdict.
_MIN_FOR_VERDICT = 20


@dataclass(frozen=True)
class LaterTest:
    # As in metrics.tsv, and what summary.json gains.
    rows: list[dict[str, Any]]
    summary: dict[str, Any]


def assess_later(method: Method, task: Task, labels: Labels, folds: pd.DataFrame, effort: Effort) -> LaterTest | None:
    """None where the labels' years do not allow it."""
    if labels.cut_year is None or task.background != GENOME:
        return None
    then = replace(
        task,
        evidence=_as_it_was(task.evidence),
        classes=labels.until_cut().classes(task.stress),
        groups=folds["copies"].to_numpy(),
    )
    # Only the genes that were new candidates then are judged.
    since = replace(
        task,
        classes=np.where(task.positive & ~then.positive, POSITIVE, UNLABELLED),
        compared=task.compared & ~then.positive,
        groups=folds["family"].to_numpy(),
    )
    discoveries = int(since.positive[since.compared].sum())
    random_folds = folds_of_kind(folds, RANDOM)[: min(effort.repeats, CHECKING_REPEATS)]
    can_learn = then.positive[then.compared].sum() >= MIN_GENES and then.can_use(random_folds[0])
    if not discoveries or not (can_learn or then.evidence.blocks(Prior)):
        return None

    effort.progress(f"{LATER} discoveries: {method.name}")
    run = _by_model if can_learn else _by_references
    rivals = run(method, then, random_folds, effort)
    result = rivals.pop(method.name)

    rows = [_row(name, own, since) for name, own in ({method.name: result} | rivals).items()]
    candidates = int(since.compared.sum())
    summary: dict[str, Any] = {
        LATER: {"cut_year": labels.cut_year, "discoveries": discoveries, "candidates": candidates}
    }
    verdict = judge(result, rivals, since)
    if discoveries >= _MIN_FOR_VERDICT and verdict["verdict"] != UNTESTED:
        summary |= verdict | {"tested_on": LATER}
    return LaterTest(rows, summary)


def _as_it_was(evidence: Evidence) -> Evidence:
    """With the references' labels cut at the same year."""
    if not evidence.blocks(Prior):
        return evidence

    def earlier(layer: Layer) -> Layer:
        prior = layer.block(Prior)
        then = layer.block(EarlierPrior)
        if not prior:
            return layer
        assert then
        cut = replace(prior, constants=then.constants, parts=then.parts, known_shares=then.known_shares)
        return replace(layer, blocks=[cut if block is prior else block for block in layer.blocks])

    return Evidence([earlier(layer) for layer in evidence.layers.values()])


def _by_model(method: Method, task: Task, folds: np.ndarray, effort: Effort) -> dict[str, OutOfFold]:
    """The method's scores and each baseline's, by name."""
    results = {method.name: cross_validate(method.make_model, task, folds, effort.seed, effort.cpus, others="none")}
    with_all_evidence = replace(task, leave_out_leaks=False)
    for name, baseline in baselines(task.evidence, task.stress, taken=[method.name]).items():
        results[name] = cross_validate(baseline, with_all_evidence, folds, effort.seed, effort.cpus, others="none")
    return results


def _by_references(method: Method, task: Task, folds: np.ndarray, _effort: Effort) -> dict[str, OutOfFold]:
    """The same, where too few genes were known by then to learn from."""
    genes = Genes(task.evidence, np.arange(len(task.classes)), stress=task.stress)
    scores = {method.name: borrowed_blend(genes, task.classes).explain(genes).scores}
    scores |= fixed_rankings(task.evidence, task.stress, taken=[method.name])
    no_calls = np.zeros((1, len(genes)), bool)
    return {name: OutOfFold(folds[:1], own[None], no_calls) for name, own in scores.items()}


def _row(name: str, result: OutOfFold, task: Task) -> dict[str, Any]:
    row = {"folds": LATER, "method": name, "background": GENOME, **summarise(result, task)}
    truth = task.positive[task.compared]
    scores = result.scores[:, task.compared].mean(axis=0)
    for top in TOPS:
        row[f"confirmed_in_top_{top}"] = min(top, len(scores)) * precision_at_top(truth, scores, top)
    return row
