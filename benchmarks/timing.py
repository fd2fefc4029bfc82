"""Timing whole commands, start-up included."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.pipeline import run

# A child's peak memory starts at its parent's, so a small process is the parent.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def run_steps(*steps):
    """Those named on the command line, or all. Each gets a folder, which `--work` keeps for the next time."""
    parser = argparse.ArgumentParser()
    by_name = {step.__name__: step for step in steps}
    parser.add_argument("steps", nargs="*", default=list(by_name), help=", ".join(by_name))
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (arguments.work or Path(scratch)).absolute()).mkdir(exist_ok=True)
        for name in arguments.steps:
            by_name[name](folder)


def whole_run(folder, *arguments, **options):
    """Seconds, and each process's seconds over all its tasks and its peak memory in GB."""
    folder.mkdir(exist_ok=True)
    (folder / "raw.config").write_text("trace.raw = true")
    seconds, done = timed(run, folder, *arguments, "-c", "raw.config", timeout=None, **options)
    steps = done.trace.groupby("step", sort=False).agg(seconds=("realtime", "sum"), gb=("peak_rss", "max"))
    return seconds, steps / [1000, 1e9]


def measured(*command):
    """Seconds and peak memory in GB."""
    words = [sys.executable, "-c", _MEASURE, *map(str, command)]
    return tuple(map(float, subprocess.check_output(words).split()))


def stressrank(*arguments):
    return measured(sys.executable, "-m", "stressrank", *arguments)
