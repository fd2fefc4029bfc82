"""Every gene's folds, made once and shared by all stresses and models."""

import numpy as np
import pandas as pd

from stressrank.core.folds import CHECKING_REPEATS, grouped_folds
from stressrank.core.labels import Labels
from stressrank.evaluate.relatives import Relatives

# The two kinds of fold. Random folds keep near copies together, and family folds whole families.
RANDOM = "random"
FAMILY = "family"
# In place of a kind of fold, for the test on later discoveries.
LATER = "later"


def make_folds(labels: Labels, relatives: Relatives, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """Columns `random_1`, ..., `family_1`, ..., and each gene's `copies` and `family`. Folds count from 1."""
    strata = _combinations_of_stresses(labels)

    def deal(kind: str, groups: np.ndarray, times: int) -> dict[str, np.ndarray]:
        columns = {}
        for repeat in range(1, times + 1):
            rng = np.random.default_rng([seed, repeat])
            columns[f"{kind}_{repeat}"] = 1 + grouped_folds(strata, groups, folds, rng)
        return columns

    return pd.DataFrame(
        {
            **deal(RANDOM, relatives.copies, repeats),
            "copies": relatives.copies,
            "family": relatives.families,
            **deal(FAMILY, relatives.families, min(repeats, CHECKING_REPEATS)),
        }
    )


def folds_of_kind(table: pd.DataFrame, kind: str) -> np.ndarray:
    """Repeats by genes, from the table of `make_folds`."""
    return table.filter(regex=rf"^{kind}_\d+$").to_numpy().T


def _combinations_of_stresses(labels: Labels) -> np.ndarray:
    """A number for each gene, which is equal for genes that are known for the same stresses."""
    is_known = np.zeros((len(labels.gene_ids), len(labels.known)), bool)
    for column, genes in enumerate(labels.known.values()):
        is_known[genes, column] = True
    return np.unique(is_known, axis=0, return_inverse=True)[1]
