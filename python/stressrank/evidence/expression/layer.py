"""The layer of differential expression, from our tables or the user's."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.de_tables import read_de_table
from stressrank.io.files import stem
from stressrank.io.ids import GeneIndex
from stressrank.io.layers import Layer, per_gene

FOLD_CHANGE_PREFIX = "log2_fold_change_"
MIN_LOG2_FOLD_CHANGE = 1.5
MAX_ADJUSTED_P = 0.05


def regulation(results: pd.DataFrame) -> pd.Series:
    """1 for up, -1 for down, else 0. A gene filtered out of the adjustment is neither up nor down."""
    change = results["log2FoldChange"]
    return np.sign(change) * ((results["padj"] < MAX_ADJUSTED_P) & (change.abs() > MIN_LOG2_FOLD_CHANGE))


def expression_layer(paths: Sequence[Path], index: GeneIndex, *, extended: bool) -> Layer:
    """The paper's four columns per table. `extended` adds Wald statistics and the interaction."""
    columns: dict[str, pd.Series] = {}
    aside: dict[str, pd.Series] = {}
    matches = []
    for path in paths:
        name = stem(path).removeprefix("de_")
        if FOLD_CHANGE_PREFIX + name in columns:
            raise InputError(f"Two differential expression tables are both called '{name}'. Rename {path.name}.")
        values, id_columns = read_de_table(path)
        ids = max(id_columns, key=lambda ids: len(index.pairs(ids))) if len(id_columns) > 1 else id_columns[0]
        pairs, match = index.join(ids, path.name)
        matches += [match] * bool(match.unmatched or not path.name.startswith(("de_", "interaction")))
        # Of several probes or IDs for one gene, the most significant speaks for it.
        pairs = pairs.iloc[np.argsort(values["padj"].to_numpy()[pairs["row"]], kind="stable")].drop_duplicates("gene")
        results = per_gene(values, pairs, len(index))
        if extended and "stat" in results:
            columns[f"wald_{name}"] = results["stat"]
        if path.name.startswith("interaction"):
            if extended:
                columns[f"difference_{name}"] = results["log2FoldChange"]
            continue
        if "baseMean" in results:
            columns[f"base_mean_{name}"] = results["baseMean"]
        aside |= {f"padj_{name}": results["padj"], f"pvalue_{name}": results.get("pvalue", results["padj"])}
        direction = regulation(results)
        columns[FOLD_CHANGE_PREFIX + name] = results["log2FoldChange"]
        columns[f"up_{name}"] = direction.clip(lower=0).abs()
        columns[f"down_{name}"] = direction.clip(upper=0).abs()
    return Layer("expression", pd.DataFrame(columns), matches=matches, aside=pd.DataFrame(aside))
