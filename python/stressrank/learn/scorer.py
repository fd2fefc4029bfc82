"""The fold models together: what is saved, and what gives each gene its score, its call and its reasons."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from stressrank.learn.default.fitted import Fitted
from stressrank.learn.evidence import NEW, Evidence, Genes
from stressrank.learn.leaks import Leaks
from stressrank.learn.reasons import Wording

CONTRIBUTION = "from_"
# The log odds before any of a gene's own evidence is counted.
PRIOR = CONTRIBUTION + "prior"
YES, NO, NO_CALL = "yes", "no", "no call"


@dataclass(frozen=True)
class Member:
    fitted: Fitted
    leaks: Leaks


@dataclass(frozen=True)
class Scorer:
    """A score's log odds are the mean of several members'.

    A gene that they were made from takes the one of each repeat that never saw it, and a new gene the first repeat's.
    """

    # Each layer's columns.
    needs: dict[str, list[str]]
    members: list[Member]
    # Repeats by genes: the place in `members` of the one that left the gene out.
    member_of: np.ndarray
    wording: Wording
    # As in summary.json and metrics.tsv.
    summary: dict[str, Any]
    metrics: list[dict[str, Any]]

    @property
    def threshold(self) -> float:
        return float(np.mean([member.fitted.threshold for member in self.members]))

    def lacking(self, evidence: Evidence) -> list[str]:
        """The layers and columns that it needs, and this evidence does not have."""
        lacking = [name for name in self.needs if name not in evidence.layers]
        wanted = (column for name, columns in self.needs.items() if name not in lacking for column in columns)
        filled = evidence.columns.columns[evidence.columns.count() > 0]
        lacking += [
            column
            for column in wanted
            if column not in (filled if column in self.wording.scales.columns else evidence.columns)
        ]
        terms = evidence.terms
        if self.wording.term_names and 2 * terms.named(self.wording.term_names).nnz < terms.matrix.nnz:
            lacking.append(f"terms of its own kind, such as {self.wording.term_names[0]}")
        return lacking

    def score(self, evidence: Evidence, cpus: int = 1) -> pd.DataFrame:
        evidence = evidence.only(self.needs)
        # Members run side by side, so each keeps to one core.
        with threadpool_limits(1) if cpus > 1 else nullcontext():
            explained, prior, can_call = self._mean_of_members(evidence, cpus)
        features = list(explained)
        parts = np.column_stack(list(explained.values()))
        scores = expit(prior + parts.sum(axis=1))

        layers = np.array([layer for layer, _ in features])
        absent = np.array([~layer.covered for layer in evidence.layers.values()]).T
        names = np.array(list(evidence.layers))
        return pd.DataFrame(
            {
                "score": scores,
                "predicted": np.where(can_call, np.where(scores >= self.threshold, YES, NO), NO_CALL),
                **{CONTRIBUTION + name: parts[:, layers == name].sum(axis=1).round(3) for name in self.needs},
                PRIOR: prior.round(3),
                **self.wording.describe(evidence, parts, features),
                "missing_evidence": [", ".join(names[row]) for row in absent],
            }
        )

    def _mean_of_members(
        self, evidence: Evidence, cpus: int
    ) -> tuple[dict[tuple[str, str], np.ndarray], np.ndarray, np.ndarray]:
        """Every gene's log odds from each feature and before any, and whether some member has grounds for a call."""
        is_new = evidence.positions == NEW
        own_members = self.member_of[:, evidence.positions]
        for_new_genes = np.unique(self.member_of[0])
        shares = np.where(is_new, 1 / len(for_new_genes), 1 / len(self.member_of))
        scoring = []
        for number, member in enumerate(self.members):
            takes = np.where(is_new, number in for_new_genes, (own_members == number).any(axis=0))
            if takes.any():
                scoring.append((member.fitted, Genes(member.leaks.removed_from(evidence), np.flatnonzero(takes))))

        parts: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.zeros(len(evidence)))
        prior = np.zeros(len(evidence))
        can_call = np.zeros(len(evidence), bool)
        with ThreadPoolExecutor(cpus) as pool:
            explained = (pool.map if cpus > 1 else map)(Fitted.explain, *zip(*scoring, strict=True))
            for (fitted, genes), one in zip(scoring, explained, strict=True):
                share = shares[genes.rows]
                for feature, part in zip(one.features, one.parts.T, strict=True):
                    parts[feature][genes.rows] += share * part
                prior[genes.rows] += share * one.constant
                can_call[genes.rows] |= fitted.can_call(genes)
        return parts, prior, can_call
