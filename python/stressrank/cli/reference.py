from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.annotation import read_annotation
from stressrank.io.findings import Findings
from stressrank.io.genome import fasta_lengths, index_lengths
from stressrank.reads.reference import counted_spans, intron_limit, introns, place_on_genome


@click.command()
@click.option("--gff", type=options.FILE, required=True)
@click.option("--genome", type=options.FILE, required=True, help="FASTA, or hisat2-inspect's index.summary.")
@click.option("--chromosome_aliases", type=options.FILE)
@options.outdir
def command(gff: Path, genome: Path, chromosome_aliases: Path | None, outdir: Path) -> None:
    """Write exons.saf for featureCounts, and splice_sites.txt and max_intron.txt for HISAT2."""
    lengths = index_lengths(genome) if genome.suffix == ".summary" else fasta_lengths(genome)
    exons, notes = place_on_genome(read_annotation(gff).exons, lengths, chromosome_aliases)
    sites = introns(exons)
    limit = intron_limit(sites)
    Findings([*notes, f"Introns of up to {limit:,} bases were allowed, going by the annotation."]).save(outdir)
    saf = counted_spans(exons)
    saf.to_csv(outdir / "exons.saf", sep="\t", index=False, header=["GeneID", "Chr", "Start", "End", "Strand"])
    sites.to_csv(outdir / "splice_sites.txt", sep="\t", index=False, header=False)
    (outdir / "max_intron.txt").write_text(f"{limit}\n")
