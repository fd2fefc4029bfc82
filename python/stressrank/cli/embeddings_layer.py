from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.proteins.layer import embeddings_layer, read_embeddings
from stressrank.io.files import read_lines


@click.command()
@options.genes
@click.option("--shard", "shards", type=options.FILE, multiple=True, required=True, help="From `stressrank embed`.")
@options.outdir
def command(genes: Path, shards: list[Path], outdir: Path) -> None:
    """Make evidence from embeddings."""
    embeddings_layer(*read_embeddings(shards), len(read_lines(genes))).save(outdir)
