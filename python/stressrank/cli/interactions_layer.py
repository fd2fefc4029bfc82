from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.interactions import interactions_layer
from stressrank.io.ids import read_gene_index


@click.command()
@options.genes
@options.id_map
@click.option("--ppi", type=options.FILE, required=True)
@click.option("--ppi_aliases", type=options.FILE)
@click.option("--text_mining", type=bool, default=False, help="Keep text mining in STRING's score.")
@options.outdir
def command(
    genes: Path, id_map: Path | None, ppi: Path, ppi_aliases: Path | None, text_mining: bool, outdir: Path
) -> None:
    """Make evidence from protein interactions."""
    interactions_layer(ppi, ppi_aliases, read_gene_index(genes, id_map), text_mining=text_mining).save(outdir)
