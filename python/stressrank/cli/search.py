from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.proteins import read_numbered
from stressrank.sources.proteins.seeded_search import SeededSearcher


@click.command()
@options.numbered_proteins
@click.option("--reference", type=options.FILE, required=True, help="A reference's proteins, from `stressrank check`.")
@options.cpus
@options.output
def command(proteins: Path, reference: Path, cpus: int, output: Path) -> None:
    """Find each protein's closest relatives in a reference species, and write the hits as Parquet."""
    hits = SeededSearcher(read_numbered(reference)).search(read_numbered(proteins), cpus)
    hits.assign(species=reference.stem).to_parquet(output)
