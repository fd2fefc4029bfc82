"""Dealing genes into folds. A stratum is a kind of gene that every fold should have its share of."""

from collections.abc import Sequence

import numpy as np

from stressrank.core.labels import POSITIVE

# In place of a fold, for the training genes of a holdout.
NEVER_TESTED = -1
# The most repeats of the family folds, and of the default model where another one ranks.
CHECKING_REPEATS = 3
# The largest group of near copies.
MAX_COPIES = 12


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


def steady_folds(kinds: Sequence[np.ndarray], groups: np.ndarray, folds: int, draws: np.ndarray) -> np.ndarray:
    """Folds of small groups that barely change when a few labels do. Each of `kinds` marks genes to share out evenly.

    `draws` has a random number from 0 to 1 for each gene, which gives its group a fold. Then few groups are moved.
    """
    _, first_of_group, group_of_gene = np.unique(groups, return_index=True, return_inverse=True)
    turn_to_move, drawn_fold = np.modf(folds * draws[first_of_group])
    fold_of_group = drawn_fold.astype(int)

    is_settled = np.zeros(len(first_of_group), bool)
    for is_of_kind in sorted(kinds, key=np.sum):
        sizes = np.bincount(group_of_gene, is_of_kind)
        movable = np.flatnonzero((sizes > 0) & ~is_settled)
        loads = np.bincount(fold_of_group, sizes, folds)
        even_load = loads.mean()
        for group in movable[np.argsort(turn_to_move[movable])]:
            own = fold_of_group[group]
            emptiest = loads.argmin()
            if loads[own] > even_load and loads[own] - sizes[group] > loads[emptiest]:
                fold_of_group[group] = emptiest
                loads[own] -= sizes[group]
                loads[emptiest] += sizes[group]
                if np.ptp(loads) <= 1:
                    break
        is_settled |= sizes > 0
    return fold_of_group[group_of_gene]


def inner_folds(
    classes: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator, draws: np.ndarray | None = None
) -> np.ndarray:
    """Folds within the training genes. A group is parted only where some fit would otherwise lack a class.

    With `draws`, and no large family, they are steady folds.
    """
    if draws is not None and np.bincount(groups).max() <= MAX_COPIES:
        fold_of_gene = steady_folds([classes == kind for kind in np.unique(classes)], groups, folds, draws)
    else:
        fold_of_gene = grouped_folds(classes.astype(int), groups, folds, rng)
    positive = classes == POSITIVE
    folds_with_positives = len(set(fold_of_gene[positive]))
    folds_with_negatives = len(set(fold_of_gene[~positive]))
    if folds_with_positives < 2 or folds_with_negatives < 2:
        return random_folds(classes, folds, rng)
    return fold_of_gene
