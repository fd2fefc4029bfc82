"""Which genes the known ones are compared with."""

import numpy as np

from stressrank.errors import InputError
from stressrank.io.labels import OTHER_STRESS, POSITIVE, UNLABELLED

MIN_GENES = 10


def choose_background(
    requested: str | None, classes: np.ndarray, covered: np.ndarray, stress: str
) -> tuple[str, np.ndarray]:
    """Its name, and the genes to train and test on. A gene with no evidence at all is never one of them."""
    sizes = np.bincount(classes[covered], minlength=3)
    background = requested or ("genome" if sizes[UNLABELLED] >= sizes[POSITIVE] + sizes[OTHER_STRESS] else "labelled")
    if not requested and sizes[OTHER_STRESS] < MIN_GENES <= sizes[UNLABELLED]:
        background = "genome"
    compared = covered if background == "genome" else covered & (classes != UNLABELLED)
    if sizes[POSITIVE] < MIN_GENES:
        raise InputError(
            f"{stress}: {sizes[POSITIVE]} of its known genes are among the genes with evidence, and at least "
            f"{MIN_GENES} are needed."
        )
    if (negatives := compared.sum() - sizes[POSITIVE]) < MIN_GENES:
        raise InputError(
            f"{stress}: the {background} background has {negatives} other genes to compare with, and at least "
            f"{MIN_GENES} are needed. Add genes labelled 'other', or give evidence on the whole genome and use "
            "--background genome."
        )
    return background, compared


def sample_genes(classes: np.ndarray, limits: dict[int, int], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """At most so many of each class in `limits`, with weights that make up for those left out."""
    weights = np.ones(len(classes))
    for kind, limit in limits.items():
        members = np.random.default_rng(seed).permutation(np.flatnonzero(classes == kind))
        weights[members[:limit]], weights[members[limit:]] = max(len(members) / limit, 1), 0
    return np.flatnonzero(weights), weights[weights > 0]
