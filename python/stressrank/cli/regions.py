from pathlib import Path

import click

from stressrank.cli import options
from stressrank.interpret.regions import rank_within
from stressrank.io.tables import read_own_table, write_table


@click.command()
@options.ranking
@click.option("--regions", type=options.FILE, required=True, help="regions.tsv from `stressrank check`.")
@options.outdir
def command(ranking: Path, regions: Path, outdir: Path) -> None:
    """Rank the genes within each region."""
    write_table(rank_within(read_own_table(regions), read_own_table(ranking)), outdir / "regions.tsv")
