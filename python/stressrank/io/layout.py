"""Where a table lies in its file: the delimiter, the header, and the tool that wrote it."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from stressrank.errors import InputError
from stressrank.io.limits import MAX_COLUMNS, MAX_LINE_BYTES, OverLimit

WHITESPACE = r"\s+"
FORMULA_START = r"[=+\-@]"
_REMARKS = ("#", "!", "track ", "browser ")

csv.field_size_limit(4 * MAX_LINE_BYTES)


@dataclass(frozen=True)
class Format:
    """One tool's table. It is known by the `marks` in its header or, if it has no header, by `fits`."""

    name: str
    marks: tuple[str, ...] = ()
    # Takes the first rows' cells.
    fits: Callable[[list[list[str]]], bool] | None = None
    # Names for the columns of a table with no header.
    columns: tuple[str, ...] = ()
    # Rows differ in length. The last column then takes the rest of each row, joined by tabs.
    ragged: bool = False


@dataclass(frozen=True)
class Layout:
    delimiter: str
    skip: int
    columns: list[str] | list[int]
    has_header: bool


def heading_key(heading: str) -> str:
    """`gene_id` for `Gene ID`."""
    bare = unicodedata.normalize("NFKC", heading).strip().strip('"').lstrip("#").strip()
    return re.sub(r"[\s._-]+", "_", bare.lower())


def compact(heading: object) -> str:
    """`geneid` for `Gene ID`."""
    return heading_key(str(heading)).replace("_", "")


def split_line(line: str, delimiter: str) -> list[str]:
    if delimiter == WHITESPACE:
        line = " ".join(line.split())
        delimiter = " "
    if delimiter == "\t":
        return [cell.strip().strip('"').strip() for cell in line.rstrip("\n").split("\t")]
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


class Preview:
    """A file's first lines."""

    def __init__(self, name: str, lines: list[str]) -> None:
        self.name = name
        self.lines = lines
        self.content = [i for i, line in enumerate(lines) if line.strip(' \t\n,;"') and not line.startswith(_REMARKS)]
        if not self.content:
            raise InputError(f"{name} is empty.")
        self.delimiter = _find_delimiter([lines[i] for i in self.content])
        self.rows = [split_line(line, self.delimiter) for line in lines]
        if max(len(self.rows[i]) for i in self.content) > MAX_COLUMNS and self.delimiter != "\t":
            raise self._too_wide()
        self._filled = [sum(map(bool, row)) for row in self.rows]
        self._usual = _commonest([self._filled[i] for i in self.content])[0]

    def format_among[AnyFormat: Format](self, formats: Sequence[AnyFormat]) -> AnyFormat | None:
        """The first that fits."""
        body = [self.rows[i] for i in self.content if i >= self._first_full_row(header=False)]
        for format in formats:
            if format.fits(body) if format.fits else self._marked_row(format) is not None:
                return format
        return None

    def layout_of(self, format: Format) -> Layout:
        top = self._marked_row(format) if format.marks else None
        if top is None:
            return Layout(self.delimiter, self._first_row_of(format), list(format.columns), True)
        if format.ragged:
            return Layout(self.delimiter, top + 1, [*self._names(top), "further cells"], True)
        return self._under_header(top)

    def layout(self, headings: Collection[str], header: bool) -> Layout:
        """A row that holds one of `headings` is the header. Failing that, the first full row is, if `header`."""
        first = self._first_full_row(header)
        top = self.header_row(headings, first)
        if top is not None or header:
            return self._under_header(first if top is None else top)
        width = max(len(self.rows[i]) for i in self.content if i >= first)
        if width > MAX_COLUMNS:
            raise self._too_wide()
        return Layout(self.delimiter, first, list(range(width)), False)

    def header_row(self, headings: Collection[str], first: int) -> int | None:
        keys = set(map(compact, headings))
        for i, row in enumerate(self.rows[: first + 5]):
            is_prose = i not in self.content and self.lines[i].startswith(("# ", "!"))
            if self._filled[i] < min(self._usual, 2) or (is_prose and len(row) != len(self.rows[first])):
                continue
            if (i <= first or self._filled[i] >= self._usual) and keys.intersection(map(compact, row)):
                return i
        return None

    def _first_full_row(self, header: bool) -> int:
        least = max(min(self._usual, 2), self._usual - 1 if header else 0)
        # R leaves the first heading empty.
        return next(i for i in self.content if self._filled[i] + (self.rows[i][0] == "") >= least)

    def _first_row_of(self, format: Format) -> int:
        """Rows of one cell may be data here, but a title has spaces."""
        return next((i for i in self.content if self._filled[i] > 1 or " " not in self.rows[i][0]), self.content[0])

    def _marked_row(self, format: Format) -> int | None:
        marks = set(map(compact, format.marks))
        top_rows = range(self.content[:5][-1] + 1)
        return next((i for i in top_rows if marks <= set(map(compact, self.rows[i][:100]))), None)

    def _names(self, top: int) -> list[str]:
        names = [self.rows[top][0].lstrip("#").strip(), *self.rows[top][1:]]
        below = [self.rows[i] for i in self.content if i > top]
        if below and all(len(row) == len(names) + 1 and row[-1] for row in below):
            names.insert(0, "")
        if len(names) > MAX_COLUMNS:
            raise self._too_wide()
        names = [re.sub(f"^'(?={FORMULA_START})", "", cell) or f"column {i}" for i, cell in enumerate(names, 1)]
        if repeated := [cell for cell, count in Counter(names).items() if count > 1]:
            raise InputError(f"{self.name}, line {top + 1}: two columns are named '{repeated[0][:60]}'. Rename one.")
        return names

    def _under_header(self, top: int) -> Layout:
        names = self._names(top)
        below = next((i for i in self.content if i > top), None)
        if below is not None and any(self.rows[below][len(names) :]):
            raise InputError(
                f"{self.name}, line {below + 1}: more than {len(names)} cells. Quote cells that hold the separator."
            )
        return Layout(self.delimiter, top + 1, names, True)

    def _too_wide(self) -> OverLimit:
        return OverLimit(f"{self.name} has over {MAX_COLUMNS:,} columns, which is the limit. Genes go in rows.")


def _commonest(numbers: list[int]) -> tuple[int, int]:
    return max(Counter(numbers).items(), key=lambda item: (item[1], item[0]))


def _find_delimiter(lines: list[str]) -> str:
    """Tabs if nearly every line has them between its cells. Otherwise what cuts most lines into equally many."""
    if sum("\t" in line.strip() for line in lines) >= 0.9 * len(lines):
        return "\t"
    agreeing = {}
    for delimiter in "\t;,":
        widths = [width for line in lines if (width := len(split_line(line, delimiter))) > 1]
        if 2 * len(widths) >= len(lines):
            agreeing[delimiter] = len(widths) + _commonest(widths)[1]
    if agreeing:
        return max(agreeing, key=agreeing.__getitem__)
    return WHITESPACE if 2 * sum(len(line.split()) > 1 for line in lines) > len(lines) else "\t"
