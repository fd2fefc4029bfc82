"""A table's rows of genes, and the columns that may name them."""

import pandas as pd

from stressrank.io.id_systems import is_locus
from stressrank.io.layout import compact
from stressrank.io.tables import GENE_HEADINGS, Table

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_SPREADSHEET_DAMAGE = rf"\d[.,]\d+e\+\d+|\d\d?-{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d+/\d+/\d+"
_SUMMARY_ROW = (
    r"(?:(?:grand |sub)?totals?(?:[ _].*)?|sum|mean|average|median):?|__.*|no_feature|ambiguous|too_low_aqual"
    r"|not_aligned|alignment_not_unique|N_(?:unmapped|multimapping|noFeature|ambiguous)"
)


def gene_heading(table: Table, *first_choices: str) -> object:
    """A column headed just `gene` or `id` may hold symbols, and then gives way to one of loci."""
    first = table.cells.columns[0]
    named = table.headings(*first_choices, *GENE_HEADINGS[:-1])
    if not named:
        return first
    if compact(named[0]) not in ("gene", "genes", "id"):
        return named[0]
    return next((name for name in [*named, first] if holds_loci(table.cells[name])), named[0])


def holds_loci(column: pd.Series) -> bool:
    sampled = column.head(200).tolist()
    return 2 * sum(map(is_locus, sampled)) > len(sampled)


def gene_rows(table: Table, heading: object) -> Table:
    """Without totals, a header that is repeated, and sentences under the table."""
    ids = table.cells[heading]
    first = table.cells.iloc[:, 0]
    is_other = ids.where(ids != "", first).str.fullmatch(_SUMMARY_ROW, case=False)
    if table.has_header:
        is_other |= ids == heading
    has_spaces = first.str.contains(r" \S+ ")
    if has_spaces.any() and table.cells.shape[1] > 1:
        is_other |= has_spaces & (table.cells.iloc[:, 1:] == "").all(axis=1)
    if is_other.all():
        raise table.error(ids.index[0], "there are no genes.")
    return table.only(~is_other)


def gene_ids(table: Table, heading: object, *, unique: bool = False) -> pd.Series:
    """A column of gene IDs, refused if a spreadsheet has damaged it."""
    ids = table.require_filled(table.cells[heading], "gene ID")
    if (damaged := ids.str.fullmatch(_SPREADSHEET_DAMAGE, case=False)).any():
        raise table.error(
            damaged.idxmax(),
            f"the ID '{ids[damaged].iloc[0]}' was turned into a number or a date by a spreadsheet. "
            "Import the original again with that column as text.",
        )
    if (broken := ids.str.contains(r"[\t\n\r]") | (ids.str.len() > 500)).any():
        raise table.error(broken.idxmax(), f"'{ids[broken].iloc[0][:40]}' is no gene ID. Look for a stray quote.")
    if unique and (repeated := ids.duplicated()).any():
        gene = ids[repeated].iloc[0]
        raise table.error(repeated.idxmax(), f"{gene} is also on line {(ids == gene).idxmax()}. Keep one row per gene.")
    return ids
