from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.terms import terms_layer
from stressrank.io.ids import read_gene_index


@click.command()
@options.genes
@options.id_map
@click.option("--terms", type=options.FILE, multiple=True, required=True)
@options.outdir
def command(genes: Path, id_map: Path | None, terms: list[Path], outdir: Path) -> None:
    """Make evidence from domains and GO terms."""
    terms_layer(terms, read_gene_index(genes, id_map)).save(outdir)
