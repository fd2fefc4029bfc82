"""All layers together, in the forms that models need. Nothing here depends on a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from stressrank.io.layers import Layer, Links


class Evidence:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = {layer.name: layer for layer in layers}
        self.layer_of: dict[str, str] = {}
        columns = {}
        for layer in layers:
            for heading, column in layer.columns.items():
                name = f"{layer.name}_{heading}" if heading in columns or heading == "gene_id" else heading
                columns[name], self.layer_of[name] = column, layer.name
        self.columns = pd.DataFrame(columns, layers[0].columns.index, dtype=float)

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def covered(self) -> np.ndarray:
        """The genes that some layer knows something about."""
        return self.columns.notna().any(axis=1).to_numpy()

    @cached_property
    def terms(self) -> Links:
        layer = self.layers.get("terms")
        return layer.links if layer and layer.links else Links(sparse.csr_array((len(self), 0), dtype=np.float32), [])

    @cached_property
    def standardised(self) -> pd.DataFrame:
        """Centred normal scores. A missing value sits at the centre, and a flag says that it is missing."""
        varying = self.columns.loc[:, self.columns.nunique() > 1]
        scores = varying.apply(
            lambda c: c.rank(method="dense") if c.nunique() == 2 else ndtri(c.rank() / (c.count() + 1))
        )
        missing = self.columns.isna()
        patterns = {column.to_numpy().tobytes(): name for name, column in list(missing.items())[::-1] if column.any()}
        flags = missing[list(patterns.values())].add_suffix(" is missing")
        return pd.concat([(scores - scores.mean()).fillna(0), flags], axis=1).astype(np.float32)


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
