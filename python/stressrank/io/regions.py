"""QTL or GWAS intervals, and gene lists, as the genes that lie in each."""

import re
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import stem
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.intervals import (
    REGION_HEADINGS,
    SEQUENCE_HEADINGS,
    are_written_intervals,
    columns_of_intervals,
    position_headings,
    written_intervals,
)
from stressrank.io.positions import gene_spans, genes_within
from stressrank.io.readings import record
from stressrank.io.tables import GENE_HEADINGS, Table, open_table, read_table

_PADDING = ' \t,;"\n'


def read_regions(
    path: Path, index: GeneIndex, exons: pd.DataFrame | None
) -> tuple[pd.DataFrame, list[Match], list[str]]:
    """Rows of region and gene, how the IDs matched, and notes. Intervals need the annotation's exons."""
    with open_table(path) as text:
        stripped = {number: line.strip(_PADDING) for number, line in enumerate(text, 1)}
    lines = {number: line for number, line in stripped.items() if line and line[0] != "#"}
    first_cells = [re.split('[\t,;"]', line, maxsplit=1)[0].strip() for line in lines.values()]
    if "//" in first_cells:
        record(path.name, "QTG-Finder's lists of genes", ["names", "genes"])
        listed = _separated_lists(first_cells)
    elif are_written_intervals(lines.values()):
        return _genes_within(written_intervals(lines, path.name), path.name, index, exons)
    else:
        table = read_table(path, (*GENE_HEADINGS, *SEQUENCE_HEADINGS), header=False)
        if _holds_intervals(table, exons is not None):
            return _genes_within(columns_of_intervals(table), path.name, index, exons)
        listed = _listed_genes(table, stem(path), index)
    pairs, match = index.join(listed["id"], path.name)
    return pd.DataFrame({"region": listed["region"].to_numpy()[pairs["row"]], "gene": pairs["gene"]}), [match], []


def _holds_intervals(table: Table, has_annotation: bool) -> bool:
    if not table.has_header:
        return table.cells.shape[1] > 2
    if not table.heading(*SEQUENCE_HEADINGS):
        return False
    if not table.heading(*(name for name in GENE_HEADINGS if name.startswith("gene"))):
        return True
    # Beside a column of genes, the positions are each gene's own unless a QTL has just one interval.
    name = table.heading(*REGION_HEADINGS)
    positions = position_headings(table)
    if not (name and positions and has_annotation):
        return False
    by_region = table.cells.groupby([name, table.heading(*SEQUENCE_HEADINGS)])
    return bool(by_region[positions[0]].nunique().max() == 1)


def _listed_genes(table: Table, name_of_all: str, index: GeneIndex) -> pd.DataFrame:
    gene = gene_heading(table)
    if not table.has_header and table.cells.shape[1] == 2:
        gene = index.best_of([column for _, column in table.cells.items()]).name
    table = gene_rows(table, gene)
    others = [name for name in table.cells if name != gene]
    named = [name for name in table.headings(*REGION_HEADINGS) if name != gene] or (others if len(others) == 1 else [])
    table.record("lists of genes by region" if named else "one region's genes", [gene, *named[:1]])
    names = table.require_filled(table.cells[named[0]], "region") if named else name_of_all
    return pd.DataFrame({"region": names, "id": gene_ids(table, gene)})


def _separated_lists(lines: list[str]) -> pd.DataFrame:
    """QTG-Finder's format: `//`, the QTL's name, then its genes."""
    blocks = [block.strip("\n").split("\n") for block in re.split(r"(?m)^//$", "\n".join(lines))]
    return pd.DataFrame(
        [(name, gene) for name, *genes in blocks for gene in genes], columns=["region", "id"], dtype="str"
    )


def _genes_within(
    intervals: pd.DataFrame, source: str, index: GeneIndex, exons: pd.DataFrame | None
) -> tuple[pd.DataFrame, list[Match], list[str]]:
    if exons is None:
        raise InputError(f"{source} holds intervals, which need --gff to say where the genes lie.")
    found, notes = genes_within(intervals, gene_spans(exons, index), source)
    return found, [], notes
