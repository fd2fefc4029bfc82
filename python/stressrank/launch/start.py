"""Everything that `stressrank run` sets up before it hands over to Nextflow."""

import os
import shutil
from pathlib import Path

from stressrank.launch.arguments import Arguments
from stressrank.launch.environment import has_installed, kallisto_folders, python_environment
from stressrank.launch.images import IMAGES, build_images
from stressrank.launch.needs import Needs, work_out_needs
from stressrank.launch.nextflow import nextflow_command
from stressrank.launch.system import get_programs, put_first_on_path
from stressrank.launch.versions import check_versions

_CLOUDS = {"awsbatch", "googlebatch"}


def prepare_run(given: Arguments) -> tuple[Path, dict[str, str]]:
    """Nextflow's command and its environment."""
    needs = work_out_needs(given)
    if needs.engine:
        image_dir = given.parameters.get("image_dir")
        build_images(_built_here(needs, given), needs.engine, Path(image_dir) if image_dir else None)
    elif not _CLOUDS.intersection(given.profiles):
        _set_up_native_tools(needs, given)
    nextflow = nextflow_command()
    return nextflow, {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def _set_up_native_tools(needs: Needs, given: Arguments) -> None:
    # Under -profile conda, Nextflow fetches other people's tools itself.
    tools = [tool for tool in needs.tools if not ("conda" in given.profiles and "conda" in IMAGES[tool])]
    packages = ["procps", *(name for tool in tools for name in IMAGES[tool]["packages"].split())]
    if not needs.has_preset:
        packages = [name for name in packages if name != "libarchive-tools"]
    # InMoose is compiled on installation.
    if "batch" in needs.extras and not has_installed("core", "batch"):
        packages.append("build-essential")
    get_programs(packages)

    if "multiqc" in tools and not shutil.which("multiqc"):
        put_first_on_path([python_environment("multiqc")])
    if "kallisto" in tools:
        put_first_on_path(kallisto_folders())
    put_first_on_path([python_environment("core", *needs.extras)])
    check_versions(tools)


def _built_here(needs: Needs, given: Arguments) -> list[str]:
    public = [tool for tool in needs.tools if "public" in IMAGES[tool] and given.parameters.get("images") != "debian"]
    return [tool for tool in needs.tools if tool not in public and f"{tool}_image" not in given.parameters]
