"""An xlsx workbook's one sheet of data, as tab-separated text."""

import re
import warnings
import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from stressrank.errors import InputError, examples
from stressrank.io.limits import MAX_COLUMNS, OverLimit, Size

_MAX_UNPACKED_BYTES = 500_000_000
_MAX_CELLS = 20_000_000
_NAME_OF_NOTES = re.compile(
    r"read ?me|\bnotes?\b|legend|\binfo(rmation)?\b|about|description|meta ?data|instructions?|comments?|contents"
    r"|^(key|sources?|references?|index)$",
    re.IGNORECASE,
)
# What zipfile, the XML parser and openpyxl raise for a file that is not what it should be.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, SyntaxError, ValueError, TypeError)


@dataclass(frozen=True)
class Workbook:
    text: str
    sheets_left: list[str]


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def read_workbook(path: Path, limit: Size) -> Workbook:
    return _read_workbook(path, min(limit.bytes, _MAX_UNPACKED_BYTES), path.stat().st_mtime_ns)


@lru_cache(4)
def _read_workbook(path: Path, max_bytes: int, _changed: int) -> Workbook:
    try:
        sheets = _filled_sheets(path, max_bytes)
    except (*_DAMAGE, RuntimeError) as error:
        raise InputError(
            f"{path.name} is not a workbook, or is damaged. If it is a zip archive, unpack it. Otherwise save it "
            "again as xlsx or as 'CSV UTF-8'."
        ) from error
    if not sheets:
        raise InputError(f"{path.name} is empty.")
    with_data = list(sheets)
    if len(with_data) > 1:
        with_data = [name for name in sheets if not _NAME_OF_NOTES.search(name.replace("_", " "))] or with_data
    if len(with_data) > 1:
        with_data = [name for name in with_data if not _is_prose(sheets[name])] or with_data
    if len(with_data) > 1:
        raise InputError(f"{path.name} has data on the sheets {examples(with_data)}. Save the one you mean on its own.")
    return Workbook("\n".join(sheets[with_data[0]]) + "\n", [name for name in sheets if name not in with_data])


def _filled_sheets(path: Path, max_bytes: int) -> dict[str, list[str]]:
    # It takes a fifth of a second to import, and most runs have no workbook.
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > max_bytes:
            raise OverLimit(f"{path.name} is over {max_bytes / 1e6:,.0f} MB unpacked, the limit for a workbook.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: _lines(sheet, path.name) for sheet in book.worksheets}
    return {name: lines for name, lines in sheets.items() if lines}


def _lines(sheet: Any, source: str) -> list[str]:
    from openpyxl.utils import get_column_letter

    # A sheet's stated size includes every cell that was ever touched.
    sheet.reset_dimensions()
    rows = {}
    cells = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values)
        if cells > _MAX_CELLS:
            raise OverLimit(f"{source} has over {_MAX_CELLS:,} cells, the limit for a workbook. Save it as text.")
        line = "\t".join(map(_text, values)).rstrip("\t")
        if (width := line.count("\t") + 1) > MAX_COLUMNS:
            raise OverLimit(
                f"{source} has a stray cell at {get_column_letter(width)}{number}, past the limit of "
                f"{MAX_COLUMNS:,} columns. Delete it."
            )
        if line:
            rows[number] = line
    # Padded as a spreadsheet's own export is, so that a short title does not set the table's width.
    tabs = min(max((line.count("\t") for line in rows.values()), default=0), 100)
    padded = {number: line + "\t" * (tabs - line.count("\t")) for number, line in rows.items()}
    return [padded.get(number, "") for number in range(1, max(rows, default=0) + 1)]


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return re.sub(r"[\t\r\n]", " ", value) if isinstance(value, str) else str(value)


def _is_prose(lines: list[str]) -> bool:
    """A sheet of notes has a sentence on most rows, and one or two columns."""
    rows = [[cell for cell in line.split("\t") if cell] for line in lines[:200] if line]
    with_sentence = sum(len(row) <= 2 and len(row[0].split()) >= 3 for row in rows)
    return 2 * with_sentence >= len(rows)
