"""A layer of evidence, and the folder of plain files that carries it between tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.io.files import read_json, write_json
from stressrank.io.findings import Findings
from stressrank.io.ids import Match

# Fewer genes than this may have one value by chance.
SURELY_CONSTANT = 20


@dataclass(frozen=True)
class Links:
    """A sparse matrix with one row per gene, and what its columns stand for."""

    matrix: sparse.csr_array
    names: list[str]
    # For homology: those of the links that chance does not explain.
    clear: sparse.csr_array | None = None

    def named(self, names: list[str]) -> sparse.csr_array:
        """The matrix with these columns, empty where it has none of that name."""
        if names == self.names:
            return self.matrix
        padded = sparse.hstack([self.matrix, sparse.csr_array((self.matrix.shape[0], 1), dtype=np.float32)], "csr")
        return padded[:, pd.Index(self.names).get_indexer(names)]


@dataclass
class Layer:
    """Rows follow the genes to rank. NaN means that the layer knows nothing of a gene."""

    name: str
    columns: pd.DataFrame
    links: Links | None = None
    matches: list[Match] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Columns that flag a gene list. They have a value for every gene, but cover only those on the list.
    lists: list[str] = field(default_factory=list)
    # Descriptions too wide for the gene table, such as embeddings.
    vectors: np.ndarray | None = None
    # What protocols need, and no model sees as a feature: p-values, or the proteins' sequences.
    aside: pd.DataFrame = field(default_factory=pd.DataFrame)

    def save(self, folder: Path) -> None:
        about = {
            "name": self.name,
            "genes": len(self.columns),
            "lists": self.lists,
            "links": self.links and self.links.names,
        }
        write_json(about, folder / "layer.json")
        Findings(self.notes, self.matches).save(folder)
        self.columns.to_parquet(folder / "columns.parquet", index=False)
        self.aside.to_parquet(folder / "aside.parquet", index=False)
        if self.vectors is not None:
            np.save(folder / "vectors.npy", self.vectors)
        if self.links:
            sparse.save_npz(folder / "links.npz", self.links.matrix)
        if self.links and self.links.clear is not None:
            sparse.save_npz(folder / "clear_links.npz", self.links.clear)

    @classmethod
    def load(cls, folder: Path) -> "Layer":
        about = read_json(folder / "layer.json")
        columns = pd.read_parquet(folder / "columns.parquet").reindex(range(about["genes"]))
        links = None
        if about["links"] is not None:
            clear = sparse.load_npz(folder / "clear_links.npz") if (folder / "clear_links.npz").exists() else None
            links = Links(sparse.load_npz(folder / "links.npz"), about["links"], clear)
        vectors = np.load(folder / "vectors.npy") if (folder / "vectors.npy").exists() else None
        aside = pd.read_parquet(folder / "aside.parquet")
        return cls(about["name"], columns, links, lists=about["lists"], vectors=vectors, aside=aside)

    @property
    def covered(self) -> np.ndarray:
        """The genes that it knows something about."""
        flags = self.columns.columns.isin(self.lists)
        known = self.columns.loc[:, ~flags].notna().any(axis=1) | (self.columns.loc[:, flags] == 1).any(axis=1)
        return known.to_numpy() if self.vectors is None else ~np.isnan(self.vectors[:, 0])


def per_gene(values: pd.DataFrame, pairs: pd.DataFrame, genes: int) -> pd.DataFrame:
    """A file's rows laid out by gene, averaged where several rows name one gene."""
    rows = values.iloc[pairs["row"]].astype(float)
    return rows.groupby(pairs["gene"].to_numpy()).mean().reindex(range(genes))


def load_layers(folders: Sequence[Path]) -> list[Layer]:
    """In order of name, since the order of columns sways a model's random choices."""
    return sorted(map(Layer.load, folders), key=lambda layer: layer.name)
