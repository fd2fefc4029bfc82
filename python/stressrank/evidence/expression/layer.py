"""The layer of differential expression, from our tables or the user's."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.de_tables import read_de_table
from stressrank.io.files import stem
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.layers import SURELY_CONSTANT, Layer, per_gene

FOLD_CHANGE_PREFIX = "log2_fold_change_"
BASE_MEAN_PREFIX = "base_mean_"
MIN_LOG2_FOLD_CHANGE = 1.5
MAX_ADJUSTED_P = 0.05


def regulation(results: pd.DataFrame) -> pd.Series:
    """1 for up, -1 for down, else 0. A gene filtered out of the adjustment is neither up nor down."""
    change = results["log2FoldChange"]
    return np.sign(change) * ((results["padj"] < MAX_ADJUSTED_P) & (change.abs() > MIN_LOG2_FOLD_CHANGE))


def table_of_column(column: str) -> str:
    """`leaf` for `up_leaf`."""
    return re.sub(f"^({FOLD_CHANGE_PREFIX}|{BASE_MEAN_PREFIX}|wald_|up_|down_|difference_)", "", column)


def expression_layer(
    users_tables: Sequence[Path],
    index: GeneIndex,
    *,
    extended: bool,
    responses: Sequence[Path] = (),
    interactions: Sequence[Path] = (),
) -> Layer:
    """The paper's four columns per table. `extended` adds Wald statistics and the interaction.

    `responses` and `interactions` are the tables that this run made. A file's name only names its columns.
    """
    columns: dict[str, pd.Series] = {}
    aside: dict[str, pd.Series] = {}
    matches = []
    paths = [*responses, *interactions, *users_tables]
    comparisons = []
    for path, name in zip(paths, _distinct_names(paths), strict=True):
        by_comparison, match = _results_by_gene(path, index)
        if path in users_tables or match.unmatched:
            matches.append(match)
        for comparison, results in by_comparison.items():
            if path in users_tables and results["log2FoldChange"].nunique() < (
                2 if match.genes >= SURELY_CONSTANT else 1
            ):
                raise InputError(f"{path.name} has the same fold change for every gene, or none, so it is no evidence.")
            comparisons.append((path, f"{name}_{comparison}" if comparison else name, results))

    for path, name, results in comparisons:
        if extended and "stat" in results:
            columns[f"wald_{name}"] = results["stat"]
        if path in interactions:
            if extended:
                columns[f"difference_{name}"] = results["log2FoldChange"]
            continue
        if "baseMean" in results:
            columns[BASE_MEAN_PREFIX + name] = results["baseMean"]
        aside |= {f"padj_{name}": results["padj"], f"pvalue_{name}": results.get("pvalue", results["padj"])}
        direction = regulation(results)
        columns[FOLD_CHANGE_PREFIX + name] = results["log2FoldChange"]
        columns[f"up_{name}"] = direction.clip(lower=0).abs()
        columns[f"down_{name}"] = direction.clip(upper=0).abs()
    return Layer("expression", pd.DataFrame(columns), matches=matches, aside=pd.DataFrame(aside))


def _distinct_names(paths: Sequence[Path]) -> list[str]:
    names: list[str] = []
    for path in paths:
        name = stem(path).removeprefix("de_")
        while name in names:
            name += "_2"
        names.append(name)
    return names


def _results_by_gene(path: Path, index: GeneIndex) -> tuple[dict[str, pd.DataFrame], Match]:
    table = read_de_table(path)
    ids = index.best_of(table.ids)
    pairs, match = index.join(ids, path.name)
    by_gene = {}
    for name, values in table.comparisons.items():
        own = values.reindex(ids.index)
        rows = pairs[ids.index.isin(values.index)[pairs["row"]]]
        # Of several probes or IDs for one gene, the most significant speaks for it.
        rows = rows.iloc[np.argsort(own["padj"].to_numpy()[rows["row"]], kind="stable")].drop_duplicates("gene")
        by_gene[name] = per_gene(own, rows, len(index))
    return by_gene, match
