"""How much to trust each member: a logistic regression on their predictions for genes that they did not see."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

_SHRINKAGE = 20.0
_LEAST_SLOPE = 0.01
_PULL_TO_ZERO_BESIDE_LOG_ODDS = 10.0


def shrinkage_for(groups_of_known: np.ndarray) -> float:
    """A family of known genes is one lesson on which member to trust, however many genes it has."""
    sizes = np.unique(groups_of_known, return_counts=True)[1]
    typical_size = np.average(sizes, weights=sizes)
    return _SHRINKAGE * float(typical_size)


def calibrate(
    predictions: np.ndarray, positive: np.ndarray, weights: np.ndarray, shrinkage: float, are_log_odds: np.ndarray
) -> tuple[np.ndarray, float]:
    """The slopes and the intercept, from `predictions` as genes by members.

    No member may count backwards. `shrinkage` draws the slopes together, so that few labels leave them near equal.
    A member that already gives log odds is drawn towards a slope of 1 instead, and beside it the others must earn
    their weight.
    """
    centre = np.average(predictions, axis=0, weights=weights)
    spread = np.sqrt(np.average((predictions - centre) ** 2, axis=0, weights=weights)) + 1e-9
    scaled = (predictions - centre) / spread
    sign = np.where(positive, 1, -1)
    pull_to_zero = np.where(are_log_odds.any() & ~are_log_odds, _PULL_TO_ZERO_BESIDE_LOG_ODDS, 1)
    pull_to_expected = np.where(are_log_odds, _SHRINKAGE, shrinkage)

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        intercept = point[0]
        slopes = point[1:]
        margins = sign * (intercept + scaled @ slopes)
        from_expected = slopes - np.where(are_log_odds, spread, slopes[~are_log_odds].mean())
        misfit = -weights @ log_expit(margins)
        loss = misfit + pull_to_expected * from_expected @ from_expected + pull_to_zero * slopes @ slopes / 2

        by_gene = -weights * sign * expit(-margins)
        by_slope = scaled.T @ by_gene + 2 * pull_to_expected * from_expected + pull_to_zero * slopes
        return loss, np.append(by_gene.sum(), by_slope)

    members = predictions.shape[1]
    bounds = [(None, None), *[(_LEAST_SLOPE, None)] * members]
    start = np.full(1 + members, 0.1)
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds).x

    # Back on the members' own scales.
    slopes = best[1:] / spread
    intercept = best[0] - best[1:] @ (centre / spread)
    return slopes, float(intercept)
