from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.downloads import Downloader
from stressrank.presets.fetching import fetch_parameter, fetch_reference
from stressrank.presets.sources import Preset
from stressrank.protocol.section import read_yaml


@click.command()
@click.option("--preset", type=options.FILE, required=True)
@click.option("--parameter", required=True)
@click.option("--attempts", type=click.IntRange(1), default=Downloader.attempts)
@options.outdir
def command(preset: Path, parameter: str, attempts: int, outdir: Path) -> None:
    """Fetch the files that a preset gives for one parameter. For `reference`, they go in a folder of its name."""
    described = read_yaml(preset, Preset)
    downloader = Downloader(attempts=attempts)
    if parameter == "reference":
        fetch_reference(described, downloader, outdir / preset.stem)
    else:
        fetch_parameter(parameter, described.files[parameter], downloader, outdir)
