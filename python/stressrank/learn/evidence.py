"""All layers together, in the forms that models need. Nothing here depends on a label."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.io.layers import Layer, Links
from stressrank.learn.scales import Scales

NEW = -1
_View = TypeVar("_View")


class Evidence:
    """For a saved model, `positions` gives each gene's row among the genes that it was made from, or NEW."""

    def __init__(self, layers: Sequence[Layer], positions: np.ndarray | None = None) -> None:
        self.layers: dict[str, Layer] = {}
        self.layer_of: dict[str, str] = {}
        for layer in layers:
            taken = {heading: f"{layer.name}_{heading}" for heading in (*self.layer_of, "gene_id")}
            self.layers[layer.name] = replace(layer, columns=layer.columns.rename(columns=taken))
            self.layer_of |= dict.fromkeys(self.layers[layer.name].columns, layer.name)
        self.columns = pd.concat([layer.columns for layer in self.layers.values()], axis=1).astype(float)
        self.positions = np.arange(len(self.columns)) if positions is None else positions
        self._made: dict[Hashable, Any] = {}
        self._lock = RLock()

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def covered(self) -> np.ndarray:
        """The genes that some layer knows something about."""
        return np.any([layer.covered for layer in self.layers.values()], axis=0)

    @cached_property
    def terms(self) -> Links:
        layer = self.layers.get("terms")
        return layer.links if layer and layer.links else Links(sparse.csr_array((len(self), 0), dtype=np.float32), [])

    def links(self, layer: str) -> sparse.csr_array | None:
        """Partners among these genes for `interactions`. For `proteins`, likeness to labelled genes, by position."""
        links = self.layers[layer].links if layer in self.layers else None
        return links.matrix if links else None

    @cached_property
    def scales(self) -> Scales:
        return Scales.of(self.columns)

    @cached_property
    def standardised(self) -> np.ndarray:
        return self.scales.apply(self.columns)

    def only(self, names: Collection[str]) -> "Evidence":
        kept = [layer for layer in self.layers.values() if layer.name in names]
        if len(kept) == len(self.layers):
            return self
        return self.view(lambda _: Evidence(kept, self.positions), frozenset(names))

    def view(self, make: Callable[["Evidence"], _View], key: Hashable = None) -> _View:
        """`make(self)`, made once and shared by all folds."""
        with self._lock:
            if (key := key or make) not in self._made:
                self._made[key] = make(self)
            return self._made[key]


@dataclass(frozen=True)
class Genes:
    """Some genes' evidence: the X that every model takes, indexable as scikit-learn expects."""

    evidence: Evidence
    rows: np.ndarray
    # For every gene of the evidence: its group of relatives, which a model's inner folds must not part.
    groups: np.ndarray | None = None

    @property
    def own_groups(self) -> np.ndarray:
        return self.rows if self.groups is None else self.groups[self.rows]

    @property
    def shape(self) -> tuple[int]:
        return (len(self.rows),)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray | slice | tuple) -> "Genes":
        return replace(self, rows=self.rows[chosen])

    def blocks(self, size: int) -> list["Genes"]:
        return [self[start : start + size] for start in range(0, max(len(self), 1), size)]
