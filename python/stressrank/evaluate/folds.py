"""Every gene's folds, made once and shared by all stresses and models."""

import numpy as np
import pandas as pd

from stressrank.core.folds import CHECKING_REPEATS, grouped_folds, steady_folds
from stressrank.core.labels import UNLABELLED, Labels
from stressrank.evaluate.relatives import Relatives

# The two kinds of fold. Random folds keep near copies together, and family folds whole families.
RANDOM = "random"
FAMILY = "family"
# In place of a kind of fold, for the test on later discoveries.
LATER = "later"


def make_folds(labels: Labels, relatives: Relatives, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """Columns `random_1`, ..., `family_1`, ..., and each gene's `copies` and `family`. Folds count from 1."""
    rows = np.arange(len(labels.gene_ids))
    kinds = [np.isin(rows, genes) for genes in labels.known.values()]
    kinds.append(labels.classes(None) == UNLABELLED)

    columns = {}
    for repeat in range(1, repeats + 1):
        draws = np.random.default_rng([seed, repeat]).random(len(rows))
        columns[f"{RANDOM}_{repeat}"] = 1 + steady_folds(kinds, relatives.copies, folds, draws)
    columns |= {"copies": relatives.copies, "family": relatives.families}
    by_family = even_folds(labels, relatives.families, folds, min(repeats, CHECKING_REPEATS), seed)
    columns |= {f"{FAMILY}_{repeat}": own for repeat, own in enumerate(by_family, 1)}
    return pd.DataFrame(columns)


def even_folds(labels: Labels, groups: np.ndarray, folds: int, repeats: int, seed: int) -> np.ndarray:
    """Repeats by genes, shared out as evenly as the groups allow. Any change of labels deals them anew."""
    strata = _combinations_of_stresses(labels)
    generators = (np.random.default_rng([seed, repeat]) for repeat in range(1, repeats + 1))
    return np.array([1 + grouped_folds(strata, groups, folds, rng) for rng in generators])


def folds_of_kind(table: pd.DataFrame, kind: str) -> np.ndarray:
    """Repeats by genes, from the table of `make_folds`."""
    return table.filter(regex=rf"^{kind}_\d+$").to_numpy().T


def _combinations_of_stresses(labels: Labels) -> np.ndarray:
    """A number for each gene, which is equal for genes that are known for the same stresses."""
    is_known = np.zeros((len(labels.gene_ids), len(labels.known)), bool)
    for column, genes in enumerate(labels.known.values()):
        is_known[genes, column] = True
    return np.unique(is_known, axis=0, return_inverse=True)[1]
