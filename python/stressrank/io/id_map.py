"""The table of equivalent IDs. Only its columns of IDs are read."""

import re
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.id_systems import is_locus, is_sequence_name, split_names
from stressrank.io.layout import heading_key
from stressrank.io.limits import ANNOTATION
from stressrank.io.tables import NO_VALUE, read_table

# Rows of cells, each with the names that it lists.
IdMap = list[list[list[str]]]

_WORDS_OF_OTHER_COLUMNS = {
    *("chr", "chrom", "chromosome", "scaffold", "contig", "seqid", "start", "end", "stop", "pos", "position", "strand"),
    *("length", "description", "desc", "defline", "product", "function", "note", "type", "biotype", "class", "source"),
    *("score", "evalue", "identity", "family", "orthogroup", "domain", "hit", "arabi", "species", "taxon"),
}
_NO_ID = r"[+-]|[+-]?\d*[.,]\d+(?:[eE][+-]?\d+)?|.+:\d+(?:-|\.\.)\d+.*|(?:GO:|IPR|PF|PTHR|KOG|OG)\d{4,}.*"
_SAMPLED_ROWS = 2000
# A chromosome or a category stands beside more genes than this, on average.
_MAX_GENES_PER_VALUE = 3


def read_id_map(path: Path | None) -> IdMap:
    """Each cell may list several IDs, and `None` means none."""
    if path is None:
        return []
    table = read_table(path, header=False, limit=ANNOTATION)
    columns = _id_columns(table.cells, table.has_header)
    if len(columns) < 2:
        others = [str(column.iloc[0]) for name, column in table.cells.items() if name not in columns]
        hint = f" These start columns that hold something else: {examples(others)}." if others else ""
        raise InputError(f"{table.name} needs two or more columns of equivalent IDs.{hint}")
    table.record("a table of equivalent IDs", columns)
    listed = [[_names(cell) for cell in table.cells[name].tolist()] for name in columns]
    return [list(row) for row in zip(*listed, strict=True)]


def id_map_lines(id_map: IdMap) -> list[str]:
    return ["\t".join(",".join(cell) or "None" for cell in row) for row in id_map]


def _names(cell: str) -> list[str]:
    if " " in cell and _is_prose(cell):
        return []
    return [name for name in split_names(cell) if name.lower() not in NO_VALUE]


def _is_prose(cell: str) -> bool:
    """Names in a list have commas or numbers. Words have neither."""
    spaced = [item.split() for item in re.split(r"[,;|]|///", cell) if len(item.split()) > 1]
    return any(word.isalpha() for words in spaced for word in words)


def _id_columns(cells: pd.DataFrame, has_header: bool) -> list:
    sampled = cells.iloc[:: 1 + len(cells) // _SAMPLED_ROWS]
    of_loci: list[object] = []
    of_symbols: list[object] = []
    for name, column in sampled.items():
        # A header that names no gene column is still the first row.
        heading = str(name) if has_header else column.iloc[0]
        values = column[~column.str.lower().isin(NO_VALUE)]
        if values.empty or _heads_other_column(heading):
            continue
        foreign = values.str.fullmatch(_NO_ID) | values.map(is_sequence_name).astype(bool)
        if foreign.mean() < 0.5 and values.map(_is_prose).mean() < 0.3:
            (of_loci if values.map(is_locus).mean() > 0.5 else of_symbols).append(name)
    kept = of_loci + [name for name in of_symbols if not _is_shared_widely(cells, name, of_loci or of_symbols)]
    return [name for name in cells if name in kept]


def _heads_other_column(heading: str) -> bool:
    """The first cell may be an ID, as evm.TU.scaffold_1.5 is."""
    is_id = is_locus(heading) or re.search(r"\.\d", heading)
    return not is_id and not _WORDS_OF_OTHER_COLUMNS.isdisjoint(heading_key(heading).split("_"))


def _is_shared_widely(cells: pd.DataFrame, name: object, references: list) -> bool:
    """Counted against the column with the fewest IDs, since a table of transcripts repeats each gene."""
    rows = cells[~cells[name].str.lower().isin(NO_VALUE)]
    genes = min((rows[other].nunique() for other in references if other != name), default=0)
    return genes > max(_MAX_GENES_PER_VALUE * rows[name].nunique(), 9)
