"""Evidence that all but gives the label away, such as a GO term curated from the same papers as the labels."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from itertools import compress

import numpy as np
import pandas as pd

from stressrank.io.labels import POSITIVE, UNLABELLED
from stressrank.io.layers import Layer, Links
from stressrank.learn.evidence import Evidence, Genes
from stressrank.learn.metrics import auroc

MAX_CORRELATION = 0.75
MAX_AUROC = 0.98


@dataclass(frozen=True)
class Leaks:
    columns: frozenset[str]
    terms: frozenset[str]
    layers: frozenset[str]

    @classmethod
    def of_all(cls, found: Collection["Leaks"]) -> "Leaks":
        return cls(*(frozenset().union(*(getattr(leaks, kind.name) for leaks in found)) for kind in fields(cls)))

    def removed_from(self, evidence: Evidence) -> Evidence:
        if not (self.columns or self.terms or self.layers):
            return evidence
        return evidence.view(
            lambda _: Evidence([*map(self._reduce, evidence.layers.values())], evidence.positions), self
        )

    def _reduce(self, layer: Layer) -> Layer:
        if layer.name in self.layers:
            return Layer(layer.name, layer.columns[[]], aside=layer.aside.assign(sequence=""))
        layer = replace(layer, columns=layer.columns.drop(columns=list(self.columns), errors="ignore"))
        if layer.name != "terms" or not layer.links:
            return layer
        kept = np.flatnonzero(~pd.Index(layer.links.names).isin(self.terms))
        links = Links(layer.links.matrix[:, kept], [layer.links.names[term] for term in kept])
        count = pd.Series(links.matrix.sum(axis=1), dtype=float)
        return replace(
            layer, links=links, columns=pd.DataFrame(dict.fromkeys(layer.columns, count.where(count > 0)), count.index)
        )


NO_LEAKS = Leaks.of_all([])


def find_leaks(genes: Genes, classes: np.ndarray) -> Leaks:
    """By Matthews' correlation for terms, flags and being missing, and by AUROC for numbers."""
    evidence, positive, labelled = genes.evidence, classes == POSITIVE, classes != UNLABELLED
    terms = evidence.terms.matrix[genes.rows]
    leaking_terms = _gives_away(terms.T @ positive.astype(float), terms.sum(axis=0), positive)

    table = evidence.columns.iloc[genes.rows]
    # A table that covers only the labelled genes says which those are.
    leaking = pd.Series(
        _gives_away(table[labelled].count().to_numpy(), table.count().to_numpy(), labelled), table.columns
    )
    for marks in (table.isna(), table == table.max(), table == table.min()):
        leaking |= _gives_away(marks[positive].sum().to_numpy(), marks.sum().to_numpy(), positive)
    areas = pd.Series(auroc(positive, evidence.standardised[genes.rows].T), evidence.scales.names)
    leaking |= ((areas - 0.5).abs() >= MAX_AUROC - 0.5).reindex(table.columns, fill_value=False)
    covered = np.array([layer.covered[genes.rows] for layer in evidence.layers.values()])
    leaking_layers = _gives_away(covered[:, labelled].sum(axis=1), covered.sum(axis=1), labelled)
    leaking_layers |= _gives_away(covered[:, positive].sum(axis=1), covered.sum(axis=1), positive)
    return Leaks(
        frozenset(table.columns[leaking]),
        frozenset(compress(evidence.terms.names, leaking_terms)),
        frozenset(compress(evidence.layers, leaking_layers)),
    )


def _gives_away(marked_positives: np.ndarray, marked: np.ndarray, positive: np.ndarray) -> np.ndarray:
    genes, positives, marked = len(positive), positive.sum(), marked.astype(float)
    spread = np.sqrt(marked * (genes - marked) * positives * (genes - positives))
    correlation = np.abs(genes * marked_positives - marked * positives) / np.maximum(spread, 1)
    # The second test keeps a chance pattern among a handful of genes from counting.
    return (correlation >= MAX_CORRELATION) & (genes * correlation**2 > 20)
