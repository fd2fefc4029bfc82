"""Finished differential expression tables: DESeq2's, edgeR's, limma's, GEO2R's, Cuffdiff's and companies'."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.id_systems import split_names
from stressrank.io.identity import Listing
from stressrank.io.numbers import at_the_extremes, to_numbers
from stressrank.io.tables import GENE_HEADINGS, NO_VALUE, Table, read_table

# What a heading says, in words with single spaces. The rest of it names the comparison, as in `T_vs_CK_padj`.
_ROLES = {
    "log2FoldChange": r"log ?2 ?(?:fold ?change|fc|ratio)|log ?fc|lfc(?! se)",
    "padj": (
        r"p ?(?:val(?:ue)? ?)?adj(?:ust(?:ed)?)?|(?:adj(?:ust(?:ed)?)?|corrected|fdr|bh) ?p(?: ?val(?:ue)?)?"
        r"|fdr|q ?val(?:ue)?|false discovery rate"
    ),
    "pvalue": r"p ?val(?:ue)?|^p$",
    "baseMean": r"base ?mean",
    "log2Mean": r"log ?cpm|ave ?expr",
    "stat": r"(?:test |wald )?stat",
    # As in BGI's `log2 (T / CK)`. Beside a plainer fold change, such a column is one group's level.
    "log2": r"log ?2(?! ?(?:cpm|fpkm|tpm|rpkm|mean))",
}
_HEADINGS = ("log2FoldChange", "logFC", "log2FC", "log2(fold_change)", "padj", "FDR", "pvalue", *GENE_HEADINGS)
# GEO2R's first column holds probe or Entrez numbers, so the gene may be in one of these.
_OTHER_ID_HEADINGS = ("ORF", "LocusTag", "SPOT_ID", "Gene.symbol", "Symbol", "GB_ACC", "gene", "gene_name")
# The first two are Cuffdiff's.
_COMPARISON_HEADINGS = ("sample_2", "sample_1", "comparison", "contrast", "treatment", "condition", "stress", "tissue")
# For a gene that is off in one condition, where no finite change in the table is larger.
_LEAST_FOR_INFINITE = 5


@dataclass(frozen=True)
class DeTable:
    """`comparisons` are under DESeq2's headings, by name. `ids` has each column that may name the genes."""

    source: str
    comparisons: dict[str, pd.DataFrame]
    ids: list[pd.Series]
    # The first of `ids` holds the genes' own IDs, and not a probe's or a row's.
    names_genes: bool

    def listing(self, ids: pd.Series) -> Listing:
        """Its genes by one of its columns. The others, such as symbols, are further names for them."""
        named = ids[~ids.str.lower().isin(NO_VALUE)]
        others = [
            (name, gene)
            for column in self.ids
            if column is not ids
            for cell, gene in zip(column[named.index].tolist(), named.tolist(), strict=True)
            for name in split_names(cell)
            if name.lower() not in NO_VALUE
        ]
        return Listing(self.source, named.unique().tolist(), "genes", other_names=others)


def read_de_table(path: Path) -> DeTable:
    table = read_table(path, _HEADINGS)
    gene = gene_heading(table)
    table = gene_rows(table, gene)
    others = [name for name in table.headings(*_OTHER_ID_HEADINGS) if name != gene]
    columns = _columns_by_comparison(table)
    ids = gene_ids(table, gene)
    dividing = _dividing_columns(table, ids)
    used = [heading for own in columns.values() for heading in own.values()]
    table.record("a differential expression table", [gene, *others, *dividing, *used])

    is_probe = gene == table.heading("ID") and bool(table.heading("ORF", "SPOT_ID", "Gene.symbol", "GB_ACC"))
    names_genes = not others or not (is_probe or ids.str.isdecimal().all())
    comparisons = {name: _comparison(table, own) for name, own in columns.items()}
    parts = _comparison_of_rows(table, dividing)
    # Cuffdiff may test several isoforms of a gene.
    if names_genes and not table.heading("test_id"):
        for _, rows in table.cells.groupby(parts):
            gene_ids(replace(table, cells=rows), gene, unique=True)
    if parts.nunique() > 1:
        comparisons = {
            f"{name}_{part}".strip("_"): rows
            for name, values in comparisons.items()
            for part, rows in values.groupby(parts, sort=False)
        }
    return DeTable(path.name, comparisons, [ids, *(table.cells[name] for name in others)], names_genes)


def _dividing_columns(table: Table, ids: pd.Series) -> list[str]:
    """Those that say which comparison a row is from, where comparisons stand under one another."""
    return [] if ids.is_unique else table.headings(*_COMPARISON_HEADINGS)


def _comparison_of_rows(table: Table, dividing: list[str]) -> pd.Series:
    names = pd.Series("", table.cells.index)
    for heading in dividing:
        names += "_" + table.cells[heading].str.lower()
    return names.str.strip("_")


def _columns_by_comparison(table: Table) -> dict[str, dict[str, str]]:
    """Each comparison's headings by role. A table with one comparison gives it no name."""
    found: dict[str, dict[str, str]] = {role: {} for role in _ROLES}
    for heading in table.cells:
        words = " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).lower()))
        if re.search(r"log ?10|\b(?:se|lfcse|stderr)\b", words):
            continue
        for role, pattern in _ROLES.items():
            if said := re.search(rf"\b(?:{pattern})\b", words):
                rest = "_".join(word for word in (words[: said.start()] + words[said.end() :]).split() if word != "vs")
                found[role].setdefault(rest, heading)
                break
    # A `T` beside `CK` is a group's mean. limma's has AveExpr or B beside it.
    if "t" in table.cells and table.heading("AveExpr", "B", "adj.P.Val"):
        found["stat"].setdefault("", "t")

    bare = found.pop("log2")
    changes = found["log2FoldChange"] = found["log2FoldChange"] or bare
    # DEGseq gives the change before and after it allows for depth.
    if "normalized" in changes:
        changes[""] = changes.pop("normalized")
    if not changes:
        table.column("log2FoldChange")
    if not found["padj"] and not found["pvalue"]:
        raise InputError(f"{table.name} needs a column of p-values, such as padj, FDR or adj.P.Val.")
    tested = [name for name in changes if name in found["padj"] or name in found["pvalue"]]
    if len(tested) > 1:
        return {name: {role: own[name] for role, own in found.items() if name in own} for name in tested}
    if len(changes) > 1 and not tested:
        raise InputError(
            f"{table.name} has several fold changes ({examples(changes.values())}), and no p-values that are named "
            "after one. Keep one, or name the columns as in heat_log2FC and heat_padj."
        )
    name = (tested or list(changes))[0]
    only = {role: own.get(name) or own.get("") or next(iter(own.values())) for role, own in found.items() if own}
    return {"": {role: heading for role, heading in only.items() if role[0] == "p" or _is_for(found[role], name)}}


def _is_for(headings: dict[str, str], comparison: str) -> bool:
    """Not one group's own mean, such as baseMean_CK."""
    return comparison in headings or "" in headings


def _comparison(table: Table, headings: dict[str, str]) -> pd.DataFrame:
    cells = table.cells[list(headings.values())]
    for role in headings.keys() & {"padj", "pvalue"}:
        cells[headings[role]] = cells[headings[role]].str.lstrip("<")
    values = to_numbers(table, cells).set_axis(list(headings), axis=1)
    p_values = values.filter(["padj", "pvalue"])
    if (impossible := ((p_values < 0) | (p_values > 1)).any(axis=1)).any():
        raise table.error(impossible.idxmax(), "a p-value is outside 0 to 1.")
    if "padj" not in values:
        # It takes most of a second to import, and few tables need it.
        from scipy.stats import false_discovery_control

        tested = values["pvalue"].dropna()
        values["padj"] = pd.Series(false_discovery_control(tested), tested.index)
    for role in values.columns.difference(p_values.columns):
        values[role] = at_the_extremes(values[role], _LEAST_FOR_INFINITE)
    if "log2Mean" in values and "baseMean" not in values:
        values["baseMean"] = np.exp2(values["log2Mean"])
    return values
