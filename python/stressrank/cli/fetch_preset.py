from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import InputError
from stressrank.io.downloads import Downloader, Unavailable
from stressrank.presets.fetching import fetch_parameter, fetch_reference
from stressrank.presets.sources import Preset
from stressrank.protocol.section import read_yaml


@click.command()
@click.option("--preset", type=options.FILE, required=True)
@click.option("--parameter", required=True)
@click.option("--attempts", type=click.IntRange(1), default=Downloader.attempts)
@click.option("--left_out", callback=options.comma_list, help="What a reference does without.")
@options.outdir
def command(preset: Path, parameter: str, attempts: int, left_out: list[str], outdir: Path) -> None:
    """Fetch the files that a preset gives for one parameter. For `reference`, they go in a folder of its name."""
    described = read_yaml(preset, Preset)
    downloader = Downloader(attempts=attempts)
    try:
        if parameter == "reference":
            fetch_reference(described, downloader, outdir / preset.stem, left_out)
        else:
            fetch_parameter(parameter, described.files[parameter], downloader, outdir)
    except Unavailable as error:
        raise InputError(*error.args, _ways_round(parameter, preset)) from error


def _ways_round(parameter: str, preset: Path) -> str:
    if parameter == "reference":
        own = "give --reference a folder of your own files"
        without = "--preset_without terms, or proteins"
    else:
        own = f"give your own copy as --{parameter}"
        without = f"--preset_without {parameter}"
    if parameter in ("features", "terms"):
        own += f", with {without}"
    return (
        f"The ways round it:\n  - try again later\n  - {own}\n  - do without it: {without}\n"
        f"  - correct the address in a copy of {preset.name}, and give that copy"
    )
