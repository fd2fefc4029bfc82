"""What a test needs of the machine it runs on."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("STRESSRANK_TEST_DATA", ROOT.parent / "shared" / "data"))


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_program(*names):
    for name in names:
        need(shutil.which(name), f"the program {name}")


def need_root():
    need(os.geteuid() == 0, "root, to build images and start daemons")


def real_data(folder):
    need((DATA / folder).is_dir(), f"the real data in {DATA / folder}")
    return DATA / folder


def case(name):
    """An input that once gave a wrong result. They are kept beside the real data."""
    path = DATA.parent / "cases" / name
    need(path.exists(), f"the case {path}")
    return path


def sh(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout
