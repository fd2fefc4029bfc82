"""ComBat-seq (Zhang et al. 2020) from inmoose's functions, spread over studies and blocks of genes.

inmoose is GPL-3, and no other module imports it.
"""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd
from inmoose.edgepy import estimateGLMCommonDisp, estimateGLMTagwiseDisp, glmFit
from inmoose.pycombat.helper_seq import match_quantiles
from threadpoolctl import threadpool_limits

from stressrank.errors import InputError
from stressrank.evidence.expression.design import (
    correctable_samples,
    covariate_columns,
    independent_columns,
    indicators,
)
from stressrank.io.samples import Sheet

_GENES_PER_BLOCK = 2000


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
    members = studies.T.astype(bool)
    within = np.column_stack([np.ones(len(protected)), protected])
    # Forked, since importing inmoose again would cost each worker several seconds.
    with threadpool_limits(1), ProcessPoolExecutor(cpus, get_context("fork")) as pool:
        per_study = pool.map(_dispersions, [counts[:, m] for m in members], [within[m] for m in members])
        dispersions = np.column_stack(list(per_study))
        adjust = partial(_adjust, studies=studies, protected=protected, log_depths=np.log(counts.sum(axis=0)))
        starts = range(_GENES_PER_BLOCK, len(counts), _GENES_PER_BLOCK)
        return np.vstack(list(pool.map(adjust, np.split(counts, starts), np.split(dispersions, starts))))


def _dispersions(counts: np.ndarray, design: np.ndarray) -> np.ndarray:
    """Gene by gene, or one common value where the study cannot estimate the protected effects on its own."""
    if len(design) <= design.shape[1] or np.linalg.matrix_rank(design) < design.shape[1]:
        return np.full(len(counts), estimateGLMCommonDisp(counts, design=None, subset=len(counts)))
    common = estimateGLMCommonDisp(counts, design=design, subset=len(counts))
    return estimateGLMTagwiseDisp(counts, design=design, dispersion=common, prior_df=0)


def _adjust(
    counts: np.ndarray, dispersions: np.ndarray, studies: np.ndarray, protected: np.ndarray, log_depths: np.ndarray
) -> np.ndarray:
    """Each count moved to the same quantile of its distribution without the study's effect."""
    fit = glmFit(
        counts,
        design=np.hstack([studies, protected]),
        dispersion=dispersions @ studies.T,
        offset=np.broadcast_to(log_depths, counts.shape).copy(),
        prior_count=0,
    )
    means, levels = np.asarray(fit.fitted_values), np.asarray(fit.coefficients)[:, : studies.shape[1]]
    effects = levels - (levels @ studies.mean(axis=0))[:, None]
    adjusted = np.empty(counts.shape)
    for study, member in enumerate(studies.T.astype(bool)):
        own = means[:, member]
        without_study = own * np.exp(-effects[:, [study]])
        adjusted[:, member] = match_quantiles(
            counts[:, member], own, dispersions[:, study], without_study, dispersions.mean(axis=1)
        )
    return adjusted
