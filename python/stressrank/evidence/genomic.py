"""The layer of the user's gene tables and gene lists."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.features import read_features
from stressrank.io.files import stem
from stressrank.io.ids import GeneIndex
from stressrank.io.layers import SURELY_CONSTANT, Layer, per_gene
from stressrank.io.layout import heading_key


def genomic_layer(paths: Sequence[Path], drop: Sequence[str], index: GeneIndex) -> Layer:
    columns: dict[str, pd.Series] = {}
    matches, lists = [], []
    dropped: set[str] = set()
    for path in paths:
        values, headings = read_features(path, drop)
        dropped.update(map(heading_key, headings))
        pairs, match = index.join(values.index.to_series(), path.name)
        matches.append(match)
        if values.columns.empty:
            # A list speaks of every gene: those off it are known to be off it.
            block = pd.DataFrame({stem(path): np.isin(np.arange(len(index)), pairs["gene"]).astype(float)})
        else:
            block = per_gene(values, pairs, len(index))
        if block.nunique().max() < (2 if match.genes >= SURELY_CONSTANT else 1):
            raise InputError(
                f"{path.name} says the same of all its genes, or nothing, so it is no evidence. Leave it out or, to "
                "flag those genes, give just their IDs."
            )
        for heading, column in block.items():
            name = heading
            while name in columns:
                name = f"{stem(path)}_{name}"
            columns[name] = column
            lists += [name] * values.columns.empty
    if unknown := [name for name in drop if heading_key(name) not in dropped]:
        raise InputError(
            f"--drop_features names {examples(unknown)}, which no gene table has. "
            f"Their columns are {examples(columns, 40)}."
        )
    table = pd.DataFrame(columns)
    flat = table.columns[table.nunique() < 2]
    notes = [f"These columns of --features have one value or none: {examples(flat, 12)}."] * bool(len(flat))
    return Layer("genomic", table, matches=matches, notes=notes, lists=lists)
