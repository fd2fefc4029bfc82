"""Whether the machine's own tools are new enough for the options that we give them."""

import re
import shutil
import subprocess
from collections.abc import Iterable

from stressrank.errors import InputError
from stressrank.launch.system import OTHER_ROUTES

# By tool: the command that prints its version, the least version, and what needs that.
_LEAST = {
    "hisat2": ("hisat2 --version", "2.1.0", "its newer summary"),
    "kallisto": ("kallisto version", "0.50.0", "taking the genome as a decoy"),
    "samtools": ("samtools --version", "1.13", "naming flags"),
    "sratools": ("fasterq-dump --version", "2.10.0", "today's archive"),
    "subread": ("featureCounts -v", "2.0.2", "counting pairs"),
}


def check_versions(tools: Iterable[str]) -> None:
    wanted = set(tools)
    if "hisat2" in wanted:
        wanted.add("samtools")
    faults = []
    for tool in sorted(wanted & _LEAST.keys()):
        command, least, purpose = _LEAST[tool]
        program = command.split()[0]
        if not shutil.which(program):
            faults.append(f"There is no {program} on PATH.")
            continue
        printed = subprocess.run(command.split(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        found = re.search(rb"[ v](\d+(?:\.\d+)+)", printed)
        if found and _as_numbers(found[1].decode()) < _as_numbers(least):
            faults.append(f"{program} {found[1].decode()} is too old: {purpose} needs {least} or later.")
    if faults:
        raise InputError(*faults, OTHER_ROUTES)


def _as_numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
