"""Samples placed by their first two principal components."""

import numpy as np
import pandas as pd

_MOST_VARIABLE_GENES = 1000


def principal_components(counts: pd.DataFrame) -> pd.DataFrame:
    """Of log counts per million, in the most variable genes."""
    logged = np.log2(1 + 1e6 * counts / counts.sum())
    chosen = logged.loc[logged.var(axis=1).nlargest(_MOST_VARIABLE_GENES).index].to_numpy()
    _, spreads, axes = np.linalg.svd(chosen - chosen.mean(axis=1, keepdims=True), full_matrices=False)
    places = pd.DataFrame(index=counts.columns)
    for number, (spread, axis) in enumerate(zip(spreads[:2], axes, strict=False), 1):
        places[f"pc{number}"] = spread * axis * np.sign(axis[np.argmax(np.abs(axis))])
        places[f"pc{number}_share"] = spread**2 / np.sum(spreads**2)
    return places
