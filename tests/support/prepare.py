"""Installs the programs that the tests run: the pipeline's tools, R, container engines and Slurm."""

import os
import shutil
import subprocess
import sys

from stressrank.errors import InputError
from stressrank.launch.environment import say
from stressrank.launch.system import PROGRAMS, install_packages, missing_programs

FOR_EVERYONE = [
    "chromium",
    "git",
    "libopenblas0-pthread",
    "r-bioc-deseq2",
    "r-bioc-sva",
    "r-bioc-tximport",
    "r-cran-wgcna",
]
FOR_ROOT = ["buildah", "debootstrap", "iproute2", "munge", "podman", "runc", "slurm-wlm"]


def is_installed(package):
    query = ["dpkg-query", "--show", "--showformat", "${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout == "installed"


def main():
    wanted = missing_programs(PROGRAMS)
    if shutil.which("dpkg-query"):
        wanted += [name for name in FOR_EVERYONE + (FOR_ROOT if os.geteuid() == 0 else []) if not is_installed(name)]
    else:
        say("this is not Debian, so tests that need R, containers or Slurm will skip unless those are installed")
    install_packages(wanted)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"Error: {error}")
