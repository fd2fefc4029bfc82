"""What there is to learn for one stress."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from stressrank.core.background import GENOME, LABELLED, MIN_GENES, choose_background
from stressrank.core.blocks import Prior
from stressrank.core.evidence import Evidence
from stressrank.core.labels import POSITIVE, UNLABELLED, Labels

_MIN_PER_CLASS_IN_TRAINING = 4


@dataclass(frozen=True)
class Task:
    """Only the `compared` genes are trained and tested on, but every gene is scored."""

    evidence: Evidence
    classes: np.ndarray
    compared: np.ndarray
    leave_out_leaks: bool = True
    # Each gene's group, where the folds keep groups whole. Models then keep them whole in their inner folds.
    groups: np.ndarray | None = None
    stress: str = ""

    @property
    def positive(self) -> np.ndarray:
        return self.classes == POSITIVE

    @property
    def background(self) -> str:
        return GENOME if UNLABELLED in self.classes[self.compared] else LABELLED

    def shuffled(self, folds: np.ndarray, seed: int) -> Task:
        """With the labels swapped at random within each fold, so that folds keep their balance."""
        rng = np.random.default_rng(seed)
        classes = self.classes.copy()
        for fold in np.unique(folds):
            in_fold = self.compared & (folds == fold)
            classes[in_fold] = rng.permutation(classes[in_fold])
        return replace(self, classes=classes)

    def can_use(self, folds: np.ndarray) -> bool:
        """Not if one fold holds nearly all of a class, as a giant family may."""
        for fold in np.unique(folds):
            in_training = self.compared & (folds != fold)
            class_sizes = np.bincount(self.positive[in_training], minlength=2)
            if class_sizes.min() < _MIN_PER_CLASS_IN_TRAINING:
                return False
        return True


def make_task(
    stress: str,
    labels: Labels,
    evidence: Evidence,
    background: str | None = None,
    leave_out_leaks: bool = True,
    redundant: Sequence[int] = (),
) -> Task:
    """`redundant` genes, and those that the labels set aside, are ranked but neither trained nor tested on.

    With too few known genes, and references to learn from in their place, no gene is compared.
    """
    usable = evidence.covered.copy()
    usable[[*labels.set_aside, *redundant]] = False
    classes = labels.classes(stress)
    if evidence.blocks(Prior) and np.sum(classes[usable] == POSITIVE) < MIN_GENES:
        return Task(evidence, classes, np.zeros(len(classes), bool), leave_out_leaks, stress=stress)
    _, compared = choose_background(background, classes, usable, stress)
    return Task(evidence, classes, compared, leave_out_leaks, stress=stress)
