"""All layers together, as models take them. Nothing here depends on a label."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd

from stressrank.core.blocks import Block, Columns, Sequences, Sets
from stressrank.core.layers import Layer, for_bare_proteins
from stressrank.core.scales import Scales


class Evidence:
    """`positions` gives each gene's row among the genes that the model learns from, or NO_ROW.

    They differ from the genes' own rows only when a saved model scores other evidence.
    """

    def __init__(self, layers: Sequence[Layer], positions: np.ndarray | None = None) -> None:
        self.layers: dict[str, Layer] = {}
        self.layer_of_column: dict[str, str] = {}
        for layer in layers:
            own = _with_distinct_columns(layer, taken=[*self.layer_of_column, "gene_id"])
            self.layers[layer.name] = own
            self.layer_of_column |= dict.fromkeys(own.columns, layer.name)

        tables = [layer.columns for layer in self.layers.values()]
        self.columns = pd.concat(tables, axis=1).astype(float)
        self.positions = np.arange(len(self.columns)) if positions is None else positions
        self._cache: dict[Hashable, Any] = {}
        self._lock = RLock()

    def __len__(self) -> int:
        return len(self.columns)

    def blocks[BlockType: Block](self, kind: type[BlockType]) -> dict[str, BlockType]:
        """Every block of a type, by the name of its layer."""
        found = {name: layer.block(kind) for name, layer in self.layers.items()}
        return {name: block for name, block in found.items() if block is not None}

    def sets(self, layer: str) -> Sets:
        """A layer's sets. They are empty if it has none."""
        return self.blocks(Sets).get(layer) or Sets.empty(len(self))

    @cached_property
    def sequences(self) -> np.ndarray:
        """Each gene's protein, or an empty text."""
        for block in self.blocks(Sequences).values():
            return block.table["sequence"].to_numpy(object)
        return np.full(len(self), "", object)

    @property
    def sequence_layers(self) -> list[str]:
        return [name for name, layer in self.layers.items() if layer.from_sequence]

    @cached_property
    def of_bare_proteins(self) -> Evidence | None:
        """What is left with proteins alone. None if that is nothing, or everything."""
        layers = for_bare_proteins(self.layers.values())
        if not layers or len(self.sequence_layers) == len(self.layers):
            return None
        return Evidence(layers, self.positions)

    @cached_property
    def covered(self) -> np.ndarray:
        """The genes that some layer knows something about."""
        return np.any([layer.covered for layer in self.layers.values()], axis=0)

    @cached_property
    def scales(self) -> Scales:
        return Scales.of(self.columns)

    @cached_property
    def standardised(self) -> np.ndarray:
        return self.scales.apply(self.columns)

    def only(self, names: Collection[str]) -> Evidence:
        """The evidence of these layers alone."""
        kept = [layer for layer in self.layers.values() if layer.name in names]
        if len(kept) == len(self.layers):
            return self
        return self.cached(frozenset(names), lambda: Evidence(kept, self.positions))

    def cached[Made](self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What `make` gives, made once for all the folds that share this evidence."""
        with self._lock:
            if key not in self._cache:
                self._cache[key] = make()
            return self._cache[key]


def _with_distinct_columns(layer: Layer, taken: list[str]) -> Layer:
    """A column whose name is taken gets its layer's name in front."""
    names = {name: f"{layer.name}_{name}" for name in taken}
    blocks = [block.renamed(names) if isinstance(block, Columns) else block for block in layer.blocks]
    return replace(layer, blocks=blocks)


@dataclass(frozen=True)
class Genes:
    """Some genes' evidence. This is the X that every model takes, and it can be indexed as scikit-learn expects."""

    evidence: Evidence
    rows: np.ndarray
    # For every gene of the evidence, its group of relatives. A model's inner folds must not part a group.
    groups: np.ndarray | None = None
    # The stress to learn. It says which of another species' genes count as known.
    stress: str = ""

    @classmethod
    def all(cls, evidence: Evidence) -> Genes:
        return cls(evidence, np.arange(len(evidence)))

    @property
    def own_groups(self) -> np.ndarray:
        """Without groups, each gene is its own."""
        return self.rows if self.groups is None else self.groups[self.rows]

    @property
    def positions(self) -> np.ndarray:
        return self.evidence.positions[self.rows]

    @property
    def shape(self) -> tuple[int]:
        return (len(self.rows),)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray | slice | tuple) -> Genes:
        return replace(self, rows=self.rows[chosen])

    def batches(self, size: int) -> list[Genes]:
        """The genes in parts of at most this size. There is always one part."""
        starts = range(0, max(len(self), 1), size)
        return [self[start : start + size] for start in starts]
