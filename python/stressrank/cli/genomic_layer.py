from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.genomic import genomic_layer
from stressrank.io.ids import read_gene_index


@click.command()
@options.genes
@options.id_map
@click.option("--features", type=options.FILE, multiple=True, required=True)
@options.drop_features
@options.outdir
def command(genes: Path, id_map: Path | None, features: list[Path], drop_features: list[str], outdir: Path) -> None:
    """Make evidence from gene tables and gene lists."""
    genomic_layer(features, drop_features, read_gene_index(genes, id_map)).save(outdir)
