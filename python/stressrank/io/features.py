"""Gene tables and gene lists."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.ids import gene_ids
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import heading_key, is_row_numbers, read_table


def read_features(path: Path, drop: Collection[str] = ()) -> tuple[pd.DataFrame, list[str]]:
    """Numbers indexed by gene ID, and the headings dropped. A gene list comes back with no columns."""
    table = read_table(path, header=False)
    if table.cells.shape[1] == 1:
        return pd.DataFrame(index=gene_ids(table).drop_duplicates()), []
    if not table.has_header:
        table = read_table(path)
        if pd.to_numeric(table.cells.columns[1:], errors="coerce").notna().all():
            raise InputError(f"{table.name} has no header. Add a first row that names its columns.")
    ids = gene_ids(table, unique=True)
    unwanted = {heading_key(name) for name in drop}
    dropped = [name for name in table.cells if heading_key(name) in unwanted]
    cells = table.cells.drop(columns=[ids.name, *dropped])
    cells = cells.drop(columns=[name for name, column in cells.items() if is_row_numbers(column)])
    if cells.columns.empty and not dropped:
        # A list of genes, saved with its row numbers.
        return pd.DataFrame(index=ids), []
    if cells.columns.empty:
        raise InputError(f"--drop_features leaves {table.name} with no columns. Leave the file out instead.")
    numbers = to_numbers(table, cells, remedy="Correct it, or leave the column out with --drop_features.")
    return numbers.set_axis(ids), dropped
