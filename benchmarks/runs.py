"""Whole runs through `./run`, with Nextflow's and every task's start-up, and the commands that answer at once.

Usage: benchmarks/run runs [start|demo|rice|cabbage|rice_paper|mlas ...] [--work FOLDER]
"""

import shutil

import numpy as np
from timing import run_steps, stressrank, timed, whole_run

from support.machine import ROOT, sh
from support.real_runs import cabbage_inputs, rice_inputs


def measure(folder, *arguments):
    shutil.rmtree(folder, ignore_errors=True)
    seconds, steps = whole_run(folder, *arguments)
    longest = ", ".join(f"{step} {time:.0f} s" for step, time in steps["seconds"].nlargest(4).items())
    print(f"{folder.name}: {seconds:.0f} s, {steps['gb'].max():.1f} GB in the largest task; {longest}")


def start(folder):
    print(f"stressrank --help: {np.median([stressrank('--help')[0] for _ in range(9)]):.2f} s")
    print(f"./run --help: {timed(sh, ROOT / 'run', '--help', cwd=folder)[0]:.1f} s")


def demo(folder):
    measure(folder / "demo", "-profile", "test")


def rice(folder):
    measure(folder / "rice_default", *rice_inputs())


def cabbage(folder):
    measure(folder / "cabbage_default", *cabbage_inputs())


def rice_paper(folder):
    measure(folder / "rice_paper", *rice_inputs(), "--protocol", "rice-paper")


def mlas(folder):
    measure(folder / "mlas", *cabbage_inputs(), "--protocol", "mlas")


if __name__ == "__main__":
    run_steps(start, demo, rice, cabbage, rice_paper, mlas)
