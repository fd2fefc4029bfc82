"""QTL or GWAS intervals, and gene lists, as the genes that lie in each."""

import re
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.files import stem
from stressrank.io.genome import sequence_key
from stressrank.io.ids import GeneIndex, Match, gene_ids
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import GENE_HEADINGS, Table, read_table, table_lines

_INTERVAL = re.compile(
    r"([^\s:,;\"]+):\s*(\d[\d,]*)\s*(?:-|\u2013|\.\.)\s*(\d+(?:,\d{3}(?![\w:]))*)(?![\d.]|\s*[kKmM][bB])"
)
_COLUMNS = re.compile(r"(?:^|[\s;,])[^\s:;,]+([\t ;,])\d+\1\d+(?:\1|$)")
_NAMES = ("region", "name", "qtl", "id")
_SEQUENCES = ("chrom", "chr", "chromosome")
_PADDING = ' \t,;"'


def read_regions(
    path: Path, index: GeneIndex, exons: pd.DataFrame | None
) -> tuple[pd.DataFrame, list[Match], list[str]]:
    """Rows of region and gene, how the IDs matched, and notes. Intervals need the annotation's exons."""
    numbered = enumerate(table_lines(path), 1)
    lines = {number: bare for number, line in numbered if (bare := line.strip(_PADDING + "\n")) and bare[0] != "#"}
    if "//" in (first_cells := [re.split('[\t,;"]', line)[0].strip() for line in lines.values()]):
        listed = _separated_lists(first_cells)
    elif any(re.search(r":\s*\d[\d,.]*\s*[-\u2013.]", line) and not _COLUMNS.search(line) for line in lines.values()):
        return _genes_within(_written_intervals(lines, path.name), path.name, index, exons)
    elif _holds_intervals(table := read_table(path, (*GENE_HEADINGS, *_SEQUENCES), header=False)):
        return _genes_within(_columns_of_intervals(table), path.name, index, exons)
    else:
        ids = gene_ids(table)
        if not table.has_header and table.cells.shape[1] == 2:
            ids = max((column for _, column in table.cells.items()), key=lambda column: len(index.pairs(column)))
        others = table.cells.drop(columns=ids.name)
        names = others[table.heading(*_NAMES) or others.columns[0]] if others.shape[1] else stem(path)
        listed = pd.DataFrame({"region": names, "id": ids})
    pairs, match = index.join(listed["id"], path.name)
    return pd.DataFrame({"region": listed["region"].to_numpy()[pairs["row"]], "gene": pairs["gene"]}), [match], []


def _holds_intervals(table: Table) -> bool:
    if not table.has_header:
        return table.cells.shape[1] > 2
    return bool(table.heading(*_SEQUENCES)) and not table.heading("gene_id", "gene")


def _separated_lists(lines: list[str]) -> pd.DataFrame:
    """QTG-Finder's format: `//`, the QTL's name, then its genes."""
    blocks = [block.strip("\n").split("\n") for block in re.split(r"(?m)^//$", "\n".join(lines))]
    return pd.DataFrame(
        [(name, gene) for name, *genes in blocks for gene in genes], columns=["region", "id"], dtype="str"
    )


def _written_intervals(lines: dict[int, str], source: str) -> pd.DataFrame:
    rows: dict[tuple[int, int], tuple] = {}
    for number, line in lines.items():
        if not (found := list(_INTERVAL.finditer(line))) and (rows or ":" in line):
            raise InputError(f"{source}, line {number}: expected an interval such as chr1:1000-2000, in bases.")
        name = _INTERVAL.sub("", line).strip(_PADDING) if len(found) == 1 else ""
        for match in found:
            rows[number, match.start()] = (
                name or match[0],
                match[1],
                *(int(match[n].replace(",", "")) for n in (2, 3)),
            )
    return pd.DataFrame(list(rows.values()), [line for line, _ in rows], ["region", "sequence", "start", "end"])


def _columns_of_intervals(table: Table) -> pd.DataFrame:
    """BED counts from 0. A table with a header, unless that is BED's own, counts from 1."""
    columns = [
        table.column(*names, position=None if table.has_header else place)
        for place, names in enumerate((_SEQUENCES, ("start", "chromStart", "from"), ("end", "chromEnd", "stop", "to")))
    ]
    is_bed = not table.has_header or bool(table.heading("chromStart"))
    start, end = to_numbers(table, pd.concat(columns[1:], axis=1), counts=True).T.to_numpy()
    if (odd := pd.Series((start % 1 != 0) | (end % 1 != 0), columns[0].index)).any():
        raise table.error(odd.idxmax(), "positions must be whole numbers of bases.")
    spans = pd.DataFrame({"sequence": columns[0], "start": start.astype(int) + is_bed, "end": end.astype(int)})
    written = spans["sequence"] + ":" + spans["start"].astype(str) + "-" + spans["end"].astype(str)
    named = table.heading(*_NAMES) or (3 if 3 in table.cells else None)
    return spans.assign(
        region=table.cells[named].where(~table.cells[named].isin(["", "."]), written) if named else written
    )


def _genes_within(
    intervals: pd.DataFrame, source: str, index: GeneIndex, exons: pd.DataFrame | None
) -> tuple[pd.DataFrame, list[Match], list[str]]:
    if exons is None:
        raise InputError(f"{source} holds intervals, which need --gff to say where the genes lie.")
    spans = exons.groupby(["gene", "sequence"], as_index=False).agg(start=("start", "min"), end=("end", "max"))
    pairs = index.pairs(spans["gene"])
    by_sequence = dict(list(spans.iloc[pairs["row"]].assign(gene=pairs["gene"].to_numpy()).groupby("sequence")))
    keys = pd.Series(list(by_sequence), [*map(sequence_key, by_sequence)])
    by_key = keys[~keys.index.duplicated(keep=False)].to_dict()
    rows = []
    for interval in intervals.itertuples():
        where = f"{source}, line {interval.Index}"
        if interval.start > interval.end:
            raise InputError(f"{where}: the interval ends before it starts.")
        name = interval.sequence if interval.sequence in by_sequence else by_key.get(sequence_key(interval.sequence))
        if name is None:
            raise InputError(
                f"{where}: the annotation has no sequence '{interval.sequence}'. It has {examples(by_sequence)}."
            )
        genes = by_sequence[name]
        rows += [
            (interval.region, gene)
            for gene in genes["gene"][(genes["start"] <= interval.end) & (genes["end"] >= interval.start)]
        ]
    found = pd.DataFrame(rows, columns=["region", "gene"])
    if found.empty:
        raise InputError(
            f"{source}: no gene lies in any of its intervals. Positions are in bases, on the annotation's genome."
        )
    empty = intervals["region"][~intervals["region"].isin(found["region"].unique())]
    return found, [], [f"{source}: no gene lies in {examples(empty)}."] * (not empty.empty)
