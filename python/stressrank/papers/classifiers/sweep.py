"""One classifier at many settings, from as few fits as possible."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from stressrank.papers.classifiers.registry import TAKES_SPARSE, make_classifier
from stressrank.protocol.grids import Setting, shared_fits

type Matrix = np.ndarray | sparse.csr_matrix
_WEIGH_CLASSES_THEMSELVES = {"svm", "bagging"}


@dataclass(frozen=True)
class Sweep:
    model: str
    settings: list[Setting]
    fits: list[tuple[BaseEstimator, list[int]]]
    # Stands in for class weights where the classifier takes none.
    odds: float

    @classmethod
    def fit(
        cls, model: str, settings: list[Setting], matrix: Matrix, positive: np.ndarray, seed: int, weigh: bool
    ) -> Sweep:
        fits = []
        odds = 1.0
        for setting, places in shared_fits(model, settings):
            classifier = make_classifier(model, seed, setting)
            options = {}
            if model == "neighbours":
                classifier.n_neighbors = min(classifier.n_neighbors, len(positive))
            if weigh and model not in _WEIGH_CLASSES_THEMSELVES:
                if has_fit_parameter(classifier, "sample_weight"):
                    options["sample_weight"] = compute_sample_weight("balanced", positive)
                else:
                    odds = 1 / positive.mean() - 1
            fits.append((classifier.fit(_in_form(model, matrix), positive.astype(int), **options), places))
        return cls(model, settings, fits, odds)

    def scores(self, matrix: Matrix) -> np.ndarray:
        """Settings by genes."""
        matrix = _in_form(self.model, matrix)
        scores = np.empty((len(self.settings), matrix.shape[0]))
        for fitted, places in self.fits:
            if len(places) == 1:
                scores[places] = fitted.predict_proba(matrix)[:, 1]
            else:
                scores[places] = _staged(self.model, fitted, matrix, [self.settings[place] for place in places])
        return scores * self.odds / (scores * self.odds + 1 - scores)


def _in_form(model: str, matrix: Matrix) -> Matrix:
    if isinstance(matrix, np.ndarray) or model in TAKES_SPARSE:
        return matrix
    # XGBoost takes a sparse matrix too, and reads its zeros as missing, which here is the same thing.
    return matrix if model == "xgboost" else matrix.toarray()


def _staged(model: str, fitted: BaseEstimator, matrix: Matrix, settings: list[Setting]) -> list[np.ndarray]:
    if model in ("forest", "adaboost"):
        return fitted.smaller(matrix, settings)
    if model == "xgboost":
        booster = fitted.get_booster()
        return [booster.inplace_predict(matrix, iteration_range=(0, s["n_estimators"])) for s in settings]
    if hasattr(fitted, "scores_after"):
        return [fitted.scores_after(matrix, setting["epochs"]) for setting in settings]
    if model == "bagging":
        members = zip(fitted.estimators_, fitted.estimators_features_, strict=True)
        sums = np.cumsum([one.predict_proba(matrix[:, columns]) @ one.classes_ for one, columns in members], axis=0)
        return [sums[setting["n_estimators"] - 1] / setting["n_estimators"] for setting in settings]
    if not hasattr(fitted, "staged_predict_proba"):
        return [fitted.predict_proba(matrix)[:, 1]] * len(settings)
    stages = [stage[:, 1] for stage in fitted.staged_predict_proba(matrix)]
    return [stages[setting["n_estimators"] - 1] for setting in settings]
