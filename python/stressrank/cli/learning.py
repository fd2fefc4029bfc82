"""What `rank` and `study` both take."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.core.evidence import Evidence
from stressrank.core.labels import Labels
from stressrank.core.layers import load_layers
from stressrank.evaluate.task import Task, make_task
from stressrank.protocol.learning import Learning


def task_options(command: Callable) -> Callable:
    stress = click.option("--stress", required=True)
    clusters = click.option("--clusters", type=options.FILE, multiple=True, help="CD-HIT's representatives.")
    shared = [stress, options.checked_labels, options.layers, clusters, options.protocol, options.seed, options.cpus]
    for option in reversed(shared):
        command = option(command)
    return command


def load_task(stress: str, labels: Labels, layers: Sequence[Path], clusters: Sequence[Path], recipe: Learning) -> Task:
    evidence = Evidence(load_layers(layers))
    return make_task(stress, labels, evidence, recipe.background, recipe.leave_out_leaks, _redundant_genes(clusters))


def _redundant_genes(clusters: Sequence[Path]) -> list[int]:
    """Those that represent their cluster for no stress."""
    if not clusters:
        return []
    rows = pd.concat([pd.read_csv(path, sep="\t") for path in clusters])
    represents = rows.groupby("gene")["representative"].max()
    return represents.index[represents == 0].tolist()
