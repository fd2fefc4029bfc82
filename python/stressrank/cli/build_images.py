from pathlib import Path

import click

from stressrank.launch.images import IMAGES, build_images
from stressrank.launch.needs import ENGINES


@click.command()
@click.argument("tools", nargs=-1, type=click.Choice([*IMAGES, "all"]))
@click.option("--engine", type=click.Choice(ENGINES), required=True)
@click.option("--image_dir", type=click.Path(file_okay=False, path_type=Path), help="Where Singularity images go.")
def command(tools: tuple[str, ...], engine: str, image_dir: Path | None) -> None:
    """Build our Python image, or the named tools' images from Debian's packages."""
    build_images(IMAGES if "all" in tools else tools or ["python"], engine, image_dir)
