"""Two-column tables that give genes their terms or their families."""

from pathlib import Path

import pandas as pd

from stressrank.io.ids import gene_ids
from stressrank.io.tables import GENE_HEADINGS, read_table

_OTHER_HEADINGS = {"term": ("GO term accession", "go_id", "Interpro ID"), "family": ("orthogroup",)}
_NO_VALUE = ["", "-", "NA", "N/A", "None", "nan"]


def read_pairs(path: Path, heading: str) -> pd.DataFrame:
    """Distinct rows of `gene_id` and `value`. A cell may list several accessions."""
    table = read_table(path, (*GENE_HEADINGS, heading), header=False)
    if table.cells.shape[1] > 2 and not table.has_header:
        table = read_table(path)
    ids = gene_ids(table)
    other = None if table.cells.shape[1] > 2 else 1 if ids.name == table.cells.columns[0] else 0
    values = table.column(heading, f"{heading}_id", *_OTHER_HEADINGS.get(heading, ()), position=other)
    # Only after a digit, since descriptions hold commas too.
    listed = values.str.replace(r"(\d)\s*[,;|]\s*([A-Za-z]+:?\d)", "\\1\t\\2", regex=True).str.split("\t")
    pairs = pd.DataFrame({"gene_id": ids, "value": listed}).explode("value").astype("str")
    return pairs[~pairs["value"].isin(_NO_VALUE)].drop_duplicates()


def read_families(path: Path) -> pd.DataFrame:
    """A table of our own: each gene's position among the genes to rank, and its family."""
    return pd.read_csv(path, sep="\t", dtype={"family": str}, na_filter=False)
