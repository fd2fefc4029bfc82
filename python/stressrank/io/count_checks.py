"""Whether a table holds read counts that can be tested."""

from itertools import combinations

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples

_MIN_SHARE_OF_DEEPEST = 0.005
# Counting noise alone gives 1.
_LEAST_NOISE = 0.5
_MIN_FAINT_GENES = 100


def check_counts(values: pd.DataFrame, source: str) -> None:
    if kind := _normalised_kind(values):
        raise InputError(f"{source} holds {kind}, not read counts. Give the raw or estimated counts.")
    totals = values.sum()
    if len(shallow := totals[totals <= _MIN_SHARE_OF_DEEPEST * totals.max()]):
        named = examples(f"{name} ({total:,.0f})" for name, total in shallow.items())
        raise InputError(
            f"{source}: there are next to no counts in {named}, where the deepest sample has "
            f"{totals.max():,.0f}. Remove it from the sheet."
        )


def _normalised_kind(values: pd.DataFrame) -> str | None:
    fractional = values % 1 > 0
    if values.min(axis=None) < 0 or (fractional.any(axis=None) and values.max(axis=None) < 30 and len(values) > 100):
        return "log-scale values"
    # Rounding loses the faintest genes, and makes the totals differ a little.
    if np.allclose(values.sum(), 1e6, rtol=0.01) and (values.shape[1] > 2 or fractional.any(axis=None)):
        return "TPM or CPM values (each sample adds up to a million)"
    pairs = combinations(values.to_numpy().T[:12], 2)
    if any(0 < _noise(first, second) < _LEAST_NOISE for first, second in pairs):
        return "normalised values such as FPKM or TPM (they vary less than counts can)"
    return None


def _noise(first: np.ndarray, second: np.ndarray) -> float:
    """How much two samples differ in faint genes, over what counting alone would give. NaN if there are too few.

    Counts differ at least as Poisson variables do, even between the two most alike samples. FPKM differ far less,
    rounded or not.
    """
    totals = first + second
    faint = (totals > 2) & (totals < 20)
    if faint.sum() < _MIN_FAINT_GENES:
        return np.nan
    share = np.clip(first[faint].sum() / totals[faint].sum(), 0.01, 0.99)
    squared = (first[faint] - share * totals[faint]) ** 2 / (share * (1 - share) * totals[faint])
    # The cap keeps a few genes that truly differ from hiding the rest.
    return float(np.minimum(squared, 4).mean())
