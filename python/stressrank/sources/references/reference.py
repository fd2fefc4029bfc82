"""Another species to learn from, as the input check leaves it: one file, with what links it to the genes to rank."""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd
from scipy import sparse

from stressrank.core.blocks import ones_at

_TABLES = ("genes", "labels", "terms", "features", "orthologues", "shared_terms")
_ABOUT = "about.json"


@dataclass(frozen=True)
class Reference:
    """In its tables, `row` is a row of `genes`, and `gene` a row among the genes to rank."""

    species: str
    # `gene_id`, `symbol`, `description`, `sequence`, and `is_listed`: whether a file beside the labels has it.
    genes: pd.DataFrame
    # `row`, `stress`, `year`, and `from_mutant`.
    labels: pd.DataFrame
    # `row` and `term`.
    terms: pd.DataFrame
    # Numbers, with a row for each of `genes`.
    features: pd.DataFrame
    # `gene` and `row`, from the user's tables.
    orthologues: pd.DataFrame
    # `gene` and `term`, for the terms that the reference has too.
    shared_terms: pd.DataFrame
    # The last year that the test on later discoveries may know of, if there is such a test.
    cut_year: int | None = None

    @cached_property
    def term_names(self) -> pd.Index:
        return pd.Index(sorted(self.terms["term"].unique()))

    @cached_property
    def term_members(self) -> sparse.csr_array:
        """Its genes by `term_names`."""
        columns = self.term_names.get_indexer(self.terms["term"])
        return ones_at(self.terms["row"], columns, (len(self.genes), len(self.term_names)))

    @cached_property
    def proteins(self) -> dict[int, str]:
        """By row."""
        return self.genes["sequence"][self.genes["sequence"] != ""].to_dict()

    def until(self, year: int) -> Self:
        """With the labels that were known by then. One without a year might not have been."""
        return replace(self, labels=self.labels[self.labels["year"] <= year])

    def unlinked(self) -> Self:
        """Without what tables of orthologues and terms link it to the genes to rank by."""
        return replace(self, orthologues=self.orthologues.head(0), shared_terms=self.shared_terms.head(0))

    def save(self, path: Path) -> None:
        """The same content gives the same bytes."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_ABOUT), json.dumps({"species": self.species, "cut_year": self.cut_year}))
            for name in _TABLES:
                archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), getattr(self, name).to_parquet())

    @classmethod
    def load(cls, path: Path) -> Self:
        with zipfile.ZipFile(path) as archive:
            tables = {name: pd.read_parquet(io.BytesIO(archive.read(f"{name}.parquet"))) for name in _TABLES}
            about = json.loads(archive.read(_ABOUT))
        # Parquet does not keep the rows of a table that has no columns.
        tables["features"] = tables["features"].reindex(tables["genes"].index)
        return cls(**about, **tables)


def no_rows(**types: type | str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in types.items()})
