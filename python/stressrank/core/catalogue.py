"""What there is to show about each gene. No model learns from any of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import pandas as pd

NAMES = ["symbol", "description"]
_TABLES = ("genes", "levels", "fold_changes", "responses")


@dataclass(frozen=True)
class Catalogue:
    """Each table has a row for each gene to rank."""

    # `gene_id`, `symbol` and `description`. interpret/cataloguing.py adds what the inputs allow.
    genes: pd.DataFrame
    # Counts per million, by condition.
    levels: pd.DataFrame
    # Log2, by comparison.
    fold_changes: pd.DataFrame
    # Log2 fold changes by stress, with 0 for those that are not significant.
    responses: pd.DataFrame
    term_names: dict[str, str] = field(default_factory=dict)
    # A web address, with {gene} for the ID.
    link: str = ""

    @classmethod
    def of_ids(cls, gene_ids: list[str]) -> Self:
        genes = pd.DataFrame({"gene_id": gene_ids, "symbol": "", "description": ""})
        return cls(genes, genes[[]], genes[[]], genes[[]])

    @classmethod
    def load_or_bare(cls, path: Path | None, gene_ids: list[str]) -> Self:
        return cls.load(path) if path else cls.of_ids(gene_ids)

    def save(self, path: Path) -> None:
        table = pd.concat([getattr(self, name).add_prefix(f"{name}:") for name in _TABLES], axis=1)
        table.attrs = {"term_names": self.term_names, "link": self.link}
        path.parent.mkdir(parents=True, exist_ok=True)
        table.to_parquet(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = pd.read_parquet(path)
        about = table.attrs
        # pandas would copy them at every step.
        table.attrs = {}
        tables = {name: _columns_under(table, f"{name}:") for name in _TABLES}
        return cls(**tables, **about)


def with_names(table: pd.DataFrame, names: pd.DataFrame, place: int | None = None) -> pd.DataFrame:
    """The table with each gene's symbol and description, from the column `place` on, or else at the end."""
    found = names.set_index("gene_id")[NAMES].reindex(table["gene_id"], fill_value="")
    named = table.drop(columns=NAMES, errors="ignore")
    start = len(named.columns) if place is None else place
    for offset, name in enumerate(NAMES):
        named.insert(start + offset, name, found[name].to_numpy())
    return named


def _columns_under(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    own = table.loc[:, table.columns.str.startswith(prefix)]
    return own.rename(columns=lambda name: name.removeprefix(prefix))
