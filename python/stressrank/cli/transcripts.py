from pathlib import Path

import click
import numpy as np
import pandas as pd

from stressrank.cli import options
from stressrank.io.annotation import read_annotation
from stressrank.io.files import write_lines
from stressrank.io.findings import Findings
from stressrank.io.genome import dna_records, fasta_lengths
from stressrank.reads.decoys import decoy_stretches
from stressrank.reads.reference import place_on_genome
from stressrank.reads.strand_words import words_of_transcripts
from stressrank.reads.transcripts import distinct, listed_transcripts, spliced_transcripts, with_margins


@click.command()
@click.option("--transcripts", type=options.FILE)
@click.option("--transcript_genes", type=options.FILE, help="From `stressrank check`, for --transcripts.")
@click.option("--gff", type=options.FILE)
@click.option("--fasta", type=options.FILE)
@click.option("--chromosome_aliases", type=options.FILE)
@options.outdir
def command(
    transcripts: Path | None,
    transcript_genes: Path,
    gff: Path,
    fasta: Path | None,
    chromosome_aliases: Path | None,
    outdir: Path,
) -> None:
    """Write kallisto's transcripts and decoys, each transcript's gene, and the words that show a library's strand."""
    notes: list[str] = []
    if transcripts:
        found = distinct(listed_transcripts(transcripts, pd.read_parquet(transcript_genes)))
    else:
        assert fasta
        exons, notes = place_on_genome(read_annotation(gff).exons, fasta_lengths(fasta), chromosome_aliases)
        found = distinct(spliced_transcripts(with_margins(exons), fasta))
    Findings(notes).save(outdir)
    write_lines((f">{number}\n{one.bases}" for number, one in enumerate(found)), outdir / "transcripts.fa")
    write_lines((one.gene for one in found), outdir / "genes_of_transcripts.txt")
    np.save(outdir / "strand_words.npy", words_of_transcripts(one.bases for one in found))

    chromosomes = (bases for _, bases in dna_records(fasta)) if fasta else ()
    with (outdir / "decoys.fa").open("w") as decoys:
        for number, bases in enumerate(decoy_stretches(chromosomes, [one.bases for one in found])):
            decoys.write(f">{number}\n{bases}\n")
