"""Which genes the known ones are compared with."""

import numpy as np

from stressrank.core.labels import OTHER_STRESS, POSITIVE, UNLABELLED
from stressrank.errors import InputError

MIN_GENES = 10
GENOME = "genome"
LABELLED = "labelled"


def choose_background(
    requested: str | None, classes: np.ndarray, covered: np.ndarray, stress: str
) -> tuple[str, np.ndarray]:
    """Its name, and the genes to train and test on. A gene with no evidence at all is never one of them."""
    sizes = np.bincount(classes[covered], minlength=3)
    background = requested or _usual_background(sizes)
    compared = covered if background == GENOME else covered & (classes != UNLABELLED)

    if sizes[POSITIVE] < MIN_GENES:
        raise InputError(
            f"{stress}: {sizes[POSITIVE]} of its known genes are among the genes with evidence, and at least "
            f"{MIN_GENES} are needed."
        )
    negatives = compared.sum() - sizes[POSITIVE]
    if negatives < MIN_GENES:
        raise InputError(
            f"{stress}: the {background} background has {negatives} other genes to compare with, and at least "
            f"{MIN_GENES} are needed. Add genes labelled 'other', or give evidence on the whole genome and use "
            "--background genome."
        )
    return background, compared


def _usual_background(sizes: np.ndarray) -> str:
    mostly_unlabelled = sizes[UNLABELLED] >= sizes[POSITIVE] + sizes[OTHER_STRESS]
    only_unlabelled_suffice = sizes[OTHER_STRESS] < MIN_GENES <= sizes[UNLABELLED]
    return GENOME if mostly_unlabelled or only_unlabelled_suffice else LABELLED


def sample_genes(
    classes: np.ndarray, limits: dict[int, int], seed: int, draws: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """At most so many of each class in `limits`, and weights that make up for those left out.

    With `draws`, a random number for each gene, the lowest are taken. That sample barely changes when a few labels do.
    """
    weights = np.ones(len(classes))
    for gene_class, limit in limits.items():
        members = np.flatnonzero(classes == gene_class)
        if draws is None:
            members = np.random.default_rng(seed).permutation(members)
        else:
            members = members[np.argsort(draws[members])]
        weights[members[:limit]] = max(len(members) / limit, 1)
        weights[members[limit:]] = 0
    sampled = np.flatnonzero(weights)
    return sampled, weights[sampled]
