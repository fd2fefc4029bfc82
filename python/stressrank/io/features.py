"""Gene tables and gene lists."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.layout import heading_key
from stressrank.io.numbers import at_the_extremes, to_numbers
from stressrank.io.tables import is_row_numbers, read_table


def read_features(path: Path, drop: Collection[str] = ()) -> tuple[pd.DataFrame, list[str]]:
    """Numbers indexed by gene ID, and the headings dropped. A gene list comes back with no columns."""
    table = read_table(path, header=False)
    if table.cells.shape[1] > 1 and not table.has_header:
        table = read_table(path)
        if pd.to_numeric(table.cells.columns[1:], errors="coerce").notna().all():
            raise InputError(f"{table.name} has no header. Add a first row that names its columns.")
    gene = gene_heading(table)
    table = gene_rows(table, gene)
    unwanted = {heading_key(name) for name in drop}
    dropped = [name for name in table.cells if heading_key(str(name)) in unwanted]
    # Names are never evidence.
    cells = table.cells.drop(columns=list({gene, *dropped, *table.headings("symbol", "description")}))
    cells = cells.drop(columns=[name for name, column in cells.items() if is_row_numbers(column)])
    if cells.columns.empty and not dropped:
        table.record("a list of genes", [gene])
        return pd.DataFrame(index=gene_ids(table, gene).drop_duplicates()), []
    if cells.columns.empty:
        raise InputError(f"--drop_features leaves {table.name} with no columns. Leave the file out instead.")
    ids = gene_ids(table, gene, unique=True)
    numbers = to_numbers(table, cells, remedy="Correct it, or leave the column out with --drop_features.")
    table.record("a table of genes' numbers", [gene, *cells])
    return numbers.apply(at_the_extremes).set_axis(ids), dropped
