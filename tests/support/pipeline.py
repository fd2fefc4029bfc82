"""Running the real pipeline, and reading what it did."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from support.machine import ROOT, sh


@dataclass
class Run:
    output: str
    results: Path
    trace: pd.DataFrame

    def ran(self, process=None):
        """The processes that ran and were not taken from the cache, or one process's tags."""
        fresh = self.trace[self.trace["status"] == "COMPLETED"]
        return set(fresh["step"] if process is None else fresh["tag"][fresh["step"] == process])

    def table(self, name):
        return pd.read_csv(self.results / name, sep="\t", index_col=0)


def start(folder, *arguments, command=(ROOT / "run",), env=None):
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("results/pipeline_info/trace_*"):
        old.unlink()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.Popen(
        [str(word) for word in (*command, *arguments)],
        cwd=folder,
        env=environment | {"NXF_ANSI_LOG": "false", "NXF_HOME": str(folder / "nextflow-home")} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run(folder, *arguments, succeeds=True, timeout=1800, **options):
    process = start(folder, *arguments, **options)
    output = process.communicate(timeout=timeout)[0]
    assert (process.returncode == 0) == succeeds, output[-6000:]
    assert "Traceback" not in output, output[-6000:]
    traces = list(folder.glob("results/pipeline_info/trace_*"))
    trace = pd.read_csv(traces[0], sep="\t") if traces else pd.DataFrame(columns=["process", "status"], dtype=str)
    return Run(output, folder / "results", trace.assign(step=[name.split(":")[-1] for name in trace["process"]]))


def copy_of_checkout(folder):
    """The working tree as a git repository of its own, so that uncommitted changes are tested too."""
    for name in sh("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    sh(*git, "init", "-q", "-b", "master")
    sh(*git, "add", "-A")
    sh(*git, "commit", "-qm", "Copy for a test")
    return folder


def quick_protocol(folder, text="", folds=2):
    """For tests of the plumbing, which need few fits."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "quick.yaml").write_text(f"{text}\nlearning: {{folds: {folds}, repeats: 1}}\n")
    return folder / "quick.yaml"
