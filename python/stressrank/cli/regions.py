from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.interpret.regions import rank_within
from stressrank.io.tables import write_result


@click.command()
@options.ranking
@click.option("--regions", type=options.FILE, required=True, help="regions.parquet from `stressrank check`.")
@options.outdir
def command(ranking: Path, regions: Path, outdir: Path) -> None:
    """Rank the genes within each region."""
    write_result(rank_within(pd.read_parquet(regions), pd.read_parquet(ranking)), outdir / "regions.tsv")
