"""Protein interactions: STRING's files, or any edge list."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import Table, heading_key, read_table_parts

_ENDS = (
    ("protein1", "protein2"),
    ("gene_a", "gene_b"),
    ("gene1", "gene2"),
    ("node1", "node2"),
    ("protein_a", "protein_b"),
    ("source", "target"),
    ("from", "to"),
)
_SCORE_HEADINGS = ("combined_score", "score", "confidence")
_HEADINGS = (*(name for ends in _ENDS for name in ends), *_SCORE_HEADINGS, "weight")
_CHANNELS = ("neighborhood", "fusion", "cooccurence", "coexpression", "experimental", "experiments", "database")
_STRING_PRIOR = 0.041
_TAXON = r"^\d+\."


def read_edges(path: Path, *, text_mining: bool = False) -> Iterator[pd.DataFrame]:
    """Parts of `a`, `b` and, where the file has one, `score` on the file's own scale."""
    for table in read_table_parts(path, _HEADINGS, header=False):
        if table.cells.shape[1] < 2:
            raise InputError(f"{table.name} needs two columns: the two ends of each interaction.")
        edges = pd.DataFrame(
            {
                end: table.require_filled(table.column(*names, position=position), "interaction partner")
                for position, (end, names) in enumerate(zip("ab", zip(*_ENDS, strict=True), strict=True))
            }
        )
        score = _score(table, text_mining)
        yield edges if score is None else edges.assign(score=score)


def read_aliases(path: Path) -> Iterator[pd.DataFrame]:
    """Parts of `protein` and `alias`."""
    for table in read_table_parts(path, ("string_protein_id", "alias"), header=False):
        protein = table.column("string_protein_id", position=0)
        yield pd.DataFrame({"protein": protein, "alias": table.column("alias", position=1)})


def has_channels(path: Path) -> bool:
    return next(read_table_parts(path, _HEADINGS, header=False, rows=1)).heading("textmining") is not None


def without_taxon(proteins: pd.Series) -> pd.Series:
    return proteins.str.replace(_TAXON, "", regex=True)


def _score(table: Table, text_mining: bool) -> pd.Series | None:
    channels = [name for name in table.cells if heading_key(str(name)).removesuffix("_transferred") in _CHANNELS]
    if table.heading("textmining") and channels and not text_mining:
        # Text mining scores how much was written about a gene, and so does a label from the literature.
        beyond_prior = (to_numbers(table, table.cells[channels]) / 1000 - _STRING_PRIOR) / (1 - _STRING_PRIOR)
        combined = 1 - (1 - beyond_prior.clip(lower=0)).prod(axis=1)
        return np.round(1000 * (combined * (1 - _STRING_PRIOR) + _STRING_PRIOR))
    heading: str | int | None = table.heading(*_SCORE_HEADINGS)
    if not table.has_header and table.cells.shape[1] > 2 and table.cells[0].str.match(_TAXON).all():
        heading = table.cells.columns[-1]
    return None if heading is None else to_numbers(table, table.cells[[heading]]).iloc[:, 0]
