"""One stress's ranking, and the figures that say how far to trust it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from stressrank.core.background import LABELLED, choose_background
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.folds import CHECKING_REPEATS
from stressrank.core.labels import UNLABELLED
from stressrank.errors import InputError
from stressrank.evaluate.assessment import DEFAULT_METHOD, Assessment, Effort, Method, assess
from stressrank.evaluate.later import LaterTest
from stressrank.evaluate.task import Task
from stressrank.model.left_out import LeftOut
from stressrank.model.reasons import Reasons
from stressrank.model.scorer import FoldModel, Scorer

SEQUENCE_ONLY = "sequence only"


@dataclass(frozen=True)
class Ranked:
    """The first three are the chosen method's. The rest is the default model's, for saving."""

    ranking: pd.DataFrame
    metrics: pd.DataFrame
    summary: dict[str, Any]
    # With each gene's call.
    default_ranking: pd.DataFrame
    scorer: Scorer
    # For bare proteins, where the full model needs more than those.
    sequence_scorer: Scorer | None

    def with_later(self, later: LaterTest) -> Ranked:
        metrics = pd.concat([self.metrics, pd.DataFrame(later.rows)], ignore_index=True)
        return replace(self, metrics=metrics, summary=self.summary | later.summary)


def rank_genes(task: Task, folds: pd.DataFrame, effort: Effort, method: Method = DEFAULT_METHOD) -> Ranked:
    """`folds` is the table of `make_folds`, indexed by gene ID. The default model runs whatever the method."""
    gene_ids = folds.index
    default_effort = effort
    if method is not DEFAULT_METHOD:
        default_effort = replace(effort, repeats=min(effort.repeats, CHECKING_REPEATS))
    default = assess(DEFAULT_METHOD, task, folds, default_effort)
    scorer = _scorer(default, task, gene_ids)
    scored = scorer.score(task.evidence, effort.cpus)
    default_ranking = ranking_table(scored, default.result.scores, task, gene_ids, effort.seed)

    if method is DEFAULT_METHOD:
        chosen = default
        rows = list(default.rows)
        ranking = default_ranking
    else:
        chosen = assess(method, task, folds, effort)
        rows = chosen.rows + _own_rows(default.rows)
        scored.insert(1, "default_score", scored["score"])
        scored["score"] = chosen.result.scores.mean(axis=0)
        ranking = ranking_table(scored, chosen.result.scores, task, gene_ids, effort.seed)

    notes = list(chosen.summary["notes"])
    sequence_scorer = None
    if task.evidence.of_bare_proteins:
        try:
            sequence_scorer = _sequence_scorer(task, task.evidence.of_bare_proteins, folds, effort)
            rows += [row | {"method": SEQUENCE_ONLY} for row in _own_rows(sequence_scorer.metrics)]
        except InputError:
            notes.append("Too few known genes have a protein to make a model for bare sequences.")

    return Ranked(
        ranking=ranking.drop(columns="predicted"),
        metrics=pd.DataFrame(rows).sort_values("folds", ascending=False, kind="stable"),
        summary=chosen.summary | {"notes": notes},
        default_ranking=default_ranking,
        scorer=scorer,
        sequence_scorer=sequence_scorer,
    )


def in_rank_order(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Ties are broken at random, since a file's own order may follow the labels."""
    tie_break = np.random.default_rng(seed).random(len(table))
    table = table.iloc[np.lexsort((tie_break, -table["score"]))]
    table.insert(1, "rank", np.arange(1, len(table) + 1))
    return table


def _own_rows(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The default model's, without those of its baselines."""
    return [row for row in rows if row["method"] == DEFAULT_METHOD.name]


def _sequence_scorer(task: Task, evidence: Evidence, folds: pd.DataFrame, effort: Effort) -> Scorer:
    background = LABELLED if task.background == LABELLED else None
    usable = evidence.covered & (task.compared | (task.classes == UNLABELLED))
    _, compared = choose_background(background, task.classes, usable, task.stress)
    from_sequences = replace(task, evidence=evidence, compared=compared)
    assessment = assess(DEFAULT_METHOD, from_sequences, folds, replace(effort, repeats=1))
    return _scorer(assessment, from_sequences, folds.index)


def _scorer(default: Assessment, task: Task, gene_ids: pd.Index) -> Scorer:
    result = default.result
    fold_models: list[FoldModel] = []
    model_of_gene = np.empty(result.folds.shape, np.int32)
    for repeat, fold in sorted(result.kept):
        model_of_gene[repeat, result.folds[repeat] == fold] = len(fold_models)
        fold_models.append(result.kept[repeat, fold])

    safe_evidence = LeftOut.by_any(result.left_out).removed_from(task.evidence)
    compared = Genes(safe_evidence, np.flatnonzero(task.compared), stress=task.stress)
    return Scorer(
        needs={name: layer.columns.columns.tolist() for name, layer in task.evidence.layers.items()},
        fold_models=fold_models,
        model_of_gene=model_of_gene,
        reasons=Reasons.of(compared, task.classes[task.compared], gene_ids),
        summary=default.summary,
        metrics=default.rows,
    )


def ranking_table(
    scored: pd.DataFrame, by_repeat: np.ndarray, task: Task, gene_ids: pd.Index, seed: int
) -> pd.DataFrame:
    """A gene's best and worst rank are over the repeats and their mean."""
    all_scores = np.vstack([by_repeat, scored["score"]])
    ranks = rankdata(-all_scores, method="min", axis=1).astype(int)
    table = pd.DataFrame(
        {
            "gene_id": gene_ids,
            "score": scored["score"],
            "known": task.positive.astype(int),
            "predicted": scored["predicted"],
            "best_rank": ranks.min(axis=0),
            "worst_rank": ranks.max(axis=0),
        }
    )
    return in_rank_order(table.join(scored.drop(columns=["score", "predicted"])), seed)
