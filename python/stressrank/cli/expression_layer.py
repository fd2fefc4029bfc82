from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.expression.layer import expression_layer
from stressrank.io.ids import read_gene_index


@click.command()
@options.genes
@options.id_map
@click.option("--de_table", type=options.FILE, multiple=True, required=True)
@click.option("--extended", type=bool, default=True, help="Add Wald statistics and the interaction.")
@options.outdir
def command(genes: Path, id_map: Path | None, de_table: list[Path], extended: bool, outdir: Path) -> None:
    """Make evidence from differential expression tables."""
    expression_layer(de_table, read_gene_index(genes, id_map), extended=extended).save(outdir)
