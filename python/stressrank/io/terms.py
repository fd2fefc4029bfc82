"""Genes' domains, GO terms and other annotation, from any of the tools that write them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io import limits
from stressrank.io.formats import ACCESSION, GENE_SETS, NEGATED, TERM_LISTS, TERMS, TermsFormat
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.id_systems import split_names
from stressrank.io.ids import GeneIndex
from stressrank.io.tables import (
    GENE_HEADINGS,
    NO_VALUE,
    Table,
    find_format,
    has_header,
    read_table_parts,
    without_row_numbers,
)

_TERM_HEADINGS = (
    *("term", "term_id", "terms", "domain", "domains", "domain_id", "go", "gos", "go_id", "go_ids", "go_term"),
    *("go_terms", "go_term_accession", "interpro", "interpro_id", "pfam", "pfams", "pfam_id", "panther", "kog", "ko"),
    *("gene3d_id", "superfamily_id", "smart_id", "cdd_id", "panther_id", "ec", "ec_number"),
)
_TRANSCRIPT_HEADINGS = ("transcript_id", "transcript_stable_id", "protein_id", "protein_stable_id", "query")
_HEADINGS = (*GENE_HEADINGS, *_TRANSCRIPT_HEADINGS, *_TERM_HEADINGS)
_COUNT_OR_BRANCH = r"\d+|[pfc]|bp|mf|cc|biological_process|molecular_function|cellular_component"
_NO_TERM = {*NO_VALUE, "no hit", "no hits", "unknown", "---na---"}
_ACCESSION = re.compile(rf"(?<![A-Za-z0-9]){ACCESSION}(?!\d)")
# Not the comma of 1,3-beta-glucanase.
_COMMA = re.compile(r"(?<!^\d)(?<![ (-]\d),|,(?!\d)")


def read_terms(path: Path, index: GeneIndex) -> pd.DataFrame:
    """Distinct rows of `gene_id` and `term`, without those that say NOT."""
    format = find_format(path, TERMS, limits.TERMS)
    if format is None and not has_header(path, _HEADINGS, limits.TERMS):
        format = find_format(path, [GENE_SETS], limits.TERMS) or TERM_LISTS
    parts = read_table_parts(path, _HEADINGS, header=False, format=format, limit=limits.TERMS)
    filled = (table for table in parts if len(table.cells))
    if format is None:
        found = list(_by_headings(filled, index))
    elif format is TERM_LISTS:
        found = [_from_lists(table) for table in filled]
    else:
        found = [_from_tool(table, format, index) for table in filled]
    if not any(len(rows) for rows in found):
        raise InputError(f"{path.name} gives no gene a term. It needs genes, and terms such as GO:0009414 or PF00847.")
    return pd.concat(found, ignore_index=True).drop_duplicates()


def _terms_in(cell: str) -> list[str]:
    """Accessions are taken from among their descriptions. Other terms may be listed, but a phrase is one term."""
    cell = cell.strip("' ")
    accessions = [
        term.upper().replace("_", ":") if term[:2] in ("GO", "go") else term for term in _ACCESSION.findall(cell)
    ]
    items = [item.strip(' "') for item in re.split(r"[;|\t]", cell)]
    listed = []
    for item in items:
        pieces = [piece.strip() for piece in _COMMA.split(item)]
        is_phrase = any(" " in piece for piece in pieces) or re.search(r", [a-z]+$", item)
        listed += [item] if is_phrase else pieces
    if accessions and any(" " in item for item in listed):
        return accessions
    return accessions + [item for item in listed if item.lower() not in _NO_TERM and not _ACCESSION.search(item)]


def _pairs(ids: pd.Series, columns: list[pd.Series]) -> pd.DataFrame:
    rows = pd.concat([pd.DataFrame({"gene_id": ids, "cell": cells}) for cells in columns])
    terms = [(cell, term) for cell in rows["cell"].unique().tolist() for term in _terms_in(cell)]
    joined = rows.merge(pd.DataFrame(terms, columns=["cell", "term"], dtype="str"))
    return joined.loc[joined["gene_id"] != "", ["gene_id", "term"]].drop_duplicates()


def _share_with_accessions(column: pd.Series) -> float:
    values = pd.Series(column.unique()[:2000], dtype="str")
    values = values[~values.str.lower().isin(_NO_TERM)]
    return sum(_ACCESSION.search(value) is not None for value in values.tolist()) / max(len(values), 1)


def _by_headings(parts: Iterator[Table], index: GeneIndex) -> Iterator[pd.DataFrame]:
    """Every column that is headed as terms, or holds accessions. The first part decides."""
    gene: object = None
    columns: list[object] = []
    for table in parts:
        if gene is None:
            gene, columns = _choose_columns(without_row_numbers(table), index)
        table = gene_rows(table, gene)
        if qualifier := table.heading("qualifier"):
            table = table.only(~table.cells[qualifier].str.contains(NEGATED))
        yield _pairs(gene_ids(table, gene), [table.cells[name] for name in columns])


def _choose_columns(table: Table, index: GeneIndex) -> tuple[object, list]:
    headed = table.headings(*_TERM_HEADINGS)
    named = table.headings(*GENE_HEADINGS, *_TRANSCRIPT_HEADINGS)
    shares = {name: _share_with_accessions(column) for name, column in table.cells.items()}
    # Under `ID`, clusterProfiler's tables have the term.
    named = [name for name in named if shares[name] < 0.5]
    others = replace(table, cells=table.cells[[name for name in shares if name not in headed and shares[name] < 0.5]])
    if others.cells.columns.empty:
        raise InputError(f"{table.name} needs two columns: genes, and their terms.")
    gene = index.best_of([table.cells[name] for name in named]).name if named else gene_heading(others)

    with_accessions = [name for name in shares if shares[name] >= 0.5 and name != gene]
    # Beside accessions, a column such as `GO term` or `Domain` holds their names.
    columns = with_accessions + [
        name
        for name in headed
        if name not in with_accessions and not (with_accessions and _holds_no_terms(table, name))
    ]
    if not columns and table.cells.shape[1] == 2:
        columns = [name for name in table.cells if name != gene]
    if not columns:
        table.column("term")
    table.record("a table of genes' terms", [gene, *columns, *table.headings("qualifier")])
    return gene, columns


def _holds_no_terms(table: Table, heading: str) -> bool:
    """But their names, their number or GO's three branches."""
    values = pd.Series(table.cells[heading].unique()[:2000], dtype="str")
    values = values[~values.str.lower().isin(_NO_TERM)]
    is_other = values.str.contains(r"[^,;|] ") | values.str.fullmatch(_COUNT_OR_BRANCH, case=False)
    return bool(is_other.mean() > 0.3)


def _from_lists(table: Table) -> pd.DataFrame:
    """No header: a gene and its terms, as WEGO and Blast2GO write them, or a term and its gene."""
    first, rest = table.cells.columns
    table.record(TERM_LISTS.name, [first, rest])
    cells = table.cells
    if _share_with_accessions(cells[first]) > 0.5 > _share_with_accessions(cells[rest]):
        genes = cells[rest].str.replace(r"\t.*", "", regex=True).map(split_names).explode().dropna().astype("str")
        return _pairs(genes.reset_index(drop=True), [cells[first][genes.index].reset_index(drop=True)])
    table = gene_rows(table, first)
    listed = table.cells[rest]
    if listed.str.contains("\t").any():
        if _share_with_accessions(listed) <= 0.5:
            raise InputError(f"{table.name} has several columns and no header. Head two of them gene_id and term.")
        # Further columns may hold evidence codes and descriptions.
        listed = listed.map(lambda cell: ",".join(_ACCESSION.findall(cell)))
    return _pairs(gene_ids(table, first), [listed])


def _from_tool(table: Table, format: TermsFormat, index: GeneIndex) -> pd.DataFrame:
    genes = table.headings(*format.genes)
    terms = table.headings(*format.terms)
    if not terms:
        table.column(*format.terms)
    table.record(format.name, [*genes, *terms, *(format.unless or ())[:1]])
    if format.unless:
        table = table.only(~table.column(format.unless[0]).str.contains(format.unless[1]))
    cells = table.cells
    if format.by_term:
        accessions = (cells[terms[0]] + " " + cells[terms[1]]).map(_ACCESSION.findall)
        names = [own[0] if own else name for own, name in zip(accessions, cells[terms[0]], strict=True)]
        rows = pd.DataFrame({"gene_id": cells[genes[0]].map(split_names), "term": names}).explode("gene_id")
        return rows.dropna().astype("str")

    listed = cells[genes[0]].str.cat([cells[name] for name in genes[1:]], sep="\t") if genes[1:] else cells[genes[0]]
    ids = listed.map({names: _gene_among(names, index) for names in listed.unique().tolist()}).astype("str")
    rows = _pairs(ids, [cells[name] for name in terms])
    return rows.assign(term=format.prefix + rows["term"])


def _gene_among(listed: str, index: GeneIndex) -> str:
    first, *cells = [cell.strip("'") for cell in listed.split("\t")]
    if not cells:
        return first
    return index.first_found([first, *(name for cell in cells for name in cell.split("|") if name)]) or first
