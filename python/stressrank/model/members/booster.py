"""Boosted trees, which tell stress genes of any kind from the rest of the genome."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xgboost

from stressrank.core.labels import UNLABELLED
from stressrank.model.features import Explained
from stressrank.model.members.member import InnerFold, Member, Scoring, Trained, Training

_ROUNDS = 50
_SETTINGS = {
    "objective": "binary:logistic",
    "eta": 0.15,
    "max_depth": 5,
    "colsample_bytree": 0.4,
    "max_bin": 32,
    "nthread": 1,
}
# Few stress genes cannot support deep trees, nor many.
_FEW_GENES = 300
_ROUNDS_FOR_FEW = 20
_SETTINGS_FOR_FEW = _SETTINGS | {"eta": 0.25, "max_depth": 3}
_MIN_UNLABELLED = 4
_MAX_UNLABELLED = 3000


@dataclass(frozen=True)
class Booster(Member):
    """The mean of one booster for each inner fold."""

    kind = "booster"

    # Bytes in XGBoost's own format.
    by_fold: list[np.ndarray]

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        is_stress_gene = training.classes != UNLABELLED
        if np.sum(~is_stress_gene) < _MIN_UNLABELLED:
            return []

        has_few = is_stress_gene.sum() < _FEW_GENES
        settings = _SETTINGS_FOR_FEW if has_few else _SETTINGS
        rounds = _ROUNDS_FOR_FEW if has_few else _ROUNDS
        by_fold = []
        for number, fold in enumerate(training.inner_folds):
            seen = training.thinned(number, ~is_stress_gene, _MAX_UNLABELLED)
            matrix = xgboost.DMatrix(fold.scoring.tree_table.values[seen], is_stress_gene[seen], nthread=1)
            booster = xgboost.train(settings | {"seed": fold.seed}, matrix, rounds)
            by_fold.append(np.frombuffer(booster.save_raw(), np.uint8))
        member = cls(by_fold)

        def predict(number: int, fold: InnerFold) -> np.ndarray:
            return _log_odds(member._boosters[number], fold.scoring.tree_table.values[fold.is_held_out])

        return [Trained(member, training.out_of_fold(predict))]

    def predict(self, scoring: Scoring) -> np.ndarray:
        return np.mean([_log_odds(booster, scoring.tree_table.values) for booster in self._boosters], axis=0)

    def explain(self, scoring: Scoring) -> Explained:
        table = scoring.tree_table
        matrix = xgboost.DMatrix(table.values, nthread=1)
        total = np.zeros((len(table.values), len(table.features) + 1))
        for booster in self._boosters:
            total += _contributions(booster, matrix)
        mean = total / len(self._boosters)
        return Explained(mean[:, :-1], float(mean[0, -1]), table.features)

    @cached_property
    def _boosters(self) -> list[xgboost.Booster]:
        boosters = [xgboost.Booster(model_file=bytearray(saved)) for saved in self.by_fold]
        for booster in boosters:
            booster.set_param({"nthread": 1})
        return boosters


def _log_odds(booster: xgboost.Booster, table: np.ndarray) -> np.ndarray:
    return booster.inplace_predict(table, predict_type="margin").astype(float)


def _contributions(booster: xgboost.Booster, matrix: xgboost.DMatrix) -> np.ndarray:
    """Genes by columns, in log odds. A last column holds the constant."""
    return booster.predict(matrix, pred_contribs=True, approx_contribs=True).astype(float)
