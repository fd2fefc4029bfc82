"""One repeat's fold models together: what is saved, and what gives each gene its reasons."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from stressrank.learn.default.fitted import Explained, Fitted
from stressrank.learn.evidence import NEW, Evidence, Genes
from stressrank.learn.leaks import Leaks
from stressrank.learn.reasons import Wording

CONTRIBUTION = "from_"


@dataclass(frozen=True)
class Member:
    fitted: Fitted
    leaks: Leaks


@dataclass(frozen=True)
class Scorer:
    """A gene that the members were made from is scored by the one that never saw it, and a new gene by all."""

    # Each layer's columns.
    needs: dict[str, list[str]]
    members: list[Member]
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
        is_new = evidence.positions == NEW
        shares = np.where(is_new, 1 / len(self.members), 1)

        def explain(number: int) -> tuple[np.ndarray, Explained] | None:
            member, rows = self.members[number], np.flatnonzero(is_new | (self.member_of[evidence.positions] == number))
            return (
                (rows, member.fitted.explain(Genes(member.leaks.removed_from(evidence), rows))) if len(rows) else None
            )

        with ThreadPoolExecutor(cpus) as pool:
            explained = list(filter(None, (pool.map if cpus > 1 else map)(explain, range(len(self.members)))))
        features = list(dict.fromkeys(feature for _, one in explained for feature in one.features))
        parts, constants = np.zeros((len(evidence), len(features))), np.zeros(len(evidence))
        for rows, one in explained:
            parts[np.ix_(rows, np.array([*map(features.index, one.features)]))] += shares[rows, None] * one.parts
            constants[rows] += shares[rows] * one.constant

        layers = np.array([layer for layer, _ in features])
        absent = np.array([~layer.covered for layer in evidence.layers.values()]).T
        names = np.array(list(evidence.layers))
        return pd.DataFrame(
            {
                "score": expit(constants + parts.sum(axis=1)),
                **{CONTRIBUTION + name: parts[:, layers == name].sum(axis=1).round(3) for name in self.needs},
                **self.wording.describe(evidence, parts, features),
                "missing_evidence": [", ".join(names[row]) for row in absent],
            }
        )
