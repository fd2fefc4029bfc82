"""The model registry.

A model is a scikit-learn estimator. It is fitted on `Genes` and their classes, gives `predict_proba`,
and has a `threshold_` from which a score means yes. It uses one core: folds run side by side instead.
"""

from collections.abc import Callable

from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

from stressrank.learn.default.model import DefaultModel
from stressrank.learn.tabular import TabularModel


def _forest(seed: int) -> BaseEstimator:
    return TabularModel(RandomForestClassifier(150, min_samples_leaf=2, max_features=0.05, random_state=seed), seed)


def _xgboost(seed: int) -> BaseEstimator:
    trees = XGBClassifier(
        n_estimators=300, learning_rate=0.05, subsample=0.8, colsample_bytree=0.5, n_jobs=1, random_state=seed
    )
    return TabularModel(trees, seed)


MODELS: dict[str, Callable[[int], BaseEstimator]] = {"default": DefaultModel, "forest": _forest, "xgboost": _xgboost}
