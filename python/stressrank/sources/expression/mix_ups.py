"""Samples whose counts clearly belong to another condition than the sheet says."""

from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from stressrank.errors import InputError, examples
from stressrank.io.samples import NO_GROUP, Sheet
from stressrank.sources.expression.design import covariate_columns, independent_columns, indicators

_MIN_MEAN_COUNT = 10
_MIN_GENES = 100
_MIN_SAMPLES = 5
# Mean squared distance between the two clusters, over that within them.
_CLEAR_SPLIT = 2.2
# Each sample's mean squared distance to the other cluster, over that to its own.
_CLEAR_MEMBER = 1.3


def check_conditions(counts: pd.DataFrame, sheet: Sheet, trusted: Collection[str]) -> None:
    """`counts` is genes by samples. Samples are compared within their study only."""
    faults = []
    for _, samples in sheet.samples.groupby("study", sort=False):
        for sample, (stated, found) in _misplaced(counts[samples.index].dropna(), sheet, samples).items():
            if sample not in trusted:
                faults.append((sample, f"{sample} is marked {stated}, but its counts are like those of {found}"))
    if faults:
        names = ",".join(sample for sample, _ in faults)
        raise InputError(
            f"Some samples seem to be mixed up: {examples((fault for _, fault in faults), 20)}. Correct the sample "
            f"sheet or remove them. If the sheet is right, add --trust_samples '{names}'."
        )


def _misplaced(counts: pd.DataFrame, sheet: Sheet, samples: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """By sample: its stated kind, and the kind that it is like."""
    kinds = samples["condition"].where(samples["group"] == NO_GROUP, samples["group"] + " " + samples["condition"])
    expressed = counts[counts.mean(axis=1) >= _MIN_MEAN_COUNT]
    if len(expressed) < _MIN_GENES or kinds.nunique() < 2:
        return {}
    levels = _levels(expressed, sheet, samples, kinds)

    found = []
    for pair in combinations(kinds.unique(), 2):
        own = kinds[kinds.isin(pair)]
        if len(own) < _MIN_SAMPLES or own.value_counts().min() < 2:
            continue
        clusters, clarity = _two_clusters(levels[kinds.isin(pair)])
        shares = pd.Series(clusters, own.index).groupby(own).mean()
        # The sheet must be mostly right, or the clusters show something else, such as two tissues.
        if clarity >= _CLEAR_SPLIT and shares.min() < 0.5 < shares.max():
            like = np.where(clusters, shares.idxmax(), shares.idxmin())
            found += [(clarity, sample, own[sample], kind) for sample, kind in zip(own.index, like, strict=True)]
    # The clearest split has the last word on where a misplaced sample belongs.
    misplaced = {sample: (stated, str(like)) for _, sample, stated, like in sorted(found) if like != stated}
    return {sample: misplaced[sample] for sample in samples.index if sample in misplaced}


def _two_clusters(levels: np.ndarray) -> tuple[np.ndarray, float]:
    """Samples split in two, blind to the sheet, and how clear the split is: 0 if any sample lies between."""
    distances = pdist(levels)
    clusters = fcluster(linkage(distances, "ward"), 2, "maxclust") == 2
    if min(clusters.sum(), (~clusters).sum()) < 2:
        return clusters, 0
    squared = squareform(distances) ** 2
    together = clusters[:, None] == clusters
    within = (squared * together).sum(axis=1) / (together.sum(axis=1) - 1)
    between = (squared * ~together).sum(axis=1) / (~together).sum(axis=1)
    if (between < _CLEAR_MEMBER * within).any():
        return clusters, 0
    return clusters, between.mean() / (within.mean() + 1e-9)


def _levels(counts: pd.DataFrame, sheet: Sheet, samples: pd.DataFrame, kinds: pd.Series) -> np.ndarray:
    """Samples by genes, on the log scale, after taking out depth and the covariates."""
    logged = np.log2(counts.to_numpy() + 0.5)
    depths = np.median(logged - logged.mean(axis=1, keepdims=True), axis=0)
    # The added count keeps the noise of faint genes from passing for variation.
    levels = np.log2(counts.to_numpy() / 2**depths + _MIN_MEAN_COUNT).T

    stated = indicators(kinds.rename("kind"))
    design = independent_columns([stated, *covariate_columns(sheet, samples)])
    covariates = ~design.columns.isin(["intercept", *stated.columns])
    effects = np.linalg.lstsq(design.to_numpy(), levels)[0]
    return levels - design.to_numpy()[:, covariates] @ effects[covariates]
