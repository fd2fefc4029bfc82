"""ComBat-seq (Zhang et al. 2020) on inmoose's functions, spread over blocks of genes.

inmoose is GPL-3, and no other module imports it.
"""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from inmoose.edgepy import glmFit, maximizeInterpolant
from inmoose.pycombat.helper_seq import match_quantiles
from scipy.optimize import minimize_scalar
from threadpoolctl import threadpool_limits

from stressrank.errors import InputError
from stressrank.io.samples import Sheet
from stressrank.sources.expression.design import (
    correctable_samples,
    covariate_columns,
    independent_columns,
    indicators,
)
from stressrank.sources.expression.negative_binomial import adjusted_likelihoods, fit_coefficients

_GENES_PER_BLOCK = 2048
_MIN_TOTAL_COUNT = 5
_LOG2_GRID = np.linspace(-6, 6, 11)


@dataclass(frozen=True)
class Corrected:
    counts: pd.DataFrame
    # Genes with no count in some study are left as they were, in every study.
    uncorrected: pd.DataFrame
    notes: list[str]


def correct_batches(counts: pd.DataFrame, sheet: Sheet, cpus: int = 1) -> Corrected:
    """Removes differences between studies, and keeps those of condition, group and the covariates."""
    samples = correctable_samples(sheet.samples)
    studies = pd.get_dummies(samples["study"], dtype=float)
    if studies.shape[1] < 2:
        raise InputError(f"{sheet.name}: batch correction needs two studies of two or more samples.")
    protected, notes = _protected_columns(sheet, samples)

    counts = counts[samples.index]
    absent = (counts.fillna(0) @ studies == 0) | (counts.isna() @ studies > 0)
    left = absent.any(axis=1)
    if left.all():
        raise InputError("No gene has counts in every study. Check that all are of one species and annotation.")
    corrected = counts.copy()
    corrected[~left] = _combat_seq(counts[~left].to_numpy(np.int64), studies.to_numpy(), protected.to_numpy(), cpus)
    absent_from = [", ".join(studies.columns[row]) for row in absent[left].to_numpy()]
    if left.any():
        notes.append(f"{left.sum():,} genes have no count in some study and were left uncorrected.")
    return Corrected(corrected, pd.DataFrame({"absent_from": absent_from}, counts.index[left]), notes)


def _protected_columns(sheet: Sheet, samples: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    wanted = [indicators(samples["condition"]), indicators(samples["group"]), *covariate_columns(sheet, samples)]
    estimable = independent_columns([indicators(samples["study"]), *wanted])
    names = [name for block in wanted for name in block]
    notes = [
        f"{name} cannot be told apart from the studies, so batch correction removes its effect along with theirs. "
        "Comparisons within a group are not affected."
        for name in names
        if name not in estimable
    ]
    return estimable[[name for name in names if name in estimable]], notes


def _combat_seq(counts: np.ndarray, studies: np.ndarray, protected: np.ndarray, cpus: int) -> np.ndarray:
    within = np.column_stack([np.ones(len(protected)), protected])
    with threadpool_limits(1), ThreadPoolExecutor(cpus) as pool:
        dispersions = np.column_stack([_dispersions(counts[:, m], within[m], pool) for m in studies.T.astype(bool)])
        blocks = _Block.split(counts, np.hstack([studies, protected]), counts.sum(axis=0))
        return np.vstack(list(pool.map(partial(_adjust, studies=studies), blocks, _in_blocks(dispersions))))


def _in_blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(np.ascontiguousarray(rows), range(_GENES_PER_BLOCK, len(rows), _GENES_PER_BLOCK))


@dataclass
class _Block:
    """Genes that are fitted again and again, each time from where the last fit ended."""

    counts: np.ndarray
    design: np.ndarray
    depths: np.ndarray
    coefficients: np.ndarray | None = None

    @classmethod
    def split(cls, counts: np.ndarray, design: np.ndarray, totals: np.ndarray) -> list[_Block]:
        return [cls(rows, design, totals / totals.mean()) for rows in _in_blocks(counts.astype(float))]

    def fit(self, dispersions: np.ndarray) -> np.ndarray:
        """The fitted means. inmoose fits most designs gene by gene, so it gets only those that ours cannot."""
        fitted, converged = fit_coefficients(
            self.counts, dispersions, self.design, self.depths, 1e-10, 1e-9, self.coefficients
        )
        if (hard := ~converged).any():
            each = np.broadcast_to(dispersions, self.counts.shape)[hard]
            fit = glmFit(self.counts[hard], self.design, each, lib_size=self.depths, prior_count=0)
            fitted[hard] = np.clip(fit.coefficients, -25, 25)
        self.coefficients = fitted
        return self.depths * np.exp(fitted @ self.design.T)

    def likelihoods(self, dispersion: float) -> np.ndarray:
        """Each gene's Cox-Reid adjusted profile likelihood."""
        means = self.fit(np.full((len(self.counts), 1), dispersion))
        return adjusted_likelihoods(self.counts, means, dispersion, self.design)


def _dispersions(counts: np.ndarray, design: np.ndarray, pool: Executor) -> np.ndarray:
    """Gene by gene, or one common value where the study cannot estimate the protected effects on its own."""
    by_gene = len(design) > design.shape[1] == np.linalg.matrix_rank(design)
    informative = counts.sum(axis=1) >= _MIN_TOTAL_COUNT
    if not informative.any():
        raise InputError(f"One study has no gene with {_MIN_TOTAL_COUNT} counts, so it cannot be corrected.")
    blocks = _Block.split(counts[informative], design if by_gene else design[:, :1], counts.sum(axis=0))

    def likelihoods(dispersion: float) -> np.ndarray:
        return np.concatenate(list(pool.map(lambda block: block.likelihoods(dispersion), blocks)))

    best = minimize_scalar(lambda root: -likelihoods(root**4).sum(), bounds=(0, 4**0.25), options={"xatol": 1e-5})
    dispersions = np.full(len(counts), common := best.x**4)
    if by_gene:
        curves = np.column_stack([likelihoods(common * 2**step) for step in _LOG2_GRID])
        dispersions[informative] *= 2 ** np.asarray(maximizeInterpolant(_LOG2_GRID, curves))
    return dispersions


def _adjust(block: _Block, dispersions: np.ndarray, studies: np.ndarray) -> np.ndarray:
    """Each count moved to the same quantile of its distribution without the study's effect."""
    means = block.fit(dispersions @ studies.T)
    assert block.coefficients is not None
    levels = block.coefficients[:, : studies.shape[1]]
    effects = levels - (levels @ studies.mean(axis=0))[:, None]
    adjusted = np.empty(block.counts.shape)
    for study, member in enumerate(studies.T.astype(bool)):
        own = means[:, member]
        adjusted[:, member] = match_quantiles(
            block.counts[:, member], own, dispersions[:, study], own / np.exp(effects[:, [study]]), dispersions.mean(1)
        )
    return adjusted
