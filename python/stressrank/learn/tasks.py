"""One stress's task, from the files of the earlier steps."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.io.labels import Labels
from stressrank.io.layers import load_layers
from stressrank.learn.background import choose_background
from stressrank.learn.evaluation import Task
from stressrank.learn.evidence import Evidence
from stressrank.protocol.learning import Learning


def load_task(stress: str, labels: Labels, layers: Sequence[Path], clusters: Sequence[Path], recipe: Learning) -> Task:
    """`clusters` are CD-HIT's tables. Genes that the protocol sets aside are ranked, but not trained or tested on."""
    evidence, classes = Evidence(load_layers(layers)), labels.classes(stress)
    usable = evidence.covered & ~np.isin(np.arange(len(classes)), labels.set_aside)
    if clusters:
        kept = pd.concat(pd.read_csv(path, sep="\t") for path in clusters).groupby("gene")["representative"].max()
        usable[kept.index[kept == 0]] = False
    return Task(
        evidence, classes, choose_background(recipe.background, classes, usable, stress)[1], recipe.leave_out_leaks
    )
