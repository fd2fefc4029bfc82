from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.downloads import Downloader
from stressrank.presets.fetching import fetch_parameter
from stressrank.presets.sources import Preset
from stressrank.protocol.section import read_yaml


@click.command()
@click.option("--preset", type=options.FILE, required=True)
@click.option("--parameter", required=True)
@click.option("--attempts", type=click.IntRange(1), default=Downloader.attempts)
@options.outdir
def command(preset: Path, parameter: str, attempts: int, outdir: Path) -> None:
    """Fetch the files that a preset gives for one parameter."""
    files: dict = read_yaml(preset, Preset).files
    fetch_parameter(parameter, files[parameter], Downloader(attempts=attempts), outdir)
