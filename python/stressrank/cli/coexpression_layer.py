from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.coexpression.layer import coexpression_layer
from stressrank.io.ids import read_gene_index


@click.command()
@options.genes
@options.id_map
@click.option("--modules", type=options.FILE, multiple=True, required=True)
@options.outdir
def command(genes: Path, id_map: Path | None, modules: list[Path], outdir: Path) -> None:
    """Make evidence from co-expression modules."""
    coexpression_layer(modules, read_gene_index(genes, id_map)).save(outdir)
