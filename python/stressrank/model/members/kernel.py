"""Kernel ridge regression: a gene scores high when it is like the known genes and unlike the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from stressrank.core.background import MIN_GENES
from stressrank.core.blocks import Hits
from stressrank.core.evidence import Genes
from stressrank.core.labels import OTHER_STRESS, POSITIVE, UNLABELLED
from stressrank.model.encoding import Encoding
from stressrank.model.features import Explained
from stressrank.model.members.anchors import Anchors
from stressrank.model.members.member import Member, Scoring, Trained, Training

_RIDGE = 3.0
_MAX_ANCHORS = 4000
_GENES_PER_BATCH = 256
_ROWS_OF_A_SMALL_MATRIX = 128


@dataclass(frozen=True)
class KernelRidge(Member):
    """It predicts `mean`, plus each anchor's likeness times its coefficient. `Anchors` has the kernel."""

    kind = "kernel ridge"

    anchors: Anchors
    coefficients: np.ndarray
    mean: float

    @classmethod
    def fit(cls, training: Training) -> list[Trained]:
        """It tells this stress from the others where it can, and from unlabelled genes where it cannot."""
        classes = training.classes
        among_labelled = bool(np.sum(classes == OTHER_STRESS) >= MIN_GENES or UNLABELLED not in classes)
        is_anchor = _choose_anchors(classes, OTHER_STRESS if among_labelled else UNLABELLED, training.rng)
        anchor_genes = training.genes[is_anchor]
        anchors = Anchors.of(anchor_genes, training.encoding, uses_hits=among_labelled)

        targets = training.positive[is_anchor]
        mean = float(targets.mean())
        inverse = _inverse_kernel(anchors, anchor_genes, training.encoding)
        member = cls(anchors, inverse @ (targets - mean).astype(np.float32), mean)

        # Leaving a group out of a ridge regression has a closed form, so nothing is fitted again (An et al. 2007).
        # With A the inverse and c the coefficients, a group g has the errors e = solve(A[g, g], c[g]), and without it
        # the coefficients would be c - e @ A[g].
        groups = anchor_genes.own_groups
        errors = _errors_without_own_group(member.coefficients, inverse, groups)
        errors_by_group = sparse.csr_array((errors, (groups, np.arange(len(groups)))))
        others = training.genes[~is_anchor]
        out_of_fold = np.empty(len(classes))
        out_of_fold[is_anchor] = targets - errors
        out_of_fold[~is_anchor] = member._predict_without_own_group(others, training.encoding, inverse, errors_by_group)
        return [Trained(member, out_of_fold)]

    def predict(self, scoring: Scoring) -> np.ndarray:
        batches = scoring.genes.batches(_GENES_PER_BATCH)
        sums = [self.anchors.likeness(batch, scoring.encoding).total @ self.coefficients for batch in batches]
        return self.mean + np.concatenate(sums)

    def explain(self, scoring: Scoring) -> Explained:
        table_points = scoring.encoding.encode(scoring.genes.evidence).table_points
        parts = []
        for batch in scoring.genes.batches(_GENES_PER_BATCH):
            likeness = self.anchors.likeness(batch, scoring.encoding)
            by_column = self._share_among_columns(likeness.by_table, table_points[batch.rows])
            by_feature = [part @ self.coefficients for part in likeness.by_feature.values()]
            parts.append(np.column_stack([by_column, *by_feature]))
        features = [*scoring.encoding.features, *likeness.by_feature]
        return Explained(np.vstack(parts), self.mean, features)

    def _predict_without_own_group(
        self, genes: Genes, encoding: Encoding, inverse: np.ndarray, errors: sparse.csr_array
    ) -> np.ndarray:
        """For genes that are no anchors, although their relatives may be. `errors` is groups by anchors."""
        with_anchors = np.flatnonzero(np.diff(errors.indptr))
        groups = np.intersect1d(genes.own_groups, with_anchors)
        changes_in_coefficients = errors[groups] @ inverse

        predictions = []
        for batch in genes.batches(_GENES_PER_BATCH):
            likeness = self.anchors.likeness(batch, encoding).total
            predicted = self.mean + likeness @ self.coefficients
            has_relatives = np.isin(batch.own_groups, groups)
            changes = changes_in_coefficients[np.searchsorted(groups, batch.own_groups[has_relatives])]
            predicted[has_relatives] -= np.vecdot(likeness[has_relatives], changes)
            predictions.append(predicted)
        return np.concatenate(predictions)

    def _share_among_columns(self, likeness: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Splits what the table adds to each prediction among the table's columns.

        Each column gets its value times the prediction's slope along it. What is left over is shared out by size.
        """
        total = (likeness @ self.coefficients)[:, None]
        # An anchor's part, c * exp(-sharpness * |x - a|^2), has the slope 2 * sharpness * (a - x) times itself.
        towards_anchors = likeness @ (self.coefficients[:, None] * self.anchors.table_points) - total * points
        linear = 2 * self.anchors.sharpness * points * towards_anchors
        left_over = total - linear.sum(axis=1, keepdims=True)
        size = np.abs(linear) + 1e-12
        return linear + left_over * size / size.sum(axis=1, keepdims=True)


def _choose_anchors(classes: np.ndarray, negative_class: int, rng: np.random.Generator) -> np.ndarray:
    """The kernel's cost grows with the cube of their number, so there is a limit."""
    order = rng.permutation(len(classes))
    positives = order[classes[order] == POSITIVE][: _MAX_ANCHORS // 2]
    negatives = order[classes[order] == negative_class][: _MAX_ANCHORS - len(positives)]
    is_anchor = np.zeros(len(classes), bool)
    is_anchor[positives] = True
    is_anchor[negatives] = True
    return is_anchor


def _inverse_kernel(anchors: Anchors, genes: Genes, encoding: Encoding) -> np.ndarray:
    kernel = np.vstack([anchors.likeness(batch, encoding).total for batch in genes.batches(_GENES_PER_BATCH)])
    kernel[np.diag_indices_from(kernel)] += _RIDGE
    if anchors.uses_hits and genes.evidence.blocks(Hits):
        # Hits are not symmetric, and may keep the kernel from being positive definite.
        return linalg.inv((kernel + kernel.T) / 2)
    return _inverse_by_halves(kernel)


def _inverse_by_halves(matrix: np.ndarray) -> np.ndarray:
    """For a positive definite matrix. Unlike SciPy's inverse, its products let other folds' threads run meanwhile."""
    if len(matrix) <= _ROWS_OF_A_SMALL_MATRIX:
        return np.linalg.inv(matrix)
    half = len(matrix) // 2
    of_first = _inverse_by_halves(matrix[:half, :half])
    solved = of_first @ matrix[:half, half:]
    schur_complement = matrix[half:, half:] - matrix[half:, :half] @ solved
    of_second = _inverse_by_halves(schur_complement)
    corner = -solved @ of_second
    return np.block([[of_first - corner @ solved.T, corner], [corner.T, of_second]])


def _errors_without_own_group(coefficients: np.ndarray, inverse: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each anchor's target less its prediction, had its whole group been left out."""
    errors = coefficients / np.diag(inverse)
    for places in pd.Series(groups).groupby(groups).indices.values():
        if len(places) > 1:
            errors[places] = np.linalg.solve(inverse[np.ix_(places, places)], coefficients[places])
    return errors
