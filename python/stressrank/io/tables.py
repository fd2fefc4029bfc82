"""Tables as people save them, read as text with their line numbers, and tables as we write them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.io.layout import FORMULA_START, Format, Layout, Preview, compact, heading_key, split_line
from stressrank.io.limits import MAX_CELLS, TABLE, OverLimit, Size, measure
from stressrank.io.readings import record
from stressrank.io.workbooks import is_zip, read_workbook

# The surest first.
GENE_HEADINGS = (
    *("gene_id", "gene_stable_id", "ensembl_gene_id", "locus_id", "locus_name", "locus_tag", "gene", "genes", "id"),
    *("locus", "agi", "gene_name"),
)
# As spreadsheets, R and sequencing companies write "none".
NO_VALUE = ("", "-", "--", "---", ".", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\u2013", "\u2014")
_PREVIEW_LINES = 300
_BYTES_PER_PART = 32_000_000
_ROWS_PER_PART = 500_000
_REMARK = r"#(\s|#|[A-Za-z]{2}|$)|!"
_INDEX_HEADING = r"|unnamed:?_\d+(_\d+)?|index|level_0|_\d+|row_?(names?|numbers?|num|no|id)?_?"
_COUNTER_HEADING = r"x(_\d+)?|v1|n|no_?|nr_?|num|number|s_?no_?|serial(_no|_number)?|idx|id|order|line"
_MIN_NUMBERED_ROWS = 10
_WRITING = {"index": False, "na_rep": "NA", "lineterminator": "\n"}


@dataclass(frozen=True)
class Table:
    """Text cells, indexed by line number. Columns are numbered where the file has no header."""

    name: str
    cells: pd.DataFrame
    has_header: bool
    delimiter: str
    # Row numbers and other sheets.
    passed_over: list[str] = field(default_factory=list)

    def heading(self, *names: str) -> str | None:
        """The first of these headings that the table has, in any letter case."""
        return next(iter(self.headings(*names)), None)

    def headings(self, *names: str) -> list[str]:
        found = (name if name in self.cells else self._by_key.get(compact(name)) for name in names)
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {compact(heading): heading for heading in reversed(self.cells.columns) if isinstance(heading, str)}

    def only(self, rows: pd.Series) -> Table:
        return self if rows.all() else replace(self, cells=self.cells[rows])

    def record(self, kind: str, used: Iterable[object]) -> None:
        """Tells the user which columns were read, and so which were not."""
        kept = list(dict.fromkeys(used))
        left = self.cells.columns.difference(kept, sort=False)
        record(self.name, kind, map(_shown, kept), [*map(_shown, left), *self.passed_over])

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
        if (empty := column == "").any():
            raise self.error(empty.idxmax(), f"the {what} is empty. Fill it in or delete the row.")
        return column


def find_format[AnyFormat: Format](path: Path, formats: Sequence[AnyFormat], limit: Size = TABLE) -> AnyFormat | None:
    return _preview(path, limit).format_among(formats)


def has_header(path: Path, headings: Collection[str], limit: Size = TABLE) -> bool:
    preview = _preview(path, limit)
    return preview.header_row(headings, preview.content[0]) is not None


def read_table(
    path: Path,
    headings: Collection[str] = GENE_HEADINGS,
    *,
    header: bool = True,
    format: Format | None = None,
    limit: Size = TABLE,
) -> Table:
    """Read CSV, TSV or xlsx.

    Without a `format`, a row that holds one of `headings` is the header. Failing that, the first full row is the
    header if `header` is set, and data if not. Titles above it, comments and blank rows are passed over.
    """
    parts = list(read_table_parts(path, headings, header=header, format=format, limit=limit, whole=True))
    if not any(len(part.cells) for part in parts):
        raise InputError(f"{path.name} has a header but no rows.")
    cells = pd.concat([part.cells for part in parts])
    unused = [name for name in cells if is_unnamed(name) and (cells[name] == "").all()]
    return without_row_numbers(replace(parts[0], cells=cells.drop(columns=unused)))


def without_row_numbers(table: Table) -> Table:
    while table.has_header and _starts_with_row_numbers(table.cells):
        table = replace(table, cells=table.cells.iloc[:, 1:], passed_over=[*table.passed_over, "row numbers"])
    return table


def read_table_parts(
    path: Path,
    headings: Collection[str],
    *,
    header: bool,
    format: Format | None = None,
    limit: Size = TABLE,
    whole: bool = False,
) -> Iterator[Table]:
    """As `read_table`, a part at a time. `whole` says that the caller will hold them all."""
    preview = _preview(path, limit)
    layout = preview.layout_of(format) if format else preview.layout(headings, header)
    if whole and not is_zip(path) and measure(path, limit).lines * len(layout.columns) > MAX_CELLS:
        raise OverLimit(f"{path.name} has over {MAX_CELLS:,} cells, which is the limit.")
    sheets = [f"the sheet {name}" for name in read_workbook(path, limit).sheets_left] if is_zip(path) else []
    line_bytes = sum(map(len, preview.lines)) // len(preview.lines)
    rows = min(_ROWS_PER_PART, 1 + _BYTES_PER_PART // (1 + line_bytes))
    with open_table(path, limit) as text:
        for _ in range(layout.skip):
            text.readline()
        parts = _ragged_parts(text, layout, rows) if format and format.ragged else _even_parts(text, layout, rows)
        try:
            for cells in parts:
                yield replace(_tidy(path.name, cells, layout), passed_over=sheets)
        except pd.errors.ParserError as error:
            cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + layout.skip), str(error))
            raise InputError(
                f"{path.name} has uneven rows or an unclosed quote: {cause.split('error: ')[-1].strip()}."
            ) from error


@contextmanager
def open_table(path: Path, limit: Size = TABLE) -> Iterator[IO[str]]:
    """Its lines. A spreadsheet's cells are joined by tabs."""
    if is_zip(path):
        yield io.StringIO(read_workbook(path, limit).text)
        return
    measure(path, limit)
    with open_text(path) as text:
        yield text


def write_result(frame: pd.DataFrame, path: Path) -> None:
    """TSV for the user, and beside it Parquet for the later steps."""
    write_table(frame, path)
    frame.to_parquet(path.with_suffix(".parquet"), index=False)


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write TSV, or CSV if so named."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _with_short_numbers(as_text(frame)).to_csv(path, sep=delimiter_for(path), **_WRITING)


def delimiter_for(path: Path) -> str:
    return "," if path.suffix == ".csv" else "\t"


def table_text(frame: pd.DataFrame) -> str:
    return _with_short_numbers(as_text(frame)).to_csv(sep="\t", **_WRITING)


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """No text can turn into a spreadsheet formula."""
    safe = frame.rename(columns=lambda name: re.sub(f"^(?={FORMULA_START})", "'", str(name)))
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        text = safe[name].astype("str")
        safe[name] = text.mask(text.str.match(FORMULA_START, na=False), "'" + text)
    return safe


def _with_short_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Eight digits. pandas' `float_format` takes three times as long."""
    written = frame.copy()
    for name, column in frame.select_dtypes("floating").items():
        texts = [f"{number:.8g}" for number in column.to_numpy(float).tolist()]
        written[name] = pd.Series(texts, frame.index, object).mask(column.isna())
    return written


def _preview(path: Path, limit: Size) -> Preview:
    with open_table(path, limit) as text:
        lines: list[str] = []
        letters = 0
        while len(lines) < _PREVIEW_LINES and letters < _BYTES_PER_PART // 2 and (line := text.readline()):
            lines.append(line)
            letters += len(line)
    return Preview(path.name, lines)


def _even_parts(text: IO[str], layout: Layout, rows: int) -> Iterator[pd.DataFrame]:
    yield from pd.read_csv(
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
    )


def _ragged_parts(text: IO[str], layout: Layout, rows: int) -> Iterator[pd.DataFrame]:
    last = len(layout.columns) - 1
    start = 0
    while lines := list(islice(text, rows)):
        if layout.delimiter != "\t":
            lines = ["\t".join(split_line(line, layout.delimiter)) for line in lines]
        split = (line.rstrip("\n").split("\t", last) for line in lines)
        # With the spare column that `_even_parts` has.
        padded = [cells + [""] * (last + 2 - len(cells)) for cells in split]
        yield pd.DataFrame(padded, range(start, start + len(lines)), dtype="str")
        start += len(lines)


def _shown(heading: object) -> str:
    return f"column {heading + 1}" if isinstance(heading, int) else str(heading)


def is_unnamed(heading: object) -> bool:
    return isinstance(heading, int) or re.fullmatch(r"column \d+", str(heading)) is not None


def is_row_numbers(column: pd.Series) -> bool:
    """As pandas, R and people add them. A file's order may follow the labels, so they are never evidence."""
    if not column.str.fullmatch(r"[0-9]{1,9}").all():
        return False
    heading = heading_key(str(column.name))
    if is_unnamed(column.name) or re.fullmatch(_INDEX_HEADING, heading):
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
    is_named = compact(following.name) in map(compact, GENE_HEADINGS)
    is_text = pd.to_numeric(following.str.replace(",", "."), errors="coerce").isna().all()
    return is_named or bool(is_text) or is_row_numbers(following)


def _tidy(name: str, cells: pd.DataFrame, layout: Layout) -> Table:
    cells.index += layout.skip + 1
    cells = pd.DataFrame({i: _bare(column) for i, column in cells.items()})
    cells = cells[(cells != "").any(axis=1) & ~cells[0].str.match(_REMARK)]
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
    return text.str.replace(f"^'({FORMULA_START})", r"\1", regex=True) if text.str.startswith("'").any() else text
