"""PyDESeq2's data set, with R's choices at the points where the two differ."""

import warnings

import numpy as np
import pandas as pd
from pydeseq2.dds import DeseqDataSet
from scipy import stats

from stressrank.errors import InputError
from stressrank.sources.expression.inference import VectorisedInference


class DataSet(DeseqDataSet):
    @classmethod
    def of(cls, counts: pd.DataFrame, design: pd.DataFrame, cpus: int) -> DataSet:
        """From genes by samples. Genes and samples go by number, so any ID is safe."""
        numbered = design.set_axis(pd.RangeIndex(len(design)).astype(str).astype(object))
        values = counts[design.index].to_numpy(np.int64)
        genes = pd.RangeIndex(len(values)).astype(str).astype(object)
        return cls(
            counts=pd.DataFrame(values.T, numbered.index, genes),
            metadata=pd.DataFrame(index=numbered.index),
            design=numbered,
            size_factors_fit_type="ratio" if (values > 0).all(axis=1).any() else "poscounts",
            inference=VectorisedInference(cpus),
            quiet=True,
        )

    def fit_dispersion_trend(self, vst: bool = False) -> None:
        """Fitted to genes whose dispersion is off the floor; a local curve if the usual one fails."""
        means = self.var["_normed_means"].to_numpy()
        dispersions = self.var["genewise_dispersions"].to_numpy()
        usable = dispersions > 100 * self.min_disp
        if usable.sum() < 3:
            raise InputError(
                "The replicates vary no more than counting alone explains, so their dispersion cannot be "
                "estimated. Check that they are biological replicates and not copies, and that many genes "
                "have counts."
            )
        expressed = np.where(means > 0, means, np.nan)
        coefficients = self._parametric_trend(means[usable], dispersions[usable])
        if coefficients is not None:
            self.uns["disp_function_type"] = "parametric"
            self.uns["trend_coeffs"] = pd.Series(coefficients, index=["a0", "a1"])
            self.var["fitted_dispersions"] = self.disp_function(expressed)
        else:
            self.fit_type = "local"
            super().fit_dispersion_trend()

    def _parametric_trend(self, means: np.ndarray, dispersions: np.ndarray) -> np.ndarray | None:
        coefficients = np.array([0.1, 1.0])
        for _ in range(11):
            ratios = dispersions / (coefficients[0] + coefficients[1] / means)
            kept = (ratios > 1e-4) & (ratios < 15)
            previous = coefficients
            coefficients, _, converged = self.inference.dispersion_trend_gamma_glm(
                pd.Series(1 / means[kept]), pd.Series(dispersions[kept])
            )
            if not (coefficients > 0).all():
                return None
            if converged and (np.log(coefficients / previous) ** 2).sum() < 1e-6:
                return coefficients
        return None

    def fit_dispersion_prior(self) -> None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "As the residual degrees of freedom")
            super().fit_dispersion_prior()
        freedom = self.n_obs - self.obsm["design_matrix"].shape[1]
        if freedom <= 3:
            genes = self.var[self.var["genewise_dispersions"] >= 100 * self.min_disp]
            residuals = np.log(genes["genewise_dispersions"] / genes["fitted_dispersions"])
            self.uns["prior_disp_var"] = np.maximum(_matched_prior_variance(residuals, freedom), 0.25)


def _matched_prior_variance(residuals: pd.Series, freedom: int) -> float:
    """The variance whose spread, added to the sampling noise, best matches the residuals' histogram."""
    edges = np.arange(-20, 21) / 2
    observed = np.histogram(residuals, edges)[0]
    noise = np.log(stats.chi2.ppf((np.arange(400) + 0.5) / 400, freedom) / freedom)
    variances = np.linspace(0.02, 8, 400)
    below = stats.norm.cdf((edges[:, None, None] - noise[:, None]) / np.sqrt(variances)).mean(axis=1)
    expected = np.diff(below, axis=0) / (below[-1] - below[0])
    return variances[np.argmax(observed @ np.log(expected + 5e-5))]


def stabilise_variance(counts: pd.DataFrame, cpus: int) -> np.ndarray:
    """DESeq2's variance-stabilising transformation, blind to the design. Genes by samples."""
    dataset = DataSet.of(counts, pd.DataFrame({"intercept": 1.0}, counts.columns), cpus)
    dataset.fit_size_factors()
    dataset.fit_genewise_dispersions()
    dataset.fit_dispersion_trend()
    if dataset.uns["disp_function_type"] == "parametric":
        coefficients = dataset.uns["trend_coeffs"]
    else:
        coefficients = {"a0": dataset.var["fitted_dispersions"].median(), "a1": 0}
    dataset.vst_fit_type = "parametric"
    dataset.uns["vst_trend_coeffs"] = coefficients
    return dataset.vst_transform().T
