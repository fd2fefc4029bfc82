from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.tables import write_result
from stressrank.papers.jobs import join_jobs
from stressrank.protocol import read_protocol


@click.command()
@click.option("--job", "jobs", type=options.FOLDER, multiple=True, required=True, help="From `stressrank study`.")
@options.protocol
@options.outdir
def command(jobs: list[Path], protocol: Path | None, outdir: Path) -> None:
    """Join the jobs of one stress's study into its tables."""
    parts = ((path.stem, pd.read_parquet(path)) for job in jobs for path in sorted(job.glob("*.parquet")))
    for name, table in join_jobs(parts, read_protocol(protocol).study.selection.candidates).items():
        write_result(table, outdir / f"{name}.tsv")
