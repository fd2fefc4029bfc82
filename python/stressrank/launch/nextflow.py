"""Nextflow from its makers' jars on Maven Central, for users who have none."""

import shlex
import shutil
from pathlib import Path

from stressrank.errors import InputError
from stressrank.launch.environment import PIPELINE, cache_folder, call, digest, once
from stressrank.launch.system import find_java, install_packages, java_package

VERSION = "24.10.0"
_OPENED_PACKAGES = (
    *(f"java.{name}" for name in ("lang", "io", "nio", "net", "util", "util.regex", "nio.file.spi")),
    *(f"java.util.concurrent.{name}" for name in ("locks", "atomic")),
    *(f"sun.nio.{name}" for name in ("ch", "fs")),
    *(f"sun.net.www.protocol.{name}" for name in ("http", "https", "ftp", "file")),
    *(f"jdk.internal.{name}" for name in ("misc", "vm")),
)
# Nextflow only schedules, so a quick start matters more than peak speed.
_JAVA_OPTIONS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-Dfile.encoding=UTF-8")


def missing_packages() -> list[str]:
    """What fetching Nextflow would need that the system lacks."""
    if shutil.which("nextflow"):
        return []
    packages = []
    if find_java() is None:
        packages.append(java_package())
    if not shutil.which("mvn") and not (_folder(_default_pom()) / ".ready").exists():
        packages.append("maven")
    return packages


def nextflow_command() -> Path:
    return Path(shutil.which("nextflow") or fetch_nextflow(_default_pom()))


def fetch_nextflow(pom: Path) -> Path:
    """A `nextflow` command that runs the jars which this Maven file lists."""
    install_packages(missing_packages())
    folder = _folder(pom)

    def fetch() -> None:
        shutil.copyfile(pom, folder / "pom.xml")
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
        call(["mvn", "-q", "-B", "-f", folder / "pom.xml", goal, "-DoutputDirectory=lib"], "Fetching Nextflow")

    once(folder, "fetching Nextflow", fetch)
    if (java := find_java()) is None:
        raise InputError("Nextflow needs Java 17 to 25. Install one, and name its folder in JAVA_HOME.")
    opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in _OPENED_PACKAGES]
    script = (
        "#!/bin/sh\n"
        'export NXF_HOME="${NXF_HOME:-$HOME/.nextflow}" NXF_CLI="nextflow $*" NXF_DISABLE_CHECK_LATEST=true\n'
        f"exec {shlex.join([str(java), *_JAVA_OPTIONS, *opens])} $NXF_OPTS "
        f'-cp {shlex.quote(f"{folder}/lib/*")} nextflow.cli.Launcher "$@"\n'
    )
    command = folder / f"bin-{digest(script)}" / "nextflow"

    def write() -> None:
        command.write_text(script)
        command.chmod(0o755)

    once(command.parent, "writing Nextflow's start script", write)
    return command


def _default_pom() -> Path:
    return PIPELINE / "locks" / f"nextflow-{VERSION}.pom.xml"


def _folder(pom: Path) -> Path:
    return cache_folder() / f"{pom.name.removesuffix('.pom.xml')}-{digest(pom.read_text())}"
