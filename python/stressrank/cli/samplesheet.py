from pathlib import Path

import click

from stressrank.errors import InputError
from stressrank.io.tables import write_table
from stressrank.reads.draft_sheet import draft_sheet
from stressrank.reads.ena import PORTAL, Archive


@click.command()
@click.argument("accessions", nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), default="samples.csv")
@click.option("--ena_url", default=PORTAL, help="ENA's portal API.")
def command(accessions: list[str], output: Path, ena_url: str) -> None:
    """Draft a sample sheet for projects, samples or runs, such as PRJNA248474."""
    if output.exists():
        raise InputError(f"{output} exists and may hold your edits. Name another file with --output.")
    wanted = [word.strip().upper() for listed in accessions for word in listed.split(",") if word.strip()]
    sheet, notes = draft_sheet(wanted, Archive(ena_url))
    write_table(sheet, output)
    for note in notes:
        click.echo(note, err=True)
    click.echo(f"Wrote {len(sheet)} runs to {output}. Fill in `condition`, and `group` if you have groups.", err=True)
