"""A PyDESeq2 back end that fits blocks of genes at once, in place of one gene at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from pydeseq2.default_inference import DefaultInference
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from stressrank.sources.expression import negative_binomial as nb

# Fixed, so that results do not depend on the number of cores.
_GENES_PER_BLOCK = 1024
_MIN_MEAN = 0.5


class VectorisedInference(DefaultInference):
    """PyDESeq2 passes samples by genes; the few genes that diverge go to its own optimiser."""

    def __init__(self, cpus: int) -> None:
        super().__init__(n_cpus=1)
        self._threads = cpus

    def _in_blocks(self, fit: Callable[..., tuple[np.ndarray, ...]], *by_gene: np.ndarray) -> list[np.ndarray]:
        def block(start: int) -> tuple[np.ndarray, ...]:
            return fit(*(np.array(part[start : start + _GENES_PER_BLOCK], float, order="C") for part in by_gene))

        with threadpool_limits(1), ThreadPoolExecutor(self._threads) as pool:
            blocks = pool.map(block, range(0, len(by_gene[0]), _GENES_PER_BLOCK))
            return [np.concatenate(parts) for parts in zip(*blocks, strict=True)]

    def lin_reg_mu(
        self, counts: np.ndarray, size_factors: np.ndarray, design_matrix: np.ndarray, min_mu: float
    ) -> np.ndarray:
        fitted = design_matrix @ (np.linalg.pinv(design_matrix) @ (counts / size_factors[:, None]))
        return np.maximum(fitted * size_factors[:, None], min_mu)

    def irls(
        self,
        counts: np.ndarray,
        size_factors: np.ndarray,
        design_matrix: np.ndarray,
        disp: np.ndarray,
        min_mu: float,
        beta_tol: float,
        **_options: Any,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        stock = super().irls

        def fit(y: np.ndarray, dispersions: np.ndarray) -> tuple[np.ndarray, ...]:
            beta, converged = nb.fit_coefficients(y, dispersions, design_matrix, size_factors, min_mu, beta_tol)
            if (hard := ~converged).any():
                beta[hard], _, _, converged[hard] = stock(
                    y[hard].T, size_factors, design_matrix, dispersions[hard], min_mu, beta_tol, maxiter=1
                )
            mean = size_factors * np.exp(beta @ design_matrix.T)
            weights = _weights(np.maximum(mean, min_mu), dispersions)
            return beta, mean, nb.leverages(design_matrix, weights, nb.RIDGE), converged

        beta, mean, leverages, converged = self._in_blocks(fit, counts.T, disp)
        return beta, mean.T, leverages.T, converged

    def alpha_mle(
        self,
        counts: np.ndarray,
        design_matrix: np.ndarray,
        mu: np.ndarray,
        alpha_hat: np.ndarray,
        min_disp: float,
        max_disp: float,
        prior_disp_var: float | None = None,
        **_options: Any,
    ) -> tuple[np.ndarray, np.ndarray]:
        def fit(y: np.ndarray, mean: np.ndarray, start: np.ndarray) -> tuple[np.ndarray]:
            floored = np.maximum(mean, _MIN_MEAN)
            return (nb.fit_dispersions(y, floored, start, design_matrix, (min_disp, max_disp), prior_disp_var),)

        (dispersions,) = self._in_blocks(fit, counts.T, mu.T, alpha_hat)
        return dispersions, np.isfinite(dispersions)

    def wald_test(
        self,
        design_matrix: np.ndarray,
        disp: np.ndarray,
        lfc: np.ndarray,
        mu: np.ndarray,
        ridge_factor: np.ndarray,
        contrast: np.ndarray,
        lfc_null: float,
        alt_hypothesis: None = None,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Two-sided only."""

        def standard_errors(mean: np.ndarray, dispersions: np.ndarray) -> tuple[np.ndarray]:
            # R floors the means here too; it decides the error of a gene that is off in one condition.
            information = nb.information(design_matrix, _weights(np.maximum(mean, _MIN_MEAN), dispersions))
            spread = np.linalg.solve(information + ridge_factor, contrast)
            return (np.sqrt(np.einsum("gi,gij,gj->g", spread, information, spread)),)

        (errors,) = self._in_blocks(standard_errors, mu.T, disp)
        statistics = (lfc - lfc_null) @ contrast / errors
        return 2 * ndtr(-np.abs(statistics)), statistics, errors

    def dispersion_trend_gamma_glm(
        self, covariates: pd.Series, targets: pd.Series
    ) -> tuple[np.ndarray, np.ndarray, bool]:
        design = np.column_stack([np.ones(len(covariates)), covariates])
        coefficients = np.array([0.1, 1.0])
        for _ in range(50):
            weights = 1 / np.maximum(design @ coefficients, 1e-8)
            previous = coefficients
            coefficients = np.linalg.lstsq(design * weights[:, None], np.asarray(targets) * weights)[0]
            if np.allclose(coefficients, previous, rtol=1e-6, atol=0):
                return coefficients, design @ coefficients, True
        return coefficients, design @ coefficients, False


def _weights(means: np.ndarray, dispersions: np.ndarray) -> np.ndarray:
    return means / (1 + means * dispersions[:, None])
