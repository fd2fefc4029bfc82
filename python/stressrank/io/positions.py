"""Where the genes lie: from an annotation, or from a plain table of positions."""

from pathlib import Path

import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.annotation import Annotation
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.genome import sequence_key
from stressrank.io.identity import Listing
from stressrank.io.ids import GeneIndex
from stressrank.io.intervals import SEQUENCE_HEADINGS, columns_of_intervals
from stressrank.io.limits import ANNOTATION
from stressrank.io.readings import collecting
from stressrank.io.tables import has_header, read_table


def is_table_of_positions(path: Path) -> bool:
    """GFF3 and GTF have no header."""
    return has_header(path, ("gene_id", "gene", "gene_stable_id", "locus_id"), ANNOTATION) and has_header(
        path, ("start", "gene_start_bp", "chromStart"), ANNOTATION
    )


def read_positions(path: Path) -> Annotation:
    table = read_table(path, limit=ANNOTATION)
    gene = gene_heading(table)
    table = gene_rows(table, gene)
    with collecting([]):
        spans = columns_of_intervals(table)
    table.record(
        "a table of genes' positions", [gene, table.heading(*SEQUENCE_HEADINGS), *table.headings("start", "end")]
    )
    ids = gene_ids(table, gene)
    ends = spans[["start", "end"]]
    exons = pd.DataFrame({"gene": ids, "transcript": ids, "sequence": spans["sequence"], "strand": "."})
    # Some tables write a gene on the reverse strand from its end to its start.
    exons = exons.assign(start=ends.min(axis=1), end=ends.max(axis=1)).reset_index(drop=True)
    return Annotation(exons, Listing(path.name, ids.unique().tolist(), "annotation"), [])


def gene_spans(exons: pd.DataFrame, index: GeneIndex) -> pd.DataFrame:
    """Rows of `gene` among the genes to rank, `sequence`, `start` and `end`."""
    spans = exons.groupby(["gene", "sequence"], as_index=False).agg(start=("start", "min"), end=("end", "max"))
    pairs = index.pairs(spans["gene"])
    return spans.iloc[pairs["row"]].assign(gene=pairs["gene"].to_numpy())


def genes_within(intervals: pd.DataFrame, spans: pd.DataFrame, source: str) -> tuple[pd.DataFrame, list[str]]:
    """Rows of region and gene, and notes. `intervals` are indexed by their lines in the source."""
    by_sequence = dict(list(spans.groupby("sequence")))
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
        overlaps = (genes["start"] <= interval.end) & (genes["end"] >= interval.start)
        rows += [(interval.region, gene) for gene in genes["gene"][overlaps]]
    found = pd.DataFrame(rows, columns=["region", "gene"])
    if found.empty:
        raise InputError(
            f"{source}: no gene lies in any of its intervals. Positions are in bases, on the annotation's genome."
        )
    empty = intervals["region"][~intervals["region"].isin(found["region"].unique())]
    return found, [] if empty.empty else [f"{source}: no gene lies in {examples(empty)}."]
