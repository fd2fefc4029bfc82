"""How much to trust each member: a logistic regression on their predictions for genes that they did not see."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from stressrank.core.labels import OTHER_STRESS, POSITIVE, UNLABELLED

_SHRINKAGE = 20.0
_LEAST_SLOPE = 0.01
_PULL_TO_LOG_ODDS = 3.0
_PULL_TO_ZERO_BESIDE_LOG_ODDS = 2.0
# All the other stresses' genes together count as at most so many known genes, and each as at most a half.
_BORROWED_GENES = 100
_MOST_FOR_OTHER_STRESS = 0.5
_LEAST_STRETCH = 0.5
_PULL_TO_NO_STRETCH = 2.0


def shrinkage_for(groups_of_known: np.ndarray) -> float:
    """A family of known genes is one lesson on which member to trust, however many genes it has."""
    sizes = np.unique(groups_of_known, return_counts=True)[1]
    typical_size = np.average(sizes, weights=sizes)
    return _SHRINKAGE * float(typical_size)


def calibrate(
    predictions: np.ndarray, classes: np.ndarray, weights: np.ndarray, shrinkage: float, are_log_odds: np.ndarray
) -> tuple[np.ndarray, float]:
    """The slopes and the intercept, from `predictions` as genes by members.

    No member may count backwards. `shrinkage` draws the slopes together, so that few labels leave them near equal.
    A member that already gives log odds is drawn towards a slope of 1 instead, and beside it the others must earn
    their weight.
    """
    centre = np.average(predictions, axis=0, weights=weights)
    spread = np.sqrt(np.average((predictions - centre) ** 2, axis=0, weights=weights)) + 1e-9
    scaled = (predictions - centre) / spread
    targets = _targets(classes)
    pull_to_zero = np.where(are_log_odds.any() & ~are_log_odds, _PULL_TO_ZERO_BESIDE_LOG_ODDS, 1)
    pull_to_expected = np.where(are_log_odds, _PULL_TO_LOG_ODDS, shrinkage)

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        intercept = point[0]
        slopes = point[1:]
        log_odds = intercept + scaled @ slopes
        from_expected = slopes - np.where(are_log_odds, spread, slopes[~are_log_odds].mean())
        misfit = _misfit(log_odds, targets, weights)
        loss = misfit + pull_to_expected * from_expected @ from_expected + pull_to_zero * slopes @ slopes / 2

        by_gene = weights * (expit(log_odds) - targets)
        by_slope = scaled.T @ by_gene + 2 * pull_to_expected * from_expected + pull_to_zero * slopes
        return loss, np.append(by_gene.sum(), by_slope)

    members = predictions.shape[1]
    bounds = [(None, None), *[(_LEAST_SLOPE, None)] * members]
    start = np.full(1 + members, 0.1)
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds).x

    is_borrowing = (targets != (classes == POSITIVE)).any()
    if is_borrowing:
        best = _for_own_genes(best, scaled, classes == POSITIVE, weights)

    # Back on the members' own scales.
    slopes = best[1:] / spread
    intercept = best[0] - best[1:] @ (centre / spread)
    return slopes, float(intercept)


def _targets(classes: np.ndarray) -> np.ndarray:
    """Against a genome, genes known for other stresses count as partly known.

    A few dozen genes cannot show which members to trust, and what finds one stress's genes mostly finds another's.
    """
    targets = (classes == POSITIVE).astype(float)
    is_other = classes == OTHER_STRESS
    if UNLABELLED in classes and is_other.any():
        targets[is_other] = min(_BORROWED_GENES / is_other.sum(), _MOST_FOR_OTHER_STRESS)
    return targets


def _for_own_genes(point: np.ndarray, scaled: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Shifts the intercept and stretches all slopes alike, so that a score is the chance of this stress alone."""
    sums = scaled @ point[1:]

    def loss(intercept_and_stretch: np.ndarray) -> float:
        intercept, stretch = intercept_and_stretch
        return _misfit(intercept + stretch * sums, positive, weights) + _PULL_TO_NO_STRETCH * (stretch - 1) ** 2

    intercept, stretch = minimize(loss, [point[0], 1], bounds=[(None, None), (_LEAST_STRETCH, None)]).x
    return np.append(intercept, stretch * point[1:])


def _misfit(log_odds: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> float:
    return -weights @ (log_expit(-log_odds) + targets * log_odds)
