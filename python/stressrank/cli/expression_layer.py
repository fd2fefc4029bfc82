from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.expression.layer import expression_layer
from stressrank.io.ids import read_gene_index


@click.command()
@options.genes
@options.id_map
@click.option("--de_table", type=options.FILE, multiple=True, help="The user's own.")
@click.option("--response", type=options.FILE, multiple=True, help="From `stressrank de`.")
@click.option("--interaction", type=options.FILE, multiple=True, help="From `stressrank de`.")
@click.option("--extended", type=bool, default=True, help="Add Wald statistics and the interaction.")
@options.outdir
def command(
    genes: Path,
    id_map: Path | None,
    de_table: list[Path],
    response: list[Path],
    interaction: list[Path],
    extended: bool,
    outdir: Path,
) -> None:
    """Make evidence from differential expression tables."""
    index = read_gene_index(genes, id_map)
    expression_layer(de_table, index, extended=extended, responses=response, interactions=interaction).save(outdir)
