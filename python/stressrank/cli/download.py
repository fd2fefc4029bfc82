from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.downloads import Unavailable
from stressrank.reads.ena import PORTAL, Archive

_TRY_ELSEWHERE = 75


@click.command()
@click.argument("run")
@click.option("--ena_url", default=PORTAL)
@click.option("--attempts", type=click.IntRange(1), default=Archive.attempts)
@options.outdir
def command(run: str, ena_url: str, attempts: int, outdir: Path) -> None:
    """Fetch one run's reads from ENA. Exits with 75 if it did not deliver them."""
    try:
        if not Archive(ena_url, attempts=attempts).download(run, outdir):
            click.echo(f"ENA has no FASTQ files for {run} that fit its declared layout.", err=True)
            raise SystemExit(_TRY_ELSEWHERE)
    except Unavailable as error:
        click.echo(f"Error: {error}", err=True)
        raise SystemExit(_TRY_ELSEWHERE) from error
