"""New evidence, made comparable with what a saved model learnt from."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.evidence.expression.layer import BASE_MEAN_PREFIX, table_of_column
from stressrank.io.layers import Layer
from stressrank.learn.evidence import NEW

_MIN_SHARED_GENES = 20


def like_the_models(layer: Layer, saved: Path, positions: np.ndarray) -> tuple[Layer, list[str]]:
    """`saved` is the folder of the model's own layer, and `positions` the genes' rows in it. Also gives notes."""
    if layer.name not in ("expression", "genomic"):
        return layer, []
    own = Layer.load(saved)
    layer, notes = _under_the_models_names(layer, own)
    if layer.name == "expression":
        layer = _at_the_models_depth(layer, own, positions)
    return layer, notes


def _under_the_models_names(layer: Layer, own: Layer) -> tuple[Layer, list[str]]:
    """Some columns are named after their file. Where just one such file has another name, it is the same file."""
    given, needed = _files_by_column(layer), _files_by_column(own)
    spare = set(given.values()) - set(needed.values())
    lacking = set(needed.values()) - set(given.values())
    if len(spare) != 1 or len(lacking) != 1:
        return layer, []
    old, new = spare.pop(), lacking.pop()
    names = {column: column.removesuffix(old) + new for column, file in given.items() if file == old}
    renamed = replace(
        layer, columns=layer.columns.rename(columns=names), lists=[names.get(name, name) for name in layer.lists]
    )
    return renamed, [f"'{old}' was taken for the model's '{new}'."]


def _files_by_column(layer: Layer) -> dict[str, str]:
    if layer.name == "expression":
        return {column: table_of_column(column) for column in layer.columns}
    return {column: column for column in layer.lists}


def _at_the_models_depth(layer: Layer, own: Layer, positions: np.ndarray) -> Layer:
    """Mean counts grow with the depth of sequencing, which says nothing about a gene."""
    columns = layer.columns.copy()
    for name in columns.columns.intersection(own.columns.columns):
        if name.startswith(BASE_MEAN_PREFIX):
            columns[name] *= _depth_ratio(own.columns[name], columns[name], positions)
    return replace(layer, columns=columns)


def _depth_ratio(old: pd.Series, new: pd.Series, positions: np.ndarray) -> float:
    """From the genes that both have or, failing those, from each side's typical gene."""
    old, new = old.where(old > 0), new.where(new > 0)
    is_own = positions != NEW
    ratios = pd.Series(old.to_numpy()[positions[is_own]] / new.to_numpy()[is_own]).dropna()
    return ratios.median() if len(ratios) >= _MIN_SHARED_GENES else old.median() / new.median()
