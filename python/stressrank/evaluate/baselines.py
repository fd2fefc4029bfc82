"""Rankings that need no model. A model is worth having only if it beats them."""

from collections.abc import Collection
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from stressrank.core.blocks import Baseline, Hits, Prior
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.labels import POSITIVE
from stressrank.core.metrics import best_threshold
from stressrank.evaluate.cross_validation import ModelMaker
from stressrank.model.homologues import Homologues
from stressrank.model.votes import Votes


class RankBy(ClassifierMixin, BaseEstimator):
    """Ranks by one number per gene, from 0 to 1. Only its threshold is learnt."""

    def __init__(self, percentiles: np.ndarray) -> None:
        self.percentiles = percentiles

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        self.threshold_ = best_threshold(classes == POSITIVE, self.percentiles[genes.rows])
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        scores = self.percentiles[genes.rows]
        return np.column_stack([1 - scores, scores])


class NearestHomologue(ClassifierMixin, BaseEstimator):
    """How much closer the nearest known gene is than the nearest gene of another stress."""

    # Just above the score of a gene with no hit.
    threshold_ = 0.5001

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        self.votes_ = Votes.of(genes, classes)
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        by_layer = [Homologues(hits, self.votes_).closest(genes) for hits in genes.evidence.blocks(Hits).values()]
        of_this_stress, of_another = np.max(by_layer, axis=0)
        lead = of_this_stress - of_another
        return np.column_stack([1 - lead, 1 + lead]) / 2


def baselines(evidence: Evidence, stress: str, taken: Collection[str]) -> dict[str, ModelMaker]:
    """Those that the evidence allows, by name."""
    makers = {name: _rank_by(values) for name, values in fixed_rankings(evidence, stress, taken).items()}
    if evidence.blocks(Hits):
        makers["nearest homologue"] = lambda _seed: NearestHomologue()
    return makers


def fixed_rankings(evidence: Evidence, stress: str, taken: Collection[str]) -> dict[str, np.ndarray]:
    """The baselines that need no label, as percentiles. A name that is taken gets its layer's in front."""
    rankings = {}
    for layer, block in evidence.blocks(Baseline).items():
        name = f"{layer} {block.name}" if block.name in rankings or block.name in taken else block.name
        rankings[name] = block.values
    for prior in evidence.blocks(Prior).values():
        rankings["orthologue of a known gene"] = (prior.known_shares[prior.nearest_stress(stress)] > 0).to_numpy(float)
    return {name: _percentiles(values) for name, values in rankings.items()}


def _percentiles(values: np.ndarray) -> np.ndarray:
    """Missing values come last."""
    return pd.Series(values).rank(pct=True).fillna(0).to_numpy()


def _rank_by(values: np.ndarray) -> ModelMaker:
    return lambda _seed: RankBy(values)
