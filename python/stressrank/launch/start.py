"""Everything that `stressrank run` sets up before it hands over to Nextflow."""

import os
import shutil
from pathlib import Path

from stressrank.errors import InputError
from stressrank.io.files import read_json
from stressrank.launch.environment import PIPELINE, has_installed, kallisto_folders, python_environment
from stressrank.launch.images import IMAGES, build_images
from stressrank.launch.needs import PRESETS, Needs, work_out_needs
from stressrank.launch.nextflow import missing_packages, nextflow_command
from stressrank.launch.system import install_packages, missing_programs

_CLOUDS = {"awsbatch", "googlebatch"}


def prepare_run(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """Nextflow's command line and its environment."""
    if not arguments or arguments == ["-resume"]:
        arguments = ["-profile", "test", *arguments]
    _check_dashes(arguments)
    needs = work_out_needs(arguments)
    native = bool(needs.tools) and not needs.engine and not _CLOUDS.intersection(needs.profiles)
    install_packages(missing_packages() + (_native_packages(needs) if native else []))

    folders = []
    if native:
        folders.append(python_environment("core", *needs.extras))
        if "multiqc" in needs.tools and not shutil.which("multiqc"):
            folders.append(python_environment("multiqc"))
        if "kallisto" in needs.tools:
            folders += kallisto_folders()
    elif needs.engine:
        image_dir = needs.parameters.get("image_dir")
        build_images(_built_here(needs), needs.engine, Path(image_dir) if image_dir else None)
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", os.defpath)])
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PATH": path}
    return [str(nextflow_command()), "run", str(PIPELINE / "main.nf"), *arguments], environment


def _check_dashes(arguments: list[str]) -> None:
    """Nextflow would take these for options of its own, and only say that it does not know them."""
    groups = read_json(PIPELINE / "nextflow_schema.json")["$defs"].values()
    if typed := {f"-{name}" for group in groups for name in group["properties"]} & set(arguments) - {"-help"}:
        raise InputError(f"Write -{min(typed)}: the pipeline's parameters take two dashes, and Nextflow's options one.")


def _native_packages(needs: Needs) -> list[str]:
    packages = ["procps", *(name for tool in needs.tools for name in IMAGES[tool]["packages"].split())]
    if "preset" not in needs.parameters and not PRESETS.intersection(needs.profiles):
        packages = [name for name in packages if name != "libarchive-tools"]
    # fastcluster and InMoose are compiled on installation.
    if not all(has_installed("core", name) for name in ("core", *needs.extras)):
        packages.append("build-essential")
    return missing_programs(dict.fromkeys(packages))


def _built_here(needs: Needs) -> list[str]:
    public = [tool for tool in needs.tools if "public" in IMAGES[tool] and needs.parameters.get("images") != "debian"]
    return [tool for tool in needs.tools if tool not in public and f"{tool}_image" not in needs.parameters]
