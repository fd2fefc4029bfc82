"""The evidence as the numbers that the members take. No label is used, so all folds share one encoding."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from stressrank.core.blocks import NO_ROW, Sets, Vectors
from stressrank.core.evidence import Evidence
from stressrank.core.scales import MISSING, Scales
from stressrank.core.stored import Stored
from stressrank.model.features import Feature, Reading

_MAX_COMPONENTS = 192
# A whole genome's vectors in double precision would take gigabytes.
_GENES_PER_BATCH = 8192
# How much a column about a gene's set mates counts, beside one about the gene itself.
_WEIGHT_OF_MATES = 0.7


@dataclass(frozen=True)
class Encoded:
    """Every array has a row for each gene. Points are scaled so that two genes are about 1 apart on average."""

    # The normal scores of the columns, and then those that describe the set mates.
    table: np.ndarray
    table_points: np.ndarray
    # These three are by layer.
    vector_points: dict[str, np.ndarray]
    sets: dict[str, sparse.csr_array]
    # Rare sets weigh more, and each gene's row has length 1.
    weighted_sets: dict[str, sparse.csr_array]


@dataclass(frozen=True)
class SetProfiles(Stored):
    """What the genes of each set are like. Unlike a set itself, that carries over to a new family."""

    kind = "set profiles"

    layer: str
    names: list[str]
    sizes: np.ndarray
    rarity: np.ndarray
    # Sets by measurements: the sum over each set's genes.
    sums: np.ndarray
    scales: Scales

    @classmethod
    def of(cls, layer: str, sets: Sets, measurements: np.ndarray, is_counted: np.ndarray) -> Self:
        sizes = sets.members.sum(axis=0)
        rarity = (np.log((1 + len(measurements)) / (1 + sizes)) + 1).astype(np.float32)
        sums = sets.members.T @ measurements
        mates = _describe_mates(sets.members, measurements, is_counted, sizes, rarity, sums)
        return cls(layer, sets.names, sizes, rarity, sums, Scales.of(mates, flag_missing=False))

    def of_mates(self, members: sparse.csr_array, measurements: np.ndarray, is_counted: np.ndarray) -> np.ndarray:
        """For each gene, normal scores that describe the other genes in its sets."""
        mates = _describe_mates(members, measurements, is_counted, self.sizes, self.rarity, self.sums)
        return self.scales.apply(mates)


@dataclass(frozen=True)
class Projection(Stored):
    """From a layer's vectors to their leading principal components."""

    kind = "projection"

    layer: str
    mean: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, layer: str, vectors: Vectors) -> Self:
        present = np.flatnonzero(vectors.covered)
        batches = np.array_split(present, len(present) // _GENES_PER_BATCH + 1)
        mean = np.sum([vectors.values[rows].sum(axis=0, dtype=float) for rows in batches], axis=0) / len(present)
        covariances = np.zeros((len(mean), len(mean)))
        for rows in batches:
            centred = vectors.values[rows] - mean
            covariances += centred.T @ centred / len(present)
        spread = np.sqrt(covariances.diagonal()) + 1e-9

        correlations = covariances / np.outer(spread, spread)
        variances, axes = linalg.eigh(correlations)
        leading = np.argsort(-variances)[: min(_MAX_COMPONENTS, len(present))]
        typical_distance = np.sqrt(2 * variances[leading].sum() + 1e-9)
        return cls(layer, mean, axes[:, leading] / spread[:, None] / typical_distance)

    def apply(self, vectors: Vectors) -> np.ndarray:
        # In double precision, so that rounding does not depend on how many genes are scored together.
        batches = np.array_split(vectors.values, len(vectors.values) // _GENES_PER_BATCH + 1)
        return np.vstack([(np.nan_to_num(batch - self.mean) @ self.matrix).astype(np.float32) for batch in batches])


@dataclass(frozen=True, eq=False)
class Encoding(Stored):
    """All that is learnt from the genes together, so that a new gene's numbers depend on no other new gene."""

    kind = "encoding"

    scales: Scales
    layers_of_columns: list[str]
    # The columns that have more than two values.
    measurements: np.ndarray
    set_profiles: list[SetProfiles]
    # What turns each column of the table into a coordinate.
    table_weights: np.ndarray
    projections: list[Projection]

    @staticmethod
    def of(evidence: Evidence) -> Encoding:
        return evidence.cached(Encoding, lambda: _learn_encoding(evidence))

    @property
    def features(self) -> list[Feature]:
        """One for each column of the table."""
        columns = zip(self.layers_of_columns, self.scales.names, strict=True)
        features = [Feature(layer, Reading.COLUMN, name) for layer, name in columns]
        for profiles in self.set_profiles:
            features += [Feature(profiles.layer, Reading.SET_MATES) for _ in profiles.scales.names]
        return features

    def encode(self, evidence: Evidence) -> Encoded:
        return evidence.cached(self, lambda: self._encode(evidence))

    def _encode(self, evidence: Evidence) -> Encoded:
        own_columns = self.scales.apply(evidence.columns)
        measurements = own_columns[:, self.measurements]
        is_counted = evidence.positions != NO_ROW

        tables = [own_columns]
        sets = {}
        weighted_sets = {}
        for profiles in self.set_profiles:
            members = evidence.sets(profiles.layer).named(profiles.names)
            tables.append(profiles.of_mates(members, measurements, is_counted))
            sets[profiles.layer] = members
            weighted_sets[profiles.layer] = _with_unit_rows(members * profiles.rarity, norm=2)

        vectors = evidence.blocks(Vectors)
        vector_points = {one.layer: one.apply(vectors[one.layer]) for one in self.projections}
        table = np.hstack(tables)
        return Encoded(table, table * self.table_weights, vector_points, sets, weighted_sets)


def _learn_encoding(evidence: Evidence) -> Encoding:
    scales = evidence.scales
    measured_columns = np.flatnonzero(scales.distinct_values > 2)
    measurements = evidence.standardised[:, measured_columns]
    is_counted = evidence.positions != NO_ROW

    set_profiles = []
    variances = [evidence.standardised.var(axis=0)]
    # Without sets, the set mates are one column of zeros.
    all_sets = evidence.blocks(Sets) or {"": Sets.empty(len(evidence))}
    for layer, sets in all_sets.items():
        profiles = SetProfiles.of(layer, sets, measurements, is_counted)
        of_mates = profiles.of_mates(sets.members, measurements, is_counted)
        set_profiles.append(profiles)
        variances.append(_WEIGHT_OF_MATES**2 * of_mates.var(axis=0))

    all_variances = np.concatenate(variances)
    weights = np.full(len(all_variances), _WEIGHT_OF_MATES)
    weights[: len(scales.names)] = 1
    typical_distance = np.sqrt(2 * all_variances.sum() + 1e-9)
    return Encoding(
        scales=scales,
        layers_of_columns=[evidence.layer_of_column.get(name.removesuffix(MISSING), "") for name in scales.names],
        measurements=measured_columns,
        set_profiles=set_profiles,
        table_weights=(weights / typical_distance).astype(np.float32),
        projections=[Projection.of(layer, vectors) for layer, vectors in evidence.blocks(Vectors).items()],
    )


def _describe_mates(
    members: sparse.csr_array,
    measurements: np.ndarray,
    is_counted: np.ndarray,
    sizes: np.ndarray,
    rarity: np.ndarray,
    sums: np.ndarray,
) -> pd.DataFrame:
    """The mean measurements of the other genes in each gene's sets, and the sizes of those sets.

    `is_counted` marks the genes whose own measurements are in `sums`, and must be taken out again.
    """
    if not members.shape[1]:
        return pd.DataFrame(index=range(len(measurements)))
    weight_of_set = _with_unit_rows(members * rarity, norm=1)
    weight_of_mate = sparse.csr_array(weight_of_set * (1 / (sizes + 1)))
    own_weight = is_counted * weight_of_mate.sum(axis=1)
    means = weight_of_mate @ sums - own_weight[:, None] * measurements

    pairs = members.tocoo()
    log_sizes = pd.Series(np.log(sizes[pairs.col])).groupby(pairs.row).agg(["min", "max", "mean"])
    return pd.DataFrame(means).rename(columns=str).join(log_sizes)


def _with_unit_rows(matrix: sparse.sparray, norm: int) -> sparse.csr_array:
    lengths = matrix.power(norm).sum(axis=1) ** (1 / norm)
    factors = 1 / np.maximum(lengths, 1e-9)
    return sparse.csr_array(matrix * factors[:, None], dtype=np.float32)
