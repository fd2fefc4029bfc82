"""A layer is one source's blocks of evidence. A folder of typed files carries it between tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import Baseline, Block, Columns
from stressrank.io.files import read_json, write_json

_CONTENTS = "layer.json"
_STAND_IN = "stand_in"
_BLOCK_TYPES = {kind.__name__: kind for kind in Block.__subclasses__()}


@dataclass(frozen=True)
class Layer:
    """It has at most one block of each type."""

    name: str
    genes: int
    blocks: Sequence[Block]
    # Whether a bare protein is enough to make it.
    from_sequence: bool = False
    # If not, a poorer layer of another name that takes its place for bare proteins.
    stand_in: Layer | None = None

    def __post_init__(self) -> None:
        types = [type(block) for block in self.blocks]
        if len(set(types)) < len(types):
            raise ValueError(f"The layer {self.name} has two blocks of one type. Join them, or add another source.")
        for block in self.blocks:
            per_gene = block.values if isinstance(block, Baseline) else block.covered
            if per_gene is not None and len(per_gene) != self.genes:
                raise ValueError(
                    f"The layer {self.name} has {len(per_gene)} rows of {type(block).__name__}, for {self.genes} genes."
                )

    def block[BlockType: Block](self, kind: type[BlockType]) -> BlockType | None:
        return next((block for block in self.blocks if isinstance(block, kind)), None)

    @property
    def columns(self) -> pd.DataFrame:
        block = self.block(Columns)
        return block.table if block else pd.DataFrame(index=range(self.genes))

    @cached_property
    def covered(self) -> np.ndarray:
        """The genes that it knows something about."""
        covered = np.zeros(self.genes, bool)
        for block in self.blocks:
            if (by_block := block.covered) is not None:
                covered |= by_block
        return covered

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        blocks = {}
        for block in self.blocks:
            kind = type(block).__name__
            names = [field.name for field in fields(block)]  # type: ignore[arg-type]
            blocks[kind] = {name: _save(getattr(block, name), folder / f"{kind.lower()}_{name}") for name in names}
        contents = {"name": self.name, "genes": self.genes, "from_sequence": self.from_sequence, "blocks": blocks}
        write_json(contents, folder / _CONTENTS)
        if self.stand_in:
            self.stand_in.save(folder / _STAND_IN)

    @classmethod
    def load(cls, folder: Path, only: type[Block] = Block) -> Self:
        """`only` leaves the blocks of other types unread."""
        contents = read_json(folder / _CONTENTS)
        blocks = []
        for kind, saved in contents.pop("blocks").items():
            if issubclass(_BLOCK_TYPES[kind], only):
                values = {name: _load(entry, folder) for name, entry in saved.items()}
                blocks.append(_BLOCK_TYPES[kind](**values))
        stand_in = cls.load(folder / _STAND_IN, only) if (folder / _STAND_IN).exists() else None
        return cls(**contents, blocks=blocks, stand_in=stand_in)


def for_bare_proteins(layers: Iterable[Layer]) -> list[Layer]:
    chosen = [layer if layer.from_sequence else layer.stand_in for layer in layers]
    return [layer for layer in chosen if layer]


def load_layers(folders: Sequence[Path], only: type[Block] = Block) -> list[Layer]:
    """In order of name, since the order of columns sways a model's random choices."""
    layers = [Layer.load(folder, only) for folder in folders]
    return sorted(layers, key=lambda layer: layer.name)


def _save(value: Any, stem: Path) -> dict[str, Any]:
    """Gives the value's entry in the folder's contents."""
    if isinstance(value, pd.DataFrame) and value.columns.empty:
        # Parquet would not keep its number of rows.
        return {"rows": len(value)}
    if isinstance(value, pd.DataFrame):
        value.to_parquet(stem.with_suffix(".parquet"))
        return {"table": f"{stem.name}.parquet"}
    if isinstance(value, np.ndarray):
        np.save(stem.with_suffix(".npy"), value, allow_pickle=False)
        return {"array": f"{stem.name}.npy"}
    if sparse.issparse(value):
        sparse.save_npz(stem.with_suffix(".npz"), value)
        return {"sparse": f"{stem.name}.npz"}
    return {"value": value}


def _load(entry: dict[str, Any], folder: Path) -> Any:
    match entry:
        case {"rows": rows}:
            return pd.DataFrame(index=range(rows))
        case {"table": name}:
            return pd.read_parquet(folder / name)
        case {"array": name}:
            return np.load(folder / name)
        case {"sparse": name}:
            return sparse.load_npz(folder / name)
    return entry["value"]
