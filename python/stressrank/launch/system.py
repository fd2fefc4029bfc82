"""Programs that come from the system's packages or, without root, from conda-forge."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from stressrank.errors import InputError
from stressrank.launch.environment import cache_folder, conda_environment, say

# Debian's package for each program, and the names that the program goes by.
PROGRAMS = {
    "build-essential": ("c++",),
    "cd-hit": ("cd-hit",),
    "fastp": ("fastp",),
    "fastqc": ("fastqc",),
    "hisat2": ("hisat2",),
    "libarchive-tools": ("bsdtar",),
    "pigz": ("pigz",),
    "procps": ("ps",),
    "samtools": ("samtools",),
    "sra-toolkit": ("fasterq-dump",),
    "subread": ("featureCounts",),
    "trimmomatic": ("trimmomatic", "TrimmomaticPE"),
}
_FROM_CONDA_FORGE = {"build-essential": "cxx-compiler", "libarchive-tools": "libarchive", "procps": "procps-ng"}
OTHER_ROUTES = """Any one of these will do:
  - a container engine: add -profile singularity, apptainer, podman or docker
  - conda: add -profile conda
  - your site's own builds: load them first, as with `module load`, so that they are on PATH"""


def missing_programs(packages: Iterable[str]) -> list[str]:
    """Libraries and Python itself are not looked for: natively, the environment brings its own."""
    return [name for name in packages if name in PROGRAMS and not any(map(shutil.which, PROGRAMS[name]))]


def get_programs(packages: Iterable[str]) -> None:
    """Those that are missing, by Debian's names. Without root, they come from conda-forge and go first on PATH."""
    missing = missing_programs(dict.fromkeys(packages))
    if can_install_packages():
        install_packages(missing)
        return
    if elsewhere := [name for name in missing if name not in _FROM_CONDA_FORGE]:
        raise InputError(
            f"These tools are missing, and cannot be had without root: {', '.join(elsewhere)}.", OTHER_ROUTES
        )
    put_first_on_path([conda_environment(_FROM_CONDA_FORGE[name]) for name in missing])


def put_first_on_path(folders: Iterable[Path]) -> None:
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ.get("PATH", os.defpath)])


def can_install_packages() -> bool:
    return os.geteuid() == 0 and bool(shutil.which("apt-get"))


def install_packages(packages: list[str]) -> None:
    if not packages:
        return
    listed = " ".join(packages)
    if not can_install_packages():
        raise InputError(f"Install these as root, then start again (Debian's names): {listed}.")
    log = cache_folder() / "apt.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    say(f"installing system packages: {listed} (the log is {log})")
    install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends"]
    with log.open("a") as output:
        for command in (["apt-get", "update"], [*install, *packages]):
            if subprocess.run(command, stdout=output, stderr=output).returncode:
                raise InputError(f"Installing {listed} failed. The end of {log} says why.")


def find_java() -> Path | None:
    """A Java that our Nextflow runs on. On a later one it fails with a misleading message."""
    candidates = [Path(home) / "bin" / "java" for home in [os.environ.get("JAVA_HOME")] if home]
    candidates += [Path(found) for found in [shutil.which("java")] if found]
    candidates += sorted(Path("/usr/lib/jvm").glob("*/bin/java"))
    for java in filter(Path.exists, candidates):
        banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
        if (version := re.search(r'version "(\d+)', banner)) and 17 <= int(version[1]) <= 25:
            return java
    return None
