"""The transcripts that kallisto counts: spliced from a genome, or taken from a FASTA file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from stressrank.io.genome import dna_records

_MARGIN = 100
_COMPLEMENT = str.maketrans("ACGTacgt", "TGCAtgca")


class Transcript(NamedTuple):
    gene: str
    bases: str


def with_margins(exons: pd.DataFrame) -> pd.DataFrame:
    """kallisto drops a fragment that runs past a transcript's end, and annotations often end a transcript too soon."""
    by_transcript = exons.groupby(["gene", "transcript", "sequence", "strand"])
    is_first = exons["start"] == by_transcript["start"].transform("min")
    is_last = exons["end"] == by_transcript["end"].transform("max")
    starts = exons["start"].mask(is_first, (exons["start"] - _MARGIN).clip(lower=1))
    return exons.assign(start=starts, end=exons["end"].mask(is_last, exons["end"] + _MARGIN))


def spliced_transcripts(exons: pd.DataFrame, genome: Path) -> Iterator[Transcript]:
    """One of unknown strand comes both ways round, so that it counts in any library."""
    ordered = exons.drop_duplicates().sort_values("start", kind="stable")
    by_sequence = ordered.groupby("sequence").indices
    for header, bases in dna_records(genome):
        own = ordered.iloc[by_sequence.get(header.split()[0], [])]
        parts: dict[tuple[str, str, str], list[str]] = {}
        for exon in own.itertuples():
            parts.setdefault((exon.gene, exon.transcript, exon.strand), []).append(bases[exon.start - 1 : exon.end])
        for (gene, _, strand), pieces in parts.items():
            forward = "".join(pieces)
            if strand != "-":
                yield Transcript(gene, forward)
            if strand != "+":
                yield Transcript(gene, forward.translate(_COMPLEMENT)[::-1])


def listed_transcripts(fasta: Path, genes: pd.DataFrame) -> Iterator[Transcript]:
    """`genes` has each `transcript`'s `gene_id`, as the input check settled them."""
    bases_of = {header.split()[0]: bases for header, bases in dna_records(fasta)}
    for transcript, gene in zip(genes["transcript"], genes["gene_id"], strict=True):
        yield Transcript(gene, bases_of[transcript])


def distinct(transcripts: Iterable[Transcript]) -> list[Transcript]:
    """In capitals, with T for U. A gene's isoforms that are the same are one."""
    tidied = (Transcript(gene, bases.upper().replace("U", "T")) for gene, bases in transcripts)
    return [transcript for transcript in dict.fromkeys(tidied) if transcript.bases]
