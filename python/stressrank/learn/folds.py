"""Cross-validation folds for every gene, made once and shared by all stresses and models."""

import numpy as np
import pandas as pd

from stressrank.io.labels import POSITIVE, Labels
from stressrank.learn.relatives import Relatives
from stressrank.protocol.plan import CHECKING_REPEATS

# In place of a fold, for the training genes of a holdout.
NEVER_TESTED = -1


def make_folds(labels: Labels, relatives: Relatives, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """Columns `random_1`, ..., `family_1`, ..., and each gene's `copies` and `family`. Folds count from 1."""
    member = np.zeros((len(labels.gene_ids), len(labels.known)), bool)
    for column, known in enumerate(labels.known.values()):
        member[known, column] = True
    strata = np.unique(member, axis=0, return_inverse=True)[1]

    table = {}
    for repeat in range(1, repeats + 1):
        rng = np.random.default_rng([seed, repeat])
        table[f"random_{repeat}"] = 1 + grouped_folds(strata, relatives.copies, folds, rng)
    table["copies"] = relatives.copies
    table["family"] = relatives.families
    for repeat in range(1, min(repeats, CHECKING_REPEATS) + 1):
        rng = np.random.default_rng([seed, repeat])
        table[f"family_{repeat}"] = 1 + grouped_folds(strata, relatives.families, folds, rng)
    return pd.DataFrame(table)


def grouped_folds(strata: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Folds that part no group, and share out each stratum as evenly as the groups allow."""
    alone = np.bincount(groups)[groups] == 1
    if alone.all():
        return random_folds(strata, folds, rng)
    # Lone genes of the commonest stratum are most of a genome, and need no care.
    plain = alone & (strata == np.bincount(strata).argmax())
    dealt = np.empty(len(strata), int)
    dealt[plain] = random_folds(strata[plain], folds, rng)
    dealt[~plain] = family_folds(strata[~plain], groups[~plain], folds, rng)
    return dealt


def inner_folds(classes: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Folds within the training genes. A group is parted only where some fit would otherwise lack a class."""
    dealt = grouped_folds(classes.astype(int), groups, folds, rng)
    positive = classes == POSITIVE
    if len(set(dealt[positive])) < 2 or len(set(dealt[~positive])) < 2:
        return random_folds(classes, folds, rng)
    return dealt


def random_folds(strata: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each stratum shuffled and dealt round the folds."""
    order = np.lexsort((rng.random(len(strata)), strata))
    return np.argsort(order) % folds


def family_folds(strata: np.ndarray, families: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Whole families, each put in the fold that is shortest of its strata."""
    family = np.unique(families, return_inverse=True)[1]
    shares = np.zeros((family.max() + 1, strata.max() + 1))
    np.add.at(shares, (family, strata), 1 / np.bincount(strata)[strata])
    # Large families go first so that small ones can even things out; the jitter makes repeats differ.
    order = np.argsort(-shares.sum(axis=1) * rng.lognormal(0, 1, len(shares)))
    loads = np.zeros((folds, shares.shape[1]))
    fold_of = np.empty(len(shares), int)
    for chosen in order:
        fold_of[chosen] = np.argmin(loads @ shares[chosen] + 1e-12 * loads.sum(axis=1))
        loads[fold_of[chosen]] += shares[chosen]
    return fold_of[family]
