"""The layer of co-expression: how each gene stands to the module that follows the stress."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from stressrank.io.features import read_features
from stressrank.io.files import stem
from stressrank.io.ids import GeneIndex
from stressrank.io.layers import Layer, per_gene


def coexpression_layer(paths: Sequence[Path], index: GeneIndex) -> Layer:
    blocks = []
    for path in paths:
        values, _ = read_features(path, drop=["module", "membership"])
        group = stem(path).removeprefix("modules_")
        blocks.append(per_gene(values, index.pairs(values.index), len(index)).add_suffix(f"_{group}"))
    return Layer("coexpression", pd.concat(blocks, axis=1))
