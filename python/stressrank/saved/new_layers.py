"""New evidence, made comparable with what a saved model learnt from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stressrank.core.blocks import NO_ROW, Columns
from stressrank.core.layers import Layer
from stressrank.saved.folder import ModelFolder

_MIN_SHARED_GENES = 20


def like_the_models(layer: Layer, model: ModelFolder, positions: np.ndarray) -> tuple[Layer, list[str]]:
    """`positions` are the genes' rows among the model's own. Also gives notes on what was changed."""
    columns = layer.block(Columns)
    if not columns or not (columns.file_names or columns.depth_dependent):
        return layer, []
    own = model.layer(layer.name, only=Columns).block(Columns)
    assert own
    columns, notes = _under_the_models_names(columns, own)
    columns = _at_the_models_depth(columns, own, positions)
    blocks = [columns if isinstance(block, Columns) else block for block in layer.blocks]
    return replace(layer, blocks=blocks), notes


def _under_the_models_names(columns: Columns, own: Columns) -> tuple[Columns, list[str]]:
    """Where just one file has another name than the model's had, it is the same file."""
    given_files = set(columns.file_names.values())
    needed_files = set(own.file_names.values())
    spare = given_files - needed_files
    lacking = needed_files - given_files
    if len(spare) != 1 or len(lacking) != 1:
        return columns, []
    old = spare.pop()
    new = lacking.pop()
    names = {column: column.removesuffix(old) + new for column, file in columns.file_names.items() if file == old}
    return columns.renamed(names), [f"'{old}' was taken for the model's '{new}'."]


def _at_the_models_depth(columns: Columns, own: Columns, positions: np.ndarray) -> Columns:
    """The depth of sequencing says nothing about a gene."""
    table = columns.table.copy()
    for name in columns.depth_dependent:
        if name in own.table:
            table[name] *= _depth_ratio(own.table[name], table[name], positions)
    return replace(columns, table=table)


def _depth_ratio(old: pd.Series, new: pd.Series, positions: np.ndarray) -> float:
    """From the genes that both have or, failing those, from each side's typical gene."""
    old = old.where(old > 0)
    new = new.where(new > 0)
    is_own = positions != NO_ROW
    ratios = pd.Series(old.to_numpy()[positions[is_own]] / new.to_numpy()[is_own]).dropna()
    return ratios.median() if len(ratios) >= _MIN_SHARED_GENES else old.median() / new.median()
