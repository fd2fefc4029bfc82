"""All layers together, in the forms that models need. Nothing here depends on a label."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from stressrank.io.layers import Layer, Links

_View = TypeVar("_View")


def normal_scores(column: pd.Series) -> pd.Series:
    """Centred, and as a standard normal would be spread unless there are only two values."""
    scores = column.rank(method="dense") if column.nunique() == 2 else ndtri(column.rank() / (column.count() + 1))
    return scores - scores.mean()


class Evidence:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers: dict[str, Layer] = {}
        self.layer_of: dict[str, str] = {}
        for layer in layers:
            taken = {heading: f"{layer.name}_{heading}" for heading in (*self.layer_of, "gene_id")}
            self.layers[layer.name] = replace(layer, columns=layer.columns.rename(columns=taken))
            self.layer_of |= dict.fromkeys(self.layers[layer.name].columns, layer.name)
        self.columns = pd.concat([layer.columns for layer in self.layers.values()], axis=1).astype(float)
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
        """Genes by genes: partners for `interactions`, and likeness to the labelled genes for `proteins`."""
        links = self.layers[layer].links if layer in self.layers else None
        return links.matrix if links else None

    @cached_property
    def standardised(self) -> pd.DataFrame:
        """Normal scores. A missing value sits at the centre, and a flag says that it is missing."""
        scores = self.columns.loc[:, self.columns.nunique() > 1].apply(normal_scores).fillna(0)
        missing = self.columns.isna()
        patterns = {column.to_numpy().tobytes(): name for name, column in list(missing.items())[::-1] if column.any()}
        table = pd.concat([scores, missing[list(patterns.values())].add_suffix(" is missing")], axis=1)
        # Models need some column, even if every one is constant or gave the label away.
        return (table if table.shape[1] else table.assign(nothing=0)).astype(np.float32)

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

    @property
    def shape(self) -> tuple[int]:
        return (len(self.rows),)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray | slice | tuple) -> "Genes":
        return Genes(self.evidence, self.rows[chosen])
