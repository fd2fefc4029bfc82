"""Intervals on the genome, written as chr1:1000-2000 or in columns.

Each reader gives rows of region, sequence, start and end, counted from 1 and indexed by line.
"""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.layout import heading_key
from stressrank.io.numbers import to_numbers
from stressrank.io.readings import record
from stressrank.io.tables import NO_VALUE, Table

REGION_HEADINGS = ("region", "qtl", "qtl_name", "qtl_id", "mqtl", "name", "id")
SEQUENCE_HEADINGS = ("chrom", "chr", "chromosome", "seqnames", "seqid", "scaffold", "chromosome_scaffold_name")
_BASES = {"": 1, "bp": 1, "kb": 10**3, "kbp": 10**3, "mb": 10**6, "mbp": 10**6}
_UNIT = r"(?i:[km]bp?|bp)"
_DASH = r"\s*(?:-|\u2013|\u2014|~|\.\.)\s*"
_INTERVAL = re.compile(
    rf'(?<![^\s:,;"])([^\s:,;"]+):\s*(\d[\d,]*(?:\.\d+)?)\s*{_UNIT}?{_DASH}'
    rf"(\d+(?:,\d{{3}}(?![\w:]))*(?:\.\d+)?)(?![\d.])\s*({_UNIT}\b)?"
)
_COLUMNS = re.compile(r"(?:^|[\s;,])[^\s:;,]+([\t ;,])\d+\1\d+(?:\1|$)")
_WORDS = {
    "start": {"start", "chromstart", "from", "begin", "left"},
    "end": {"end", "chromend", "stop", "to", "right"},
    "both": {"interval", "range", "position", "pos", "location", "bp", "ps"},
}
_MAX_POSITION = 2**40


def are_written_intervals(lines: Iterable[str]) -> bool:
    return any(re.search(r":\s*\d[\d,.]*\s*\w{0,3}\s*[-\u2013.]", line) and not _COLUMNS.search(line) for line in lines)


def written_intervals(lines: dict[int, str], source: str) -> pd.DataFrame:
    rows: list[tuple] = []
    for number, typed in lines.items():
        line = unicodedata.normalize("NFKC", typed)
        found = list(_INTERVAL.finditer(line))
        if not found and (rows or ":" in line):
            raise InputError(f"{source}, line {number}: expected an interval such as chr1:1000-2000.")
        name = _INTERVAL.sub("", line).strip(' \t,;"') if len(found) == 1 else ""
        for match in found:
            unit = _BASES[(match[4] or "").lower()]
            start, end = (float(match[n].replace(",", "")) * unit for n in (2, 3))
            if (unit == 1 and (start % 1 or end % 1)) or max(start, end) > _MAX_POSITION:
                raise InputError(f"{source}, line {number}: positions must be whole numbers of bases, or end in Mb.")
            rows.append((number, name or match[0].strip(), match[1], round(start), round(end)))
    record(source, "intervals that count from 1", ["names", "intervals"])
    return _named_apart(pd.DataFrame(rows, columns=["line", "region", "sequence", "start", "end"]).set_index("line"))


def position_headings(table: Table) -> list[str]:
    """Those of the start and the end, or none. Positions in cM and flanking markers are of no use."""
    found = [_heading_of(table, role) for role in ("start", "end")]
    return [heading for heading in found if heading] if all(found) else []


def columns_of_intervals(table: Table) -> pd.DataFrame:
    """BED counts from 0. A table with a header, unless that is BED's own, counts from 1."""
    sequences = table.column(*SEQUENCE_HEADINGS, position=None if table.has_header else 0)
    cells, headings = _position_cells(table)
    is_bed = not table.has_header or bool(table.heading("chromStart"))
    start, end = (_in_bases(table, cells.iloc[:, place], headings[-place]) for place in (0, 1))
    spans = pd.DataFrame({"sequence": sequences, "start": start + is_bed, "end": end})

    named = table.heading(*REGION_HEADINGS) or (3 if 3 in table.cells else None)
    names = table.cells[named].str.normalize("NFKC") if named else pd.Series("", spans.index)
    spans["region"] = names.where(~names.str.lower().isin(NO_VALUE), _written(spans))
    used = [sequences.name, *headings, *([named] if named else [])]
    table.record(f"intervals that count from {0 if is_bed else 1}", used)
    return _named_apart(spans)


def _heading_of(table: Table, role: str) -> str | None:
    for heading in map(str, table.cells):
        words = set(re.findall(r"[a-z]+", heading_key(heading)))
        if words & _WORDS[role] and not words & {"cm", "marker", "markers", "gene", "genetic", "peak"}:
            return heading
    return None


def _position_cells(table: Table) -> tuple[pd.DataFrame, list]:
    """Starts and ends as text, and the one or two headings that they came from."""
    if not table.has_header:
        return table.cells[[1, 2]], [1, 2]
    if headings := position_headings(table):
        return table.cells[headings], headings
    if heading := _heading_of(table, "both"):
        cells = table.cells[heading].str.extract(rf"^(.*?\d.*?){_DASH}(.+)$")
        if cells.notna().all(axis=None):
            return cells.set_axis([heading, f"{heading} "], axis=1), [heading]
        raise InputError(
            f"{table.name} has single positions, as markers do. A marker needs a window round it: add the columns "
            "start and end, such as 100,000 bases to either side. Or give association results as --gwas."
        )
    if any("cm" in re.findall(r"[a-z]+", heading_key(str(heading))) for heading in table.cells):
        raise InputError(f"{table.name} has positions in cM. Give them in bases or Mb, on the annotation's genome.")
    headings = [table.column(name).name for name in ("start", "end")]
    return table.cells[headings], headings


def _in_bases(table: Table, cells: pd.Series, heading: object) -> pd.Series:
    """The unit is in the cell, or else in the heading."""
    of_heading = next((word for word in re.findall(r"[a-z]+", str(heading).lower()) if word in _BASES), "")
    units = cells.str.extract(f"({_UNIT})$")[0].fillna(of_heading).str.lower().map(_BASES)
    numbers = cells.str.replace(f"{_UNIT}$", "", regex=True).to_frame()
    # In bases, 450,000 can only be thousands.
    grouped = (units == 1) & cells.str.fullmatch(r"\d{1,3}(?:,\d{3})+")
    numbers = numbers.mask(grouped, cells.str.replace(",", ""), axis=0)
    bases = to_numbers(table, numbers, counts=bool((units == 1).all())).iloc[:, 0] * units
    is_whole = (units > 1) | (bases % 1 == 0)
    if (odd := ~(is_whole & (np.abs(bases) <= _MAX_POSITION))).any():
        raise table.error(odd.idxmax(), "positions must be whole numbers of bases, unless their heading says Mb or kb.")
    return bases.round().astype(int)


def _written(spans: pd.DataFrame) -> pd.Series:
    return spans["sequence"] + ":" + spans["start"].astype(str) + "-" + spans["end"].astype(str)


def _named_apart(spans: pd.DataFrame) -> pd.DataFrame:
    """QTLs are often numbered from 1 on each chromosome, or named after their trait."""
    written = _written(spans).to_numpy()
    names = spans["region"].to_numpy()
    shared = pd.Series(written).groupby(names).transform("nunique").to_numpy() > 1
    return spans.assign(region=np.where(shared, names + " (" + written + ")", names))
