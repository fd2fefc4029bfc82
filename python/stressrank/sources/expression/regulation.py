"""When a gene counts as up or down."""

import numpy as np
import pandas as pd

MIN_LOG2_FOLD_CHANGE = 1.5
MAX_ADJUSTED_P = 0.05


def regulation(results: pd.DataFrame) -> pd.Series:
    """1 for up, -1 for down, else 0. A gene filtered out of the adjustment is neither up nor down."""
    change = results["log2FoldChange"]
    is_significant = (results["padj"] < MAX_ADJUSTED_P) & (change.abs() > MIN_LOG2_FOLD_CHANGE)
    return np.sign(change) * is_significant
