"""Programs that come from the system's packages."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from stressrank.errors import InputError
from stressrank.launch.environment import call, say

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


def missing_programs(packages: Iterable[str]) -> list[str]:
    """Libraries and Python itself are not looked for: natively, the environment brings its own."""
    return [name for name in packages if name in PROGRAMS and not any(map(shutil.which, PROGRAMS[name]))]


def install_packages(packages: list[str]) -> None:
    if not packages:
        return
    listed = " ".join(packages)
    if not shutil.which("apt-get"):
        raise InputError(
            f"These programs are missing (Debian's names): {listed}. Install them with your package manager. "
            "With -profile docker or -profile singularity, only Java and Maven are needed."
        )
    if os.geteuid() != 0:
        raise InputError(
            "Some system packages are missing. Run this, then start again:\n\n"
            f"    sudo sh -c 'apt-get update && apt-get install -y --no-install-recommends {listed}'"
        )
    say(f"installing system packages: {listed}")
    call(["apt-get", "update", "-qq"], "Updating the package lists")
    install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq"]
    call([*install, "--no-install-recommends", *packages], f"Installing {listed}")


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


def java_package() -> str:
    """The newest that the system offers."""
    offered = ""
    if shutil.which("apt-cache"):
        offered = subprocess.run(["apt-cache", "pkgnames", "openjdk-"], capture_output=True, text=True).stdout
    newest = next((version for version in (25, 21) if f"openjdk-{version}-jre-headless" in offered), 17)
    return f"openjdk-{newest}-jre-headless"
