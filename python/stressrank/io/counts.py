"""Counts as users have them: a table of genes or transcripts by samples, or one file a sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, Problems, examples
from stressrank.io.count_checks import check_counts
from stressrank.io.formats import COUNTS, CountsFormat
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.identity import Listing
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.layout import compact
from stressrank.io.numbers import to_numbers
from stressrank.io.sample_names import SampleNames
from stressrank.io.strands import strandedness_of
from stressrank.io.tables import GENE_HEADINGS, NO_VALUE, Table, find_format, has_header, read_table

_TRANSCRIPT_HEADINGS = ("transcript_id", "tx", "transcript", "tx_id", "target_id", "isoform_id")
_NOT_SAMPLES = {
    *("chr", "start", "end", "strand", "length", "genename", "geneid", "symbol", "description", "transcriptid(s)"),
}


@dataclass(frozen=True)
class Counts:
    """`values` is indexed by the file's own IDs, and has a column for each sample or run."""

    values: pd.DataFrame
    listing: Listing
    notes: list[str] = field(default_factory=list)


def read_count_files(
    paths: Sequence[Path], folders: Sequence[str], names: SampleNames, problems: Problems
) -> list[Counts]:
    """One tool's files for single samples come back as one table. `folders` are those that the files came from."""
    tables: list[Counts] = []
    by_tool: dict[CountsFormat, dict[str, Counts]] = {}
    strays = []
    for path, folder in zip(paths, folders, strict=True):
        with problems.collect():
            format = _format_of(path)
            source = f"{folder}/{path.name}"
            if format is None:
                tables.append(_read_matrix(path, names))
            elif (sample := names.name_in(source)) is None:
                strays.append(source)
            elif sample in by_tool.setdefault(format, {}):
                raise InputError(
                    f"{source} and {by_tool[format][sample].listing.source} both count {sample}. Keep one."
                )
            else:
                by_tool[format][sample] = _read_one_sample(path, source, sample, format)
    tables += [_side_by_side(list(own.values()), format) for format, own in by_tool.items() if own]
    if strays:
        message = (
            f"{examples(strays)} holds one sample's counts, but neither it nor its folder is named after a sample. "
            f"The sheet has {examples(names.exact)}."
        )
        if tables:
            tables[0].notes.append(f"{message} It was left out.")
        else:
            problems.add(message)
    for table in tables:
        with problems.collect():
            check_counts(table.values, table.listing.source)
    return tables


def counts_by_gene(
    counts: Counts, genes: dict[str, str], index: GeneIndex, names: SampleNames
) -> tuple[pd.DataFrame, Match, list[str]]:
    """Whole numbers by gene and sample, with notes. `genes` gives each of the file's IDs a name in the index."""
    source = counts.listing.source
    pairs, match = index.join(counts.values.index.map(genes).to_series(), source)
    rows = pd.Index(index.genes, name="gene_id")[pairs["gene"]]
    values = counts.values.iloc[pairs["row"]].set_axis(rows)
    notes = list(counts.notes)
    if not rows.is_unique:
        values = values.groupby(level=0, sort=False).sum(min_count=1)
        notes.append(f"{source}: its {len(counts.values):,} rows were added up into {len(values):,} genes.")
    if (values % 1 > 0).any(axis=None):
        notes.append(f"{source}: estimated counts were rounded to whole numbers.")
    samples = values.columns.map(names.exact)
    values = values.set_axis(samples, axis=1) if samples.is_unique else values.T.groupby(samples).sum(min_count=1).T
    return values.round(), match, notes


def _format_of(path: Path) -> CountsFormat | None:
    format = find_format(path, COUNTS)
    # A table of one sample whose name is a number looks like HTSeq's.
    return None if format and format.fits and has_header(path, GENE_HEADINGS) else format


def _read_matrix(path: Path, names: SampleNames) -> Counts:
    table = read_table(path, (*GENE_HEADINGS, *_TRANSCRIPT_HEADINGS))
    transcript = table.heading(*_TRANSCRIPT_HEADINGS)
    # Beside `gene_id`, a column of transcripts may only list each gene's.
    if transcript and table.heading("gene_id") and table.column("gene_id").is_unique:
        transcript = transcript if table.cells.columns[0] == transcript else None
    heading = transcript or gene_heading(table)
    table = gene_rows(table, heading)
    ids = gene_ids(table, heading, unique=True)
    others = [name for name in table.cells if name != heading]
    sample_of = _sample_columns(table, others, names)
    listing, naming = _listing(table, ids, bool(transcript))
    table.record("counts by " + ("transcript" if transcript else "gene"), [*naming, *sample_of])

    notes = []
    if unused := [name for name in others if name not in sample_of and compact(name) not in _NOT_SAMPLES]:
        notes.append(f"{path.name}: columns not in the sample sheet were left out: {examples(unused)}.")
    values = _numbers(table, list(sample_of)).rename(columns=sample_of).set_axis(ids)
    return Counts(values, listing, notes)


def _read_one_sample(path: Path, source: str, sample: str, format: CountsFormat) -> Counts:
    table = replace(read_table(path, format=format), name=source)
    heading = table.column(format.ids).name
    table = gene_rows(table, heading)
    ids = gene_ids(table, heading, unique=True)
    values = _numbers(table, table.headings(*format.counts), dot_is_decimal=True)
    column = values.columns[0]
    if len(format.counts) == 3:
        forward = values["forward"].sum()
        reverse = values["reverse"].sum()
        column = strandedness_of(forward / max(forward + reverse, 1))
    listing, naming = _listing(table, ids, format.of_transcripts)
    table.record(f"{format.name} of {sample}", [*naming, column])
    return Counts(values[[column]].set_axis([sample], axis=1).set_axis(ids), listing)


def _side_by_side(files: list[Counts], format: CountsFormat) -> Counts:
    values = pd.concat([counts.values for counts in files], axis=1)
    first = files[0].listing
    if (lacking := values.isna().sum()).any():
        short = files[int(lacking.argmax())].listing.source
        raise InputError(
            f"{short} lacks {lacking.max():,} of the IDs in the other files of {format.name}. It may be cut short, "
            "or counted on another annotation."
        )
    source = first.source if len(files) == 1 else f"{first.source} and {len(files) - 1} like it"
    return Counts(values, replace(first, source=source))


def _listing(table: Table, ids: pd.Series, of_transcripts: bool) -> tuple[Listing, list[object]]:
    """Also the columns that it came from."""

    def stated(heading: str) -> list[tuple[str, str]]:
        pairs = zip(ids.tolist(), table.cells[heading].tolist(), strict=True)
        return [(name, value) for name, value in pairs if value.lower() not in NO_VALUE and value != name]

    genes = [name for name in table.headings("gene_id", "gene") if of_transcripts and name != ids.name][:1]
    symbols = [name for name in table.headings("gene_name") if name != ids.name]
    is_gene = compact(ids.name).startswith(("gene", "locus"))
    listing = Listing(
        table.name,
        ids.tolist(),
        "transcripts" if of_transcripts else "genes" if is_gene else "unknown",
        gene_of=dict(pair for heading in genes for pair in stated(heading)),
        other_names=[(symbol, name) for heading in symbols for name, symbol in stated(heading)],
    )
    return listing, [ids.name, *genes, *symbols]


def _numbers(table: Table, headings: list[str], dot_is_decimal: bool = False) -> pd.DataFrame:
    cells = table.cells[headings]
    if (empty := (cells == "").any(axis=1)).any():
        raise table.error(empty.idxmax(), "a count is empty. The file may be cut short.")
    values = to_numbers(table, cells, counts=not dot_is_decimal)
    if (huge := (np.abs(values) > 1e15).any(axis=1)).any():
        raise table.error(huge.idxmax(), "a count is too large to be one.")
    return values


def _sample_columns(table: Table, headings: list[str], names: SampleNames) -> dict[str, str]:
    columns: dict[str, list[str]] = {}
    for heading in headings:
        if sample := names.name_in(heading):
            columns.setdefault(sample, []).append(heading)
    sample_of = {}
    for sample, own in columns.items():
        # Beside `c1_count`, a company's `c1` holds FPKM.
        chosen = [name for name in own if "count" in name.lower().replace(sample.lower(), "")]
        chosen = chosen or [name for name in own if name == sample] or own
        if len(chosen) > 1:
            raise InputError(f"{table.name}: more than one column could be sample {sample}. Rename them.")
        sample_of[chosen[0]] = sample
    if not sample_of:
        likely = [heading for heading in headings if compact(heading) not in _NOT_SAMPLES]
        if all(heading.isdecimal() for heading in likely) and not table.heading(*GENE_HEADINGS):
            raise InputError(f"{table.name} has no header. Add a first row that names the samples.")
        raise InputError(
            f"{table.name}: no column is named after a sample in the sheet. It has {examples(likely)}; "
            f"the sheet has {examples(names.exact)}."
        )
    return {heading: sample_of[heading] for heading in headings if heading in sample_of}
