"""Nextflow from its makers' jars on Maven Central, for users who have none."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from stressrank.launch.environment import PIPELINE, cache_folder, call, conda_environment, digest, once
from stressrank.launch.system import find_java

VERSION = "24.10.0"
_OPENED_PACKAGES = (
    *(f"java.{name}" for name in ("lang", "io", "nio", "net", "util", "util.regex", "nio.file.spi")),
    *(f"java.util.concurrent.{name}" for name in ("locks", "atomic")),
    *(f"sun.nio.{name}" for name in ("ch", "fs")),
    *(f"sun.net.www.protocol.{name}" for name in ("http", "https", "ftp", "file")),
    *(f"jdk.internal.{name}" for name in ("misc", "vm")),
)
# Nextflow only schedules, so a quick start matters more than peak speed.
_JAVA_OPTIONS = (
    *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-Dfile.encoding=UTF-8", "-Xlog:disable"),
    # Java 24 and later would print warnings about Nextflow's libraries. Earlier ones do not know the option.
    *(
        "-XX:+IgnoreUnrecognizedVMOptions",
        "--sun-misc-unsafe-memory-access=allow",
        "--enable-native-access=ALL-UNNAMED",
    ),
    # Groovy would forget what its parser has learnt, part of the way through the pipeline's scripts.
    "-Dgroovy.antlr4.cache.threshold=100000",
)
_JAVA_AND_MAVEN = ("openjdk=25", "maven")


def nextflow_command() -> Path:
    return Path(shutil.which("nextflow") or fetch_nextflow(_default_pom()))


def fetch_nextflow(pom: Path) -> Path:
    """A `nextflow` command that runs the jars which this Maven file lists."""
    folder = _folder(pom)
    java = find_java() or conda_environment(*_JAVA_AND_MAVEN) / "java"

    def fetch() -> None:
        shutil.copyfile(pom, folder / "pom.xml")
        maven = shutil.which("mvn") or conda_environment(*_JAVA_AND_MAVEN) / "mvn"
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
        places = ["-DoutputDirectory=lib", f"-Dmaven.repo.local={cache_folder() / 'maven'}"]
        command = [maven, "-q", "-B", "-f", folder / "pom.xml", goal, *places]
        call(command, "Fetching Nextflow", JAVA_HOME=str(java.resolve().parents[1]))

    once(folder, "fetching Nextflow", fetch)
    opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in _OPENED_PACKAGES]
    classes = folder / f"classes-{digest(str(java))}.jsa"
    script = (
        "#!/bin/sh\n"
        'export NXF_HOME="${NXF_HOME:-$HOME/.nextflow}" NXF_CLI="nextflow $*" NXF_DISABLE_CHECK_LATEST=true\n'
        f'exec {shlex.join([str(java), *_JAVA_OPTIONS, *opens])} "${{CLASSES_OPTION:--XX:SharedArchiveFile}}="'
        f"{shlex.quote(str(classes))} $NXF_OPTS "
        f'-cp {shlex.quote(f"{folder}/lib/*")} nextflow.cli.Launcher "$@"\n'
    )
    command = folder / f"bin-{digest(script)}" / "nextflow"

    def write() -> None:
        command.write_text(script)
        command.chmod(0o755)
        _archive_classes(command)

    once(command.parent, "preparing Nextflow for a quick start", write)
    return command


def _archive_classes(nextflow: Path) -> None:
    """Java starts a fifth faster from an archive of the classes that a run loads. It also works without one."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"CLASSES_OPTION": "-XX:ArchiveClassesAtExit", "NXF_HOME": scratch}
        subprocess.run(
            [nextflow, "run", PIPELINE / "main.nf", "--help"], cwd=scratch, env=environment, capture_output=True
        )


def _default_pom() -> Path:
    return PIPELINE / "locks" / f"nextflow-{VERSION}.pom.xml"


def _folder(pom: Path) -> Path:
    return cache_folder() / f"{pom.name.removesuffix('.pom.xml')}-{digest(pom.read_text())}"
