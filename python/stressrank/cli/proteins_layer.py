from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.proteins.layer import Homology, proteins_layer
from stressrank.io.files import read_lines
from stressrank.io.proteins import read_numbered
from stressrank.io.tables import write_table


@click.command()
@options.genes
@options.numbered_proteins
@click.option("--references", type=options.FILE)
@click.option("--hits", type=options.FILE, multiple=True, help="From `stressrank homology`.")
@options.outdir
def command(genes: Path, proteins: Path, references: Path | None, hits: list[Path], outdir: Path) -> None:
    """Make evidence from proteins and their homology, and write the families that follow from it."""
    size, sequences = len(read_lines(genes)), read_numbered(proteins)
    known = read_numbered(references) if references else {}
    homology = Homology.from_shards(hits, known, size) if known else None
    proteins_layer(sequences, size, homology).save(outdir)
    # A saved model's references are not among these genes.
    if homology and known.items() <= sequences.items():
        write_table(homology.families().sort_values(["gene", "family"]), outdir / "families.tsv")
