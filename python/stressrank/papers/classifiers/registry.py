"""The papers' classifiers, with scikit-learn's interface. Each uses one core: folds run side by side instead."""

from collections.abc import Callable

from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingClassifier, GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from xgboost import XGBClassifier

from stressrank.papers.classifiers.svm import RadialSvm
from stressrank.protocol.grids import Setting


def _forest(seed: int) -> BaseEstimator:
    from stressrank.papers.classifiers.forest import RandomForest

    return RandomForest(random_state=seed)


def _adaboost(seed: int) -> BaseEstimator:
    from stressrank.papers.classifiers.adaboost import AdaBoost

    return AdaBoost(random_state=seed)


def _network(architecture: str, seed: int) -> BaseEstimator:
    from stressrank.papers.classifiers.networks import Network

    return Network(architecture, random_state=seed)


CLASSIFIERS: dict[str, Callable[[int], BaseEstimator]] = {
    "forest": _forest,
    "xgboost": lambda seed: XGBClassifier(n_jobs=1, random_state=seed),
    "cnn": lambda seed: _network("cnn", seed),
    "mlp": lambda seed: _network("mlp", seed),
    "logistic": lambda _seed: LogisticRegression(max_iter=1000),
    "svm": lambda _seed: RadialSvm(),
    "neighbours": lambda _seed: KNeighborsClassifier(),
    "naive_bayes": lambda _seed: GaussianNB(),
    "bagging": lambda seed: BaggingClassifier(RadialSvm(), random_state=seed),
    "adaboost": _adaboost,
    "gradient_boosting": lambda seed: GradientBoostingClassifier(max_features="sqrt", random_state=seed),
}
# The others need the terms as a dense matrix.
TAKES_SPARSE = {"forest", "adaboost", "gradient_boosting", "logistic", "neighbours"}


def make_classifier(model: str, seed: int, setting: Setting) -> BaseEstimator:
    parameters = {"C" if key == "c" else key: value for key, value in setting.items()}
    if model == "logistic" and "C" in parameters:
        parameters["alpha"] = 1 / parameters.pop("C")
    return CLASSIFIERS[model](seed).set_params(**parameters)
