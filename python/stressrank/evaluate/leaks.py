"""Evidence that all but gives the label away, such as a GO term curated from the same papers as the labels."""

from itertools import compress

import numpy as np
import pandas as pd

from stressrank.core.blocks import Sets
from stressrank.core.evidence import Genes
from stressrank.core.labels import POSITIVE, UNLABELLED
from stressrank.core.metrics import share_below
from stressrank.model.left_out import LeftOut

MAX_CORRELATION = 0.75
MAX_AUROC = 0.98
# It keeps a chance pattern among a handful of genes from counting.
_MIN_CHI_SQUARED = 20


def find_leaks(genes: Genes, classes: np.ndarray) -> LeftOut:
    positive = classes == POSITIVE
    labelled = classes != UNLABELLED
    return LeftOut(
        columns=frozenset(_leaking_columns(genes, positive, labelled)),
        sets=frozenset(_leaking_sets(genes, positive)),
        layers=frozenset(_leaking_layers(genes, positive, labelled)),
    )


def _leaking_sets(genes: Genes, positive: np.ndarray) -> list[str]:
    names: list[str] = []
    for sets in genes.evidence.blocks(Sets).values():
        names += compress(sets.names, _marks_the_class(sets.members[genes.rows], positive))
    return names


def _leaking_columns(genes: Genes, positive: np.ndarray, labelled: np.ndarray) -> list[str]:
    table = genes.evidence.columns.iloc[genes.rows]
    # A table that covers only the labelled genes says which those are.
    leaks = _marks_the_class(table.notna().to_numpy(), labelled)
    for marks in (table.isna(), table == table.max(), table == table.min()):
        leaks |= _marks_the_class(marks.to_numpy(), positive)

    standardised = genes.evidence.standardised[genes.rows]
    by_column = zip(standardised[positive].T, standardised[~positive].T, strict=True)
    aurocs = pd.Series([share_below(known, others).mean() for known, others in by_column], genes.evidence.scales.names)
    separates = (aurocs - 0.5).abs() >= MAX_AUROC - 0.5
    leaks |= separates.reindex(table.columns, fill_value=False).to_numpy()
    return table.columns[leaks].tolist()


def _leaking_layers(genes: Genes, positive: np.ndarray, labelled: np.ndarray) -> list[str]:
    layers = genes.evidence.layers
    covered = np.column_stack([layer.covered[genes.rows] for layer in layers.values()])
    leaks = _marks_the_class(covered, labelled) | _marks_the_class(covered, positive)
    return list(compress(layers, leaks))


def _marks_the_class(marks: np.ndarray, in_class: np.ndarray) -> np.ndarray:
    """For each column of ones and zeros, whether it follows the class closely, by Matthews' correlation."""
    genes = len(in_class)
    class_size = in_class.sum()
    marked = marks.sum(axis=0).astype(float)
    marked_in_class = marks[in_class].sum(axis=0).astype(float)

    spread = np.sqrt(marked * (genes - marked) * class_size * (genes - class_size))
    correlation = np.abs(genes * marked_in_class - marked * class_size) / np.maximum(spread, 1)
    return (correlation >= MAX_CORRELATION) & (genes * correlation**2 > _MIN_CHI_SQUARED)
