"""Tables as people save them, read as text with their line numbers, and tables as we write them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import open_text, reading

GENE_HEADINGS = ("gene_id", "geneid", "gene", "genes", "id", "locus", "locus_id", "gene_stable_id", "gene_name")
_PREVIEW_LINES = 200
_WHITESPACE = r"\s+"
_INDEX_HEADING = r"|unnamed:?_\d+(_\d+)?|index|level_0|_\d+|row_?(names?|numbers?|num|no|id)?_?"
_COUNTER_HEADING = r"x(_\d+)?|v1|n|no_?|nr_?|num|number|s_?no_?|serial(_no|_number)?|idx|id|order|line"
_MIN_NUMBERED_ROWS = 10
_FORMULA_START = r"[=+\-@]"
_OWN_TEXT_COLUMNS = (
    *("gene_id", "sample", "study", "group", "condition", "treatment", "column", "region", "feature", "name"),
    *("reasons", "nearest_known", "likeness_by", "missing_evidence"),
)
_WRITING = {"index": False, "na_rep": "NA", "float_format": "%.8g", "lineterminator": "\n"}


def heading_key(heading: str) -> str:
    """`gene_id` for `Gene ID`."""
    return re.sub(r"[\s._-]+", "_", heading.strip().strip('"').lstrip("#").strip().lower())


@dataclass(frozen=True)
class Table:
    """Text cells, indexed by line number. Columns are numbered where the file has no header."""

    name: str
    cells: pd.DataFrame
    has_header: bool
    delimiter: str

    def heading(self, *names: str) -> str | None:
        """The first of these headings that the table has, in any letter case."""
        headings = [str(heading) for heading in self.cells.columns]
        for name in names:
            if name in headings:
                return name
            for heading in headings:
                if heading_key(heading).replace("_", "") == heading_key(name).replace("_", ""):
                    return heading
        return None

    def column(self, *names: str, position: int | None = None) -> pd.Series:
        heading = self.heading(*names)
        if heading is not None:
            return self.cells[heading]
        if position is not None and position < self.cells.shape[1]:
            return self.cells.iloc[:, position]
        found = ", ".join(map(str, self.cells.columns[:12])) if self.has_header else "no header"
        raise InputError(f"{self.name} needs a column '{names[0]}'. Found: {found}.")

    def error(self, line: object, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    def require_filled(self, column: pd.Series, what: str) -> pd.Series:
        if (garbled := column.str.contains("\ufffd", regex=False)).any():
            raise self.error(garbled.idxmax(), f"the {what} is not UTF-8 text. Save the file as 'CSV UTF-8'.")
        if (empty := column == "").any():
            raise self.error(empty.idxmax(), f"the {what} is empty. Fill it in or delete the row.")
        return column


def read_table(path: Path, headings: Collection[str] = GENE_HEADINGS, *, header: bool = True) -> Table:
    """Read CSV, TSV or xlsx.

    A row that holds one of `headings` is the header. Failing that, the first full row is the header
    if `header` is set, and data if not. Titles above it, comments and blank rows are passed over.
    """
    parts = list(read_table_parts(path, headings, header=header))
    cells = pd.concat([part.cells for part in parts])
    if cells.empty:
        raise InputError(f"{path.name} has a header but no rows.")
    unused = [name for name in cells if _is_unnamed(name) and (cells[name] == "").all()]
    cells = cells.drop(columns=unused)
    while parts[0].has_header and _starts_with_row_numbers(cells):
        cells = cells.iloc[:, 1:]
    return replace(parts[0], cells=cells)


def read_table_parts(path: Path, headings: Collection[str], *, header: bool, rows: int = 500_000) -> Iterator[Table]:
    """As `read_table`, a part at a time, for files too large to hold."""
    with _open_table(path) as text:
        preview = list(islice(text, _PREVIEW_LINES))
        layout = _find_layout(path.name, preview, headings, header)
    with _open_table(path) as text:
        for _ in range(layout.skip):
            text.readline()
        try:
            for cells in pd.read_csv(
                text,
                sep=layout.delimiter,
                header=None,
                # The spare column catches rows that are too long.
                names=range(len(layout.columns) + 1),
                index_col=False,
                dtype=str,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=layout.delimiter in ",;",
                # Published TSV files hold stray quotes, which would swallow the following lines.
                quoting=csv.QUOTE_NONE if layout.delimiter == "\t" else csv.QUOTE_MINIMAL,
                chunksize=rows,
            ):
                yield _tidy(path.name, cells, layout)
        except pd.errors.ParserError as error:
            cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + layout.skip), str(error))
            raise InputError(
                f"{path.name} has uneven rows or an unclosed quote: {cause.split('error: ')[-1].strip()}."
            ) from error


def table_lines(path: Path) -> list[str]:
    """For files that are only loosely tables. A spreadsheet's cells are joined by tabs."""
    with _open_table(path) as text:
        return list(text)


def read_own_table(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    """A table from `write_table`. Names stay text, however much they look like numbers or like NA."""
    headings = pd.read_csv(path, sep="\t", nrows=0, usecols=columns).columns.intersection(_OWN_TEXT_COLUMNS)
    gaps = {name: ["NA"] for name in pd.read_csv(path, sep="\t", nrows=0).columns.difference(headings)}
    text = dict.fromkeys(headings, "str")
    table = pd.read_csv(path, sep="\t", usecols=columns, dtype=text, keep_default_na=False, na_values=gaps)
    return table.assign(**{name: _unguarded(table[name]) for name in headings})


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write TSV, or CSV if so named."""
    path.parent.mkdir(parents=True, exist_ok=True)
    as_text(frame).to_csv(path, sep=delimiter_for(path), **_WRITING)


def delimiter_for(path: Path) -> str:
    return "," if path.suffix == ".csv" else "\t"


def table_text(frame: pd.DataFrame) -> str:
    return as_text(frame).to_csv(sep="\t", **_WRITING)


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """No text can turn into a spreadsheet formula."""
    safe = frame.rename(columns=lambda name: re.sub(f"^(?={_FORMULA_START})", "'", str(name)))
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        text = safe[name].astype("str")
        safe[name] = text.mask(text.str.match(_FORMULA_START, na=False), "'" + text)
    return safe


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    skip: int
    columns: list[str] | list[int]
    has_header: bool


@contextmanager
def _open_table(path: Path) -> Iterator[IO[str]]:
    if path.suffix.lower() != ".xlsx":
        with open_text(path) as text:
            yield text
        return
    with reading(path):
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    filled = {name: sheet for name, sheet in sheets.items() if not sheet.empty}
    if len(filled) != 1:
        raise InputError(f"{path.name} has {len(filled)} filled sheets. Save the one you mean on its own.")
    sheet = next(iter(filled.values())).replace(r"[\t\r\n]", " ", regex=True)
    yield io.StringIO("".join("\t".join(row) + "\n" for row in sheet.itertuples(index=False)))


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == _WHITESPACE:
        line, delimiter = " ".join(line.split()), " "
    if delimiter == "\t":
        return [cell.strip().strip('"').strip() for cell in line.rstrip("\n").split("\t")]
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _commonest(numbers: list[int]) -> tuple[int, int]:
    return max(Counter(numbers).items(), key=lambda item: (item[1], item[0]))


def _find_delimiter(lines: list[str]) -> str:
    """The one that cuts most lines into equally many cells."""
    agreeing = {}
    for delimiter in "\t;,":
        widths = [width for line in lines if (width := len(_split(line, delimiter))) > 1]
        if 2 * len(widths) >= len(lines):
            agreeing[delimiter] = len(widths) + _commonest(widths)[1]
    if agreeing:
        return max(agreeing, key=agreeing.__getitem__)
    return _WHITESPACE if 2 * sum(len(line.split()) > 1 for line in lines) > len(lines) else "\t"


def _find_layout(name: str, preview: list[str], headings: Collection[str], header: bool) -> _Layout:
    if any("\0" in line for line in preview):
        raise InputError(f"{name} is not UTF-8 text. Save it as 'CSV UTF-8', TSV or xlsx.")
    remarks = ("#", "track ", "browser ")
    content = [i for i, line in enumerate(preview) if line.strip(' \t\n,;"') and not line.startswith(remarks)]
    if not content:
        raise InputError(f"{name} is empty.")
    delimiter = _find_delimiter([preview[i] for i in content])
    rows = [_split(line, delimiter) for line in preview]
    filled = [sum(map(bool, row)) for row in rows]
    usual = _commonest([filled[i] for i in content])[0]

    def is_full(i: int) -> bool:
        # R leaves the first heading empty.
        count = filled[i] + (rows[i][0] == "")
        return count >= max(min(usual, 2), usual - 1 if header else 0)

    keys = {heading_key(heading) for heading in headings}
    first = next(i for i in content if is_full(i))
    named = (
        i
        for i in range(min(first + 5, len(rows)))
        if filled[i] >= min(usual, 2)
        and keys.intersection(map(heading_key, rows[i]))
        and (i in content or not preview[i].startswith("# ") or len(rows[i]) == len(rows[first]))
        and (i <= first or filled[i] >= usual)
    )
    top = next(named, first if header else None)
    if top is None:
        return _Layout(delimiter, first, list(range(max(len(rows[i]) for i in content if i >= first))), False)
    names = [rows[top][0].lstrip("#").strip(), *rows[top][1:]]
    below = [rows[i] for i in content if i > top]
    if below and all(len(row) == len(names) + 1 and row[-1] for row in below):
        names.insert(0, "")
    names = [re.sub(f"^'(?={_FORMULA_START})", "", cell) or f"column {i}" for i, cell in enumerate(names, 1)]
    if repeated := [cell for cell, count in Counter(names).items() if count > 1]:
        raise InputError(f"{name}, line {top + 1}: two columns are named '{repeated[0]}'. Rename one.")
    if below and any(below[0][len(names) :]):
        line = next(i for i in content if i > top) + 1
        raise InputError(f"{name}, line {line}: more than {len(names)} cells. Quote cells that hold the separator.")
    return _Layout(delimiter, top + 1, names, True)


def _is_unnamed(heading: object) -> bool:
    return isinstance(heading, int) or re.fullmatch(r"column \d+", str(heading)) is not None


def is_row_numbers(column: pd.Series) -> bool:
    """As pandas, R and people add them. A file's order may follow the labels, so they are never evidence."""
    if not column.str.fullmatch(r"[0-9]{1,9}").all():
        return False
    heading = heading_key(str(column.name))
    if _is_unnamed(column.name) or re.fullmatch(_INDEX_HEADING, heading):
        return True
    # Rows may have been sorted or filtered since they were numbered.
    if re.fullmatch(_COUNTER_HEADING, heading) and column.is_unique:
        return True
    steps = column.astype(int).diff().dropna()
    return len(column) >= _MIN_NUMBERED_ROWS and bool((steps == 1).all()) and "rank" not in heading


def _starts_with_row_numbers(cells: pd.DataFrame) -> bool:
    """Not if they are the only names that the rows have, as NCBI's gene numbers may be."""
    if cells.shape[1] < 2 or not is_row_numbers(cells.iloc[:, 0]):
        return False
    following = cells.iloc[:, 1]
    is_named = heading_key(str(following.name)) in GENE_HEADINGS
    is_text = pd.to_numeric(following.str.replace(",", "."), errors="coerce").isna().all()
    return is_named or bool(is_text) or is_row_numbers(following)


def _tidy(name: str, cells: pd.DataFrame, layout: _Layout) -> Table:
    cells.index += layout.skip + 1
    cells = pd.DataFrame({i: _bare(column) for i, column in cells.items()})
    cells = cells[(cells != "").any(axis=1) & ~cells[0].str.match(r"#(\s|#|[A-Za-z]{2}|$)")]
    table = Table(name, cells.iloc[:, :-1].set_axis(layout.columns, axis=1), layout.has_header, layout.delimiter)
    if (too_long := cells.iloc[:, -1] != "").any():
        raise table.error(
            too_long.idxmax(), f"more than {len(layout.columns)} cells. Quote cells that hold the separator."
        )
    return table


def _bare(column: pd.Series) -> pd.Series:
    """Without padding, quotes, or the mark that `write_table` puts before a would-be formula."""
    return _unguarded(column.fillna("").str.strip(' \t\u00a0"'))


def _unguarded(text: pd.Series) -> pd.Series:
    return text.str.replace(f"^'({_FORMULA_START})", r"\1", regex=True) if text.str.startswith("'").any() else text
