"""Today's pipeline beside version 0.1.0, on the rice benchmark's inputs.

Usage: benchmarks/run released [one_stress|four_stresses|small_study ...] [--work FOLDER]
Version 0.1.0 needs Debian 12's Python 3.11, and is given today's Nextflow.
"""

import os
import shutil
from contextlib import chdir

from interfaces import CALLS, from_python, write_inputs
from timing import run_steps, whole_run

from stressrank.launch.nextflow import nextflow_command
from support.machine import DATA, ROOT, sh
from support.real_runs import RICE_FILES, rice_inputs

RELEASED = "102069e6e0"


def released(folder):
    """How to start it, once it is set up."""
    (checkout := folder / "released").mkdir(exist_ok=True)
    sh("sh", "-c", f"git archive {RELEASED} | tar -x -C '{checkout}'", cwd=ROOT)
    (folder / "bin").mkdir(exist_ok=True)
    for name, program in {
        "python3": "/usr/bin/python3.11",
        "nextflow": nextflow_command(),
        "uv": shutil.which("uv"),
    }.items():
        (folder / "bin" / name).unlink(missing_ok=True)
        (folder / "bin" / name).symlink_to(program)
    environment = {"PATH": f"{folder / 'bin'}:/usr/bin:/bin", "STRESSRANK_CACHE": str(folder / "cache")}
    sh(checkout / "run", "--help", cwd=folder, env=os.environ | environment)
    return {"command": [checkout / "run"], "env": environment}


def show(folder, *arguments, **options):
    shutil.rmtree(folder, ignore_errors=True)
    seconds, steps = whole_run(folder, *arguments, **options)
    print(f"{folder.name}: {seconds:.0f} s\n{steps.round(1).T.to_string()}")


def one_stress(folder):
    show(folder / "today", *rice_inputs())
    show(folder / "version 0.1.0", *rice_inputs(), **released(folder))


def four_stresses(folder):
    files = [f"--{name}={DATA / 'rice' / file}" for name, file in (RICE_FILES | {"labels": "labels_dated.tsv"}).items()]
    show(folder / "one", *files, "--drop_features", "class", "--stress", "drought")
    show(folder / "four", *files, "--drop_features", "class")


def small_study(folder):
    """Version 0.1.0 could not rank from Python."""
    write_inputs(study := folder / "study", 600)
    files = [f"--{name}={study / name}.tsv" for name in ("labels", "features", "terms")]
    show(folder / "small, version 0.1.0", *files, **released(folder))
    with chdir(study):
        print(f"today, from Python: {from_python(CALLS['tables']):.1f} s")


if __name__ == "__main__":
    run_steps(one_stress, four_stresses, small_study)
