"""Negative binomial regression for many genes at once (Love et al. 2014). Arrays are genes by samples."""

import numpy as np
from scipy.special import digamma, gammaln

RIDGE = 1e-6 / np.log(2) ** 2
_MAX_COEFFICIENT = 30
_MAX_ITERATIONS = 100
# Below this, rounding in the digamma function outweighs the likelihood's slope.
_RESOLVABLE_DISPERSION = 3e-7


def information(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """X'WX for each gene."""
    samples, terms = design.shape
    products = (design[:, :, None] * design[:, None, :]).reshape(samples, -1)
    return (weights @ products).reshape(-1, terms, terms)


def leverages(design: np.ndarray, weights: np.ndarray, ridge: float = 0.0) -> np.ndarray:
    """The diagonal of each gene's hat matrix."""
    inverse = np.linalg.inv(information(design, weights) + ridge * np.eye(design.shape[1]))
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    return weights * (inverse.reshape(-1, products.shape[1]) @ products.T)


def fit_coefficients(
    counts: np.ndarray,
    dispersions: np.ndarray,
    design: np.ndarray,
    size_factors: np.ndarray,
    min_mean: float,
    tolerance: float,
    start: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Iteratively reweighted least squares, with dispersions by gene or by gene and sample.

    Gives the coefficients and which genes converged.
    """
    ridge = RIDGE * np.eye(design.shape[1])
    size = 1 / dispersions.reshape(len(counts), -1)
    constant = (gammaln(counts + size) - gammaln(counts + 1) - gammaln(size) + size * np.log(size)).sum(axis=1)
    coefficients = np.log(counts / size_factors + 0.1) @ np.linalg.pinv(design).T if start is None else start.copy()
    converged = np.zeros(len(counts), bool)

    active = np.arange(len(counts))
    mean = np.maximum(size_factors * np.exp(coefficients @ design.T), min_mean)
    deviance = np.full(len(counts), np.inf)
    for _ in range(_MAX_ITERATIONS):
        y = counts[active]
        r = size[active]
        weights = mean * r / (mean + r)
        response = np.log(mean / size_factors) + y / mean - 1
        step = np.linalg.solve(information(design, weights) + ridge, ((weights * response) @ design)[..., None])
        coefficients[active] = step[..., 0]
        diverged = ~(np.abs(step[..., 0]) <= _MAX_COEFFICIENT).all(axis=1)
        mean = np.maximum(size_factors * np.exp(np.minimum(step[..., 0] @ design.T, 100)), min_mean)
        updated = -2 * (constant[active] + (y * np.log(mean) - (y + r) * np.log(mean + r)).sum(axis=1))
        settled = np.abs(updated - deviance) < tolerance * (np.abs(updated) + 0.1)
        converged[active[settled & ~diverged]] = True
        going = ~(settled | diverged)
        active = active[going]
        mean = mean[going]
        deviance = updated[going]
        if not active.size:
            break
    return coefficients, converged


def fit_dispersions(
    counts: np.ndarray,
    means: np.ndarray,
    start: np.ndarray,
    design: np.ndarray,
    bounds: tuple[float, float],
    prior_variance: float | None,
) -> np.ndarray:
    """The nearest maximum of the Cox-Reid likelihood, with a log-normal prior around `start` if given."""
    origin = np.log(start)
    low = np.log(max(bounds[0], _RESOLVABLE_DISPERSION))
    high = np.log(bounds[1])

    def slope(genes: np.ndarray, log_dispersion: np.ndarray) -> np.ndarray:
        y = counts[genes]
        mean = means[genes]
        size = np.exp(-log_dispersion)[:, None]
        share = mean / (mean + size)
        terms = digamma(size) - digamma(y + size) + np.log1p(mean / size) + (y - mean) / (mean + size)
        value = size[:, 0] * terms.sum(axis=1) + 0.5 * (leverages(design, share * size) * share).sum(axis=1)
        return value if prior_variance is None else value - (log_dispersion - origin[genes]) / prior_variance

    # Like DESeq2, leave a gene whose first estimate is at the floor: the likelihood is flat there.
    estimate = origin.copy()
    genes = np.flatnonzero(origin > low)
    here = origin[genes]
    here_slope = slope(genes, here)
    there = np.clip(here + 0.3 * np.sign(here_slope), low, high)
    for _ in range(_MAX_ITERATIONS):
        if not genes.size:
            break
        there_slope = slope(genes, there)
        bracketed = here_slope * there_slope <= 0
        with np.errstate(divide="ignore", invalid="ignore"):
            secant = there - there_slope * (there - here) / (there_slope - here_slope)
        uphill = np.sign(there_slope)
        stride = 2 * np.abs(there - here)
        towards_root = (secant - there) * uphill > 0
        ahead = there + uphill * np.where(towards_root, np.minimum(1.2 * np.abs(secant - there), stride), stride)
        following = np.clip(np.where(bracketed & np.isfinite(secant), secant, ahead), low, high)
        estimate[genes] = following
        going = np.abs(following - there) > 1e-4
        genes = genes[going]
        here = there[going]
        here_slope = there_slope[going]
        there = following[going]
    return np.where(estimate > low, np.exp(estimate), bounds[0])


def adjusted_likelihoods(counts: np.ndarray, means: np.ndarray, dispersion: float, design: np.ndarray) -> np.ndarray:
    """Each gene's Cox-Reid log likelihood, less the terms that depend on the counts alone."""
    size = 1 / dispersion
    terms = (
        gammaln(counts + size) - gammaln(size) + counts * np.log(means / (means + size)) - size * np.log1p(means / size)
    )
    return terms.sum(axis=1) - 0.5 * np.linalg.slogdet(information(design, means * size / (means + size)))[1]
