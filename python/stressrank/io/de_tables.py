"""Finished differential expression tables: DESeq2's, edgeR's, limma's and GEO2R's."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from stressrank.errors import InputError
from stressrank.io.ids import gene_ids
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import read_table

_HEADINGS = {
    "log2FoldChange": ("log2FoldChange", "logFC", "log2FC", "log2_fold_change"),
    "padj": ("padj", "FDR", "adj.P.Val", "qvalue", "q_value"),
    "pvalue": ("pvalue", "P.Value", "pval"),
    "baseMean": ("baseMean",),
    "log2Mean": ("logCPM", "AveExpr"),
    "stat": ("stat", "t"),
}
# GEO2R's first column holds probe or Entrez numbers, so the gene may be in one of these.
_OTHER_ID_HEADINGS = ("ORF", "LocusTag", "SPOT_ID", "Gene.symbol", "Symbol", "GB_ACC")


def read_de_table(path: Path) -> tuple[pd.DataFrame, list[pd.Series]]:
    """The table under DESeq2's headings, and each column that may name its genes."""
    table = read_table(path, _HEADINGS["log2FoldChange"])
    table.column(*_HEADINGS["log2FoldChange"])
    found = {heading: name for name, names in _HEADINGS.items() if (heading := table.heading(*names))}
    values = to_numbers(table, table.cells[list(found)]).rename(columns=found)
    if "padj" not in values and "pvalue" not in values:
        raise InputError(f"{table.name} needs a column of p-values, such as padj, FDR or adj.P.Val.")
    p_values = values.filter(["padj", "pvalue"])
    if (impossible := ((p_values < 0) | (p_values > 1)).any(axis=1)).any():
        raise table.error(impossible.idxmax(), "a p-value is outside 0 to 1.")
    if "padj" not in values:
        tested = values["pvalue"].dropna()
        values["padj"] = pd.Series(false_discovery_control(tested), tested.index)
    if "log2Mean" in values and "baseMean" not in values:
        values["baseMean"] = np.exp2(values["log2Mean"])
    others = [table.column(name) for name in _OTHER_ID_HEADINGS if table.heading(name)]
    return values, [*others, gene_ids(table, unique=not others)]
