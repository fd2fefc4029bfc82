"""Genes' symbols, other names and descriptions. They are shown and matched, and are never evidence."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.gene_columns import gene_heading, gene_rows
from stressrank.io.layout import compact
from stressrank.io.limits import ANNOTATION
from stressrank.io.tables import GENE_HEADINGS, NO_VALUE, Table, read_table

COLUMNS = ["gene_id", "symbol", "description", "aliases"]
DESCRIPTION_HEADINGS = (
    *("description", "gene_description", "product", "annotation", "function", "note", "defline"),
    *("arabi-defline", "Best-hit-arabi-defline"),
)
# These fit headings in lower case, without spaces or signs. The first fit is the surest.
_SYMBOL = (r"(?:external|primary)?(?:gene)?symbol", r"(?:external|preferred)?(?:gene)?name", r".*genesymbol.*")
_OTHER_NAMES = r"(?:gene)?(?:synonyms?|alias(?:es)?|othernames?)|transcript(?:id|name|stableid)?"
_BETWEEN_NAMES = r"\s*[,;|]\s*"
_TAG = r"(?:^|\s)\[?[A-Za-z_-]+[:=][^\s\]]+\]?"


def read_gene_names(path: Path) -> pd.DataFrame:
    """It may have several rows for a gene. `aliases` holds lists."""
    table = read_table(path, (*GENE_HEADINGS, "query", "locusName"), limit=ANNOTATION)
    gene = gene_heading(table)
    table = gene_rows(table, gene)
    symbols = [name for pattern in _SYMBOL for name in _headings_like(table, pattern) if name != gene]
    others = [name for name in _headings_like(table, _OTHER_NAMES) if name != gene]
    description = table.heading(*DESCRIPTION_HEADINGS)
    if not symbols and not description:
        raise InputError(f"{path.name} needs a column 'symbol' or 'description' beside its genes.")
    table.record("genes' names", [gene, *symbols, *others, *filter(None, [description])])

    blank = pd.Series("", table.cells.index, "str")
    of_symbols = _joined(table, list(dict.fromkeys(symbols)), blank).map(_names_in)
    return pd.DataFrame(
        {
            "gene_id": table.cells[gene],
            "symbol": of_symbols.str[0].astype("str").fillna(""),
            "description": _filled(table.cells.get(description, blank)).map(tidy_description),
            "aliases": of_symbols + _joined(table, others, blank).map(_names_in),
        }
    )


def names_in_headers(headers: Mapping[str, str]) -> pd.DataFrame:
    """From what follows each ID in a FASTA file of Ensembl, UniProt, NCBI or TAIR."""
    rows = []
    for name, header in headers.items():
        stated = re.search(r"(?:gene_symbol:|GN=|\[gene=)([^\s\]]+)|Symbols: ([^|]*)", header)
        symbols = _names_in(stated[1] or stated[2]) if stated else []
        rows.append((name, next(iter(symbols), ""), tidy_description(_described_in(header)), symbols))
    return pd.DataFrame(rows, columns=COLUMNS)


def tidy_description(text: str) -> str:
    return re.sub(r"\s*\[Source:[^\]]*\]?", "", text).strip().removesuffix(".")


def _described_in(header: str) -> str:
    if stated := re.search(r"description:(.*)|\[protein=([^\]]*)|Symbols:[^|]*\|([^|]*)", header):
        return stated[1] or stated[2] or stated[3] or ""
    # UniProt's and NCBI's descriptions come before the species.
    text = re.split(r"\sOS=|\s\[[A-Z][a-z]+ [^\]]*\]$", header)[0]
    text = re.sub(_TAG, "", text).strip()
    is_words = re.search(r"[a-z]{4}", text) is not None
    return text if is_words else ""


def _headings_like(table: Table, pattern: str) -> list[str]:
    return [name for name in table.cells if re.fullmatch(pattern, compact(name))]


def _filled(column: pd.Series) -> pd.Series:
    return column.where(~column.str.lower().isin([*NO_VALUE, "_"]), "")


def _joined(table: Table, headings: list[str], blank: pd.Series) -> pd.Series:
    return blank.str.cat([_filled(table.cells[name]) for name in headings], sep=",") if headings else blank


def _names_in(cell: str) -> list[str]:
    """A name has a letter and no space. Longer ones are descriptions."""
    names = re.split(_BETWEEN_NAMES, cell.strip())
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"(?=.*[^\W\d_])\S{2,60}", name)]
