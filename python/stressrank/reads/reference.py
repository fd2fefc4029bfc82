"""An annotation matched to its genome, and what HISAT2 needs to know of its introns."""

import math
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.genome import sequence_key
from stressrank.io.tables import read_table

_MAX_SHARE_OFF_GENOME = 0.05
_SHORTEST_INTRON = 6
_INTRON_LIMITS = (2_000, 500_000)


def place_on_genome(
    exons: pd.DataFrame, lengths: dict[str, int], aliases: Path | None
) -> tuple[pd.DataFrame, list[str]]:
    """The exons under the genome's sequence names, less the few genes that the genome lacks, with notes."""
    if aliases:
        rows = read_table(aliases, (), header=False).cells.to_numpy().tolist()
        in_genome = {name: other for row in rows for name in row for other in row if other in lengths}
        exons = exons.assign(sequence=exons["sequence"].map(in_genome).fillna(exons["sequence"]))
    length = exons["sequence"].map(lengths)
    placed = exons[exons["start"] <= length]
    lost = exons["gene"].nunique() - placed["gene"].nunique()
    if not lost:
        return placed, []

    absent = exons["sequence"][length.isna()].unique()
    by_key = {sequence_key(name): name for name in lengths}
    likely = [f"{name},{by_key[sequence_key(name)]}" for name in absent if sequence_key(name) in by_key]
    message = f"{lost:,} of the annotation's {exons['gene'].nunique():,} genes are not on the genome. "
    if len(absent):
        message += (
            f"The annotation has sequences {examples(absent)}, and the genome has {examples(lengths)}. If these "
            "are other names for the same sequences, give --chromosome_aliases, a table with one pair a line"
        )
        message += f", probably: {'  '.join(likely[:30])}" if likely else "."
    else:
        message += "They lie past the ends of its sequences, as when the two are of different releases."
    if lost > _MAX_SHARE_OFF_GENOME * exons["gene"].nunique():
        raise InputError(message)
    return placed, [f"{message} These genes get no counts."]


def counted_spans(exons: pd.DataFrame) -> pd.DataFrame:
    """An exon of unknown strand is given on both, since featureCounts would count it on one only."""
    strands = exons["strand"].map({"+": ["+"], "-": ["-"], ".": ["+", "-"]})
    return exons.drop(columns="transcript").assign(strand=strands).explode("strand").drop_duplicates()


def introns(exons: pd.DataFrame) -> pd.DataFrame:
    """Distinct rows of sequence, left, right and strand: the flanking bases, 0-based, as HISAT2 takes them."""
    keys = ["gene", "transcript", "sequence", "strand"]
    ordered = exons.sort_values([*keys, "start"])
    reach = ordered.groupby(keys)["end"].cummax()
    left = reach.groupby([ordered[key] for key in keys]).shift()
    # Exons out of order on an unknown strand are trans-spliced, which no aligner follows.
    spliced = (ordered["start"] - left > _SHORTEST_INTRON) & (ordered["strand"] != ".")
    sites = ordered[spliced].assign(left=left[spliced].astype(int) - 1, right=ordered["start"][spliced] - 1)
    return sites[["sequence", "left", "right", "strand"]].drop_duplicates().sort_values(["sequence", "left", "right"])


def intron_limit(sites: pd.DataFrame) -> int:
    """Twice the 99.9th percentile, since the very longest are often annotation errors."""
    if sites.empty:
        return 20_000
    limit = 1000 * math.ceil(2 * (sites["right"] - sites["left"]).quantile(0.999) / 1000)
    return min(max(limit, _INTRON_LIMITS[0]), _INTRON_LIMITS[1])
