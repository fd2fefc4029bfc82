"""The ranking of a stress with too few known genes to test a model on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stressrank.core.background import GENOME
from stressrank.core.blocks import Prior
from stressrank.core.evidence import Genes
from stressrank.core.metrics import METRICS
from stressrank.evaluate.assessment import Effort
from stressrank.evaluate.ranking import Ranked, ranking_table
from stressrank.evaluate.task import Task
from stressrank.evaluate.verdict import untested
from stressrank.model.borrowed import borrowed_blend
from stressrank.model.left_out import LeftOut
from stressrank.model.reasons import Reasons
from stressrank.model.scorer import FoldModel, Scorer

BORROWED = "borrowed"


def rank_by_references(task: Task, gene_ids: pd.Index, effort: Effort) -> Ranked:
    effort.progress("ranking by the references")
    scorer = _scorer(task, gene_ids)
    scored = scorer.score(task.evidence, effort.cpus)
    ranking = ranking_table(scored, scored["score"].to_numpy()[None], task, gene_ids, effort.seed)

    from_sequences = task.evidence.of_bare_proteins
    sequence_scorer = None
    if from_sequences and from_sequences.blocks(Prior):
        sequence_scorer = _scorer(replace(task, evidence=from_sequences), gene_ids)
    return Ranked(
        # With no folds to deal anew, nothing shows how steady a rank is.
        ranking=ranking.drop(columns=["predicted", "best_rank", "worst_rank"]),
        metrics=pd.DataFrame(columns=["folds", "method", "background", *METRICS]),
        summary=dict(scorer.summary),
        default_ranking=ranking,
        scorer=scorer,
        sequence_scorer=sequence_scorer,
    )


def _scorer(task: Task, gene_ids: pd.Index) -> Scorer:
    genes = Genes(task.evidence, np.arange(len(gene_ids)), stress=task.stress)
    figures = [figure for prior in task.evidence.blocks(Prior).values() for figure in prior.measured]
    summary = {
        "model": "references",
        "background": GENOME,
        "compared": len(gene_ids),
        "positives": int(task.positive.sum()),
        **untested(),
        "tested_on": BORROWED,
        BORROWED: [figure for figure in figures if figure["stress"] == task.stress],
        "notes": [],
    }
    return Scorer(
        needs={name: layer.columns.columns.tolist() for name, layer in task.evidence.layers.items()},
        fold_models=[FoldModel(borrowed_blend(genes, task.classes), LeftOut())],
        model_of_gene=np.zeros((1, len(gene_ids)), np.int32),
        reasons=Reasons.of(genes, task.classes, gene_ids),
        summary=summary,
        metrics=[],
    )
