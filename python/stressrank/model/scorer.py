"""The fold models together. This is what is saved, and what gives each gene its score, its call and its reasons."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from stressrank.core.blocks import NO_ROW
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.stored import Stored
from stressrank.model.blend import Blend
from stressrank.model.features import Explained, SumOfParts
from stressrank.model.left_out import LeftOut
from stressrank.model.reasons import Reasons

CONTRIBUTION = "from_"
# The log odds before any of a gene's own evidence is counted.
PRIOR = CONTRIBUTION + "prior"
YES = "yes"
NO = "no"
NO_CALL = "no call"
_GENES_PER_BATCH = 8192


@dataclass(frozen=True)
class FoldModel(Stored):
    kind = "fold model"

    blend: Blend
    left_out: LeftOut


@dataclass(frozen=True)
class _Mean:
    """The mean over each gene's fold models."""

    summed: SumOfParts
    prior: np.ndarray
    # Whether any of them has grounds for a yes or no.
    can_call: np.ndarray


@dataclass(frozen=True)
class Scorer(Stored):
    """A score's log odds are the mean of several fold models'.

    A gene that they were made from takes each repeat's model that never saw it. A new gene takes all the models of
    the first repeat.
    """

    kind = "scorer"

    # The layers that it learnt from, each with its columns.
    needs: dict[str, list[str]]
    fold_models: list[FoldModel]
    # Repeats by genes: the place in `fold_models` of the one that left the gene out.
    model_of_gene: np.ndarray
    reasons: Reasons
    # As in summary.json and metrics.tsv.
    summary: dict[str, Any]
    metrics: list[dict[str, Any]]

    @property
    def threshold(self) -> float | None:
        thresholds = [model.blend.threshold for model in self.fold_models if model.blend.threshold is not None]
        return float(np.mean(thresholds)) if thresholds else None

    def lacking(self, evidence: Evidence) -> list[str]:
        """What it needs, and this evidence does not have."""
        lacking = [layer for layer in self.needs if layer not in evidence.layers]
        for layer, columns in self.needs.items():
            if layer in evidence.layers:
                lacking += [column for column in columns if not self._has_column(evidence, column)]
        for layer, names in self.reasons.set_names.items():
            sets = evidence.sets(layer)
            mostly_unknown = 2 * sets.named(names).nnz < sets.members.nnz
            if names and mostly_unknown:
                lacking.append(f"terms of its own kind, such as {names[0]}")
        return lacking

    def score(self, evidence: Evidence, cpus: int = 1) -> pd.DataFrame:
        """A row for each gene, with the columns of ranking.tsv that do not depend on other genes."""
        evidence = evidence.only(self.needs)
        # Fold models run side by side, so each keeps to one core.
        with threadpool_limits(1) if cpus > 1 else nullcontext():
            mean = self._mean_of_fold_models(evidence, cpus)
        parts = mean.summed.parts
        features = mean.summed.features
        scores = expit(mean.prior + parts.sum(axis=1))
        calls = np.where(scores >= (self.threshold or 0), YES, NO)

        table: dict[str, Any] = {"score": scores, "predicted": np.where(mean.can_call, calls, NO_CALL)}
        layer_of_feature = np.array([feature.layer for feature in features])
        for layer in self.needs:
            table[CONTRIBUTION + layer] = parts[:, layer_of_feature == layer].sum(axis=1).round(3)
        table[PRIOR] = mean.prior.round(3)
        table |= self.reasons.describe(evidence, parts, features)
        table["missing_evidence"] = _missing_layers(evidence)
        return pd.DataFrame(table)

    def _has_column(self, evidence: Evidence, column: str) -> bool:
        """An empty column will do only if the model's own said nothing either."""
        if column not in evidence.columns:
            return False
        return column not in self.reasons.scales.columns or evidence.columns[column].count() > 0

    def _mean_of_fold_models(self, evidence: Evidence, cpus: int) -> _Mean:
        is_new = evidence.positions == NO_ROW
        own_models = self.model_of_gene[:, evidence.positions]
        first_repeat = np.unique(self.model_of_gene[0])
        weights = np.where(is_new, 1 / len(first_repeat), 1 / len(self.model_of_gene))

        jobs = []
        for number, model in enumerate(self.fold_models):
            takes_it = np.where(is_new, number in first_repeat, (own_models == number).any(axis=0))
            if takes_it.any():
                its_genes = Genes(model.left_out.removed_from(evidence), np.flatnonzero(takes_it))
                jobs += [(model.blend, batch) for batch in its_genes.batches(_GENES_PER_BATCH)]

        def explain(job: tuple[Blend, Genes]) -> Explained:
            blend, genes = job
            return blend.explain(genes)

        mean = _Mean(SumOfParts(len(evidence)), np.zeros(len(evidence)), np.zeros(len(evidence), bool))
        with ThreadPoolExecutor(cpus) as pool:
            explanations = pool.map(explain, jobs) if cpus > 1 else map(explain, jobs)
            for (blend, genes), explained in zip(jobs, explanations, strict=True):
                mean.summed.add(explained, weights[genes.rows], genes.rows)
                mean.prior[genes.rows] += weights[genes.rows] * explained.constant
                mean.can_call[genes.rows] |= blend.can_call(genes)
        return mean


def _missing_layers(evidence: Evidence) -> list[str]:
    """For each gene, the layers that know nothing about it."""
    names = np.array(list(evidence.layers))
    is_missing = np.column_stack([~layer.covered for layer in evidence.layers.values()])
    return [", ".join(names[row]) for row in is_missing]
