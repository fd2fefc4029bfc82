"""Rankings that need no model. A model is worth having only if it beats them."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from stressrank.io.labels import POSITIVE
from stressrank.learn.default.votes import HOMOLOGUES, Votes
from stressrank.learn.evidence import Evidence, Genes
from stressrank.learn.metrics import best_threshold


class RankBy(ClassifierMixin, BaseEstimator):
    """Ranks by one number per gene, with missing ones last. Only its threshold is learnt."""

    def __init__(self, values: pd.Series) -> None:
        self.values = values

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        self.percentiles_ = self.values.rank(pct=True).fillna(0).to_numpy()
        self.threshold_ = best_threshold(classes == POSITIVE, self.percentiles_[genes.rows])
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        return np.column_stack([1 - self.percentiles_[genes.rows], self.percentiles_[genes.rows]])


class NearestHomologue(ClassifierMixin, BaseEstimator):
    """How much closer the nearest known gene is than the nearest gene of another stress."""

    threshold_ = 0.5001

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        self.votes_ = Votes.of(genes, classes)
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        _, known, other = self.votes_.count(genes, genes.evidence.terms.matrix)[HOMOLOGUES].T
        lead = known - other
        return np.column_stack([1 - lead, 1 + lead]) / 2


def baselines(evidence: Evidence) -> dict[str, Callable[[int], BaseEstimator]]:
    """Those that the evidence allows."""

    def columns(layer: str) -> pd.DataFrame:
        return evidence.layers[layer].columns if layer in evidence.layers else pd.DataFrame()

    candidates = {
        "absolute fold change": columns("expression").filter(regex="^log2_fold_change_").abs(),
        "degree": columns("interactions").iloc[:, :1],
        "amount of annotation": columns("terms").iloc[:, :1],
    }
    found = {name: _rank_by(values.max(axis=1)) for name, values in candidates.items() if not values.empty}
    return (
        found if evidence.links("proteins") is None else found | {"nearest homologue": lambda _seed: NearestHomologue()}
    )


def _rank_by(values: pd.Series) -> Callable[[int], BaseEstimator]:
    return lambda _seed: RankBy(values)
