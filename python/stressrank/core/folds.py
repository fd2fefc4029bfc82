"""Dealing genes into folds. A stratum is a kind of gene that every fold should have its share of."""

import numpy as np

from stressrank.core.labels import POSITIVE

# In place of a fold, for the training genes of a holdout.
NEVER_TESTED = -1
# The most repeats of the family folds, and of the default model where another one ranks.
CHECKING_REPEATS = 3


def random_folds(strata: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each stratum is shuffled, and dealt round the folds."""
    order = np.lexsort((rng.random(len(strata)), strata))
    place_in_order = np.argsort(order)
    return place_in_order % folds


def family_folds(strata: np.ndarray, families: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each whole family goes to the fold that is shortest of its strata."""
    family_of_gene = np.unique(families, return_inverse=True)[1]
    shares = np.zeros((family_of_gene.max() + 1, strata.max() + 1))
    np.add.at(shares, (family_of_gene, strata), 1 / np.bincount(strata)[strata])

    # Large families go first so that small ones can even things out. The jitter makes repeats differ.
    jitter = rng.lognormal(0, 1, len(shares))
    largest_first = np.argsort(-shares.sum(axis=1) * jitter)

    loads = np.zeros((folds, shares.shape[1]))
    fold_of_family = np.empty(len(shares), int)
    for family in largest_first:
        crowding = loads @ shares[family]
        tie_break = 1e-12 * loads.sum(axis=1)
        fold = np.argmin(crowding + tie_break)
        fold_of_family[family] = fold
        loads[fold] += shares[family]
    return fold_of_family[family_of_gene]


def grouped_folds(strata: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Folds that part no group, and share out each stratum as evenly as the groups allow."""
    is_alone = np.bincount(groups)[groups] == 1
    if is_alone.all():
        return random_folds(strata, folds, rng)

    # Lone genes of the commonest stratum are most of a genome, and need no care.
    is_plain = is_alone & (strata == np.bincount(strata).argmax())
    fold_of_gene = np.empty(len(strata), int)
    fold_of_gene[is_plain] = random_folds(strata[is_plain], folds, rng)
    fold_of_gene[~is_plain] = family_folds(strata[~is_plain], groups[~is_plain], folds, rng)
    return fold_of_gene


def inner_folds(classes: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Folds within the training genes. A group is parted only where some fit would otherwise lack a class."""
    fold_of_gene = grouped_folds(classes.astype(int), groups, folds, rng)
    positive = classes == POSITIVE
    folds_with_positives = len(set(fold_of_gene[positive]))
    folds_with_negatives = len(set(fold_of_gene[~positive]))
    if folds_with_positives < 2 or folds_with_negatives < 2:
        return random_folds(classes, folds, rng)
    return fold_of_gene
