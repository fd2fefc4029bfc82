"""Evidence that is kept from a model, because it gives the label away."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from stressrank.core.blocks import Block, Columns, Responses, Sets
from stressrank.core.evidence import Evidence
from stressrank.core.layers import Layer
from stressrank.core.stored import Stored


@dataclass(frozen=True)
class LeftOut(Stored):
    kind = "left out"

    columns: frozenset[str] = frozenset()
    sets: frozenset[str] = frozenset()
    layers: frozenset[str] = frozenset()

    @staticmethod
    def by_any(folds: Iterable[LeftOut]) -> LeftOut:
        """All that some fold left out."""
        together = LeftOut()
        for fold in folds:
            together = LeftOut(
                together.columns | fold.columns, together.sets | fold.sets, together.layers | fold.layers
            )
        return together

    def removed_from(self, evidence: Evidence) -> Evidence:
        if self == LeftOut():
            return evidence

        def reduce() -> Evidence:
            layers = [replace(layer, blocks=self._kept_blocks(layer)) for layer in evidence.layers.values()]
            return Evidence(layers, evidence.positions)

        return evidence.cached(self, reduce)

    def _kept_blocks(self, layer: Layer) -> list[Block]:
        if layer.name in self.layers:
            # No model learns from these, but the papers' protocols pick their negatives by them.
            return [block for block in layer.blocks if isinstance(block, Responses)]

        kept = [block for block in layer.blocks if not isinstance(block, Columns | Sets)]
        sets = layer.block(Sets)
        if sets:
            sets = sets.without(self.sets)
            kept.append(sets)
        columns = layer.block(Columns)
        if columns:
            table = columns.table.drop(columns=list(self.columns), errors="ignore")
            if sets and columns.counts_sets:
                table = pd.DataFrame({name: sets.counts() for name in table}, table.index)
            kept.append(replace(columns, table=table))
        return kept
