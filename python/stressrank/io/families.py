"""Genes' families: two columns, or OrthoFinder's tables."""

from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.formats import FAMILIES, FamiliesFormat
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.ids import GeneIndex
from stressrank.io.limits import ANNOTATION
from stressrank.io.tables import GENE_HEADINGS, NO_VALUE, Table, find_format, has_header, read_table

_FAMILY_HEADINGS = ("family", "family_id", "gene_family", "gf_id", "orthogroup", "cluster", "group")
_NO_FAMILY = (*NO_VALUE, "unassigned", "unknown", "singleton", "unclassified")


def read_users_families(path: Path, index: GeneIndex) -> pd.DataFrame:
    """Distinct rows of `gene_id` and `family`."""
    format = None if has_header(path, GENE_HEADINGS, ANNOTATION) else find_format(path, FAMILIES, ANNOTATION)
    table = read_table(path, (*GENE_HEADINGS, *_FAMILY_HEADINGS), header=False, format=format, limit=ANNOTATION)
    if table.cells.shape[1] > 2 and not table.has_header:
        table = read_table(path, limit=ANNOTATION)
    rows = _by_species(table, format, index) if format else _two_columns(table, index)
    rows = rows[~rows["family"].str.lower().isin(_NO_FAMILY)].drop_duplicates()
    if rows.empty:
        raise InputError(f"{path.name} gives no gene a family.")
    return rows


def _two_columns(table: Table, index: GeneIndex) -> pd.DataFrame:
    family = table.heading(*_FAMILY_HEADINGS)
    if family is None and table.cells.shape[1] != 2:
        table.column("family")
    others = [name for name in table.cells if name != family]
    if not others:
        raise InputError(f"{table.name} needs two columns: genes, and their families.")
    # Clustering tools put the family, or its first gene, before the member.
    gene = (
        gene_heading(table)
        if table.heading(*GENE_HEADINGS[:-1])
        else index.best_of([*map(table.cells.get, others)]).name
    )
    family = family or next(name for name in others if name != gene)
    table = gene_rows(table, gene)
    table.record("a table of genes' families", [gene, family])
    # Only after a digit, since descriptions hold commas too.
    listed = table.cells[family].str.replace(r"(\d)\s*[,;|]\s*([A-Za-z]+:?\d)", "\\1\t\\2", regex=True)
    rows = pd.DataFrame({"gene_id": gene_ids(table, gene), "family": listed})
    return _one_a_row(_one_a_row(rows, "family", r"\t"), "gene_id", r",\s*")


def _one_a_row(rows: pd.DataFrame, heading: str, separator: str) -> pd.DataFrame:
    if rows[heading].str.contains(separator).any():
        rows = rows.assign(**{heading: rows[heading].str.split(separator, regex=True)}).explode(heading).astype("str")
    return rows[rows[heading] != ""]


def _by_species(table: Table, format: FamiliesFormat, index: GeneIndex) -> pd.DataFrame:
    """The columns that hold the genes to rank. A polyploid's subgenomes may have one each."""
    families = table.column(format.family)
    members = {
        name: _one_a_row(pd.DataFrame({"gene_id": column, "family": families}), "gene_id", r"[,\s]+")
        for name, column in table.cells.drop(columns=table.headings(format.family, *format.about)).items()
    }
    if not members:
        raise InputError(f"{table.name} needs a column of genes beside the orthogroups.")
    matched = {name: set(index.pairs(rows["gene_id"])["gene"]) for name, rows in members.items()}
    best, *others = sorted(matched, key=lambda name: len(matched[name]), reverse=True)
    used = [best]
    for name in others:
        if 2 * len(matched[name] & matched[best]) > len(matched[best]):
            raise InputError(
                f"{table.name}: the columns {best} and {name} both have the IDs of the genes to rank. Delete the "
                "other species' column."
            )
        if 2 * len(matched[name] - matched[best]) > members[name]["gene_id"].nunique() / 2:
            used.append(name)
    table.record(format.name, [families.name, *used])
    return pd.concat([members[name] for name in used])
