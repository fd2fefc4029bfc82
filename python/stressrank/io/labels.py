"""The user's table of known stress genes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.ids import GeneIndex
from stressrank.io.layout import compact
from stressrank.io.stress_names import OTHER, is_usual_stress, stresses_of
from stressrank.io.tables import GENE_HEADINGS, NO_VALUE, Table, read_table

_MEMBERSHIP = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}
_TICKS = _MEMBERSHIP | dict.fromkeys(NO_VALUE, False) | {"n": False}
_TICKS |= dict.fromkeys(["y", "x", "+", "1.0", "\u2713", "\u2714", "\u221a"], True) | {"0.0": False}
_STRESS_HEADINGS = ("stress", "stresses", "stress_type", "label", "trait")
# These three fit headings in lower case, without spaces.
_NAMES_A_STRESS = r"stress(?:es|type)?\d*"
_REMARK = r"(?:gene)?(?:description|annotation|function|product)|notes?|comments?|references?|pmid|doi|year|evidence"
_NO_STRESS = r"validated|confirmed|verified|cloned|reviewed|published|known|tested|expressed|mutant|^(?:is)?(?:tf|deg)$"
_FROM_MUTANT = r"(?i)genetic|mutant|knock|overexpress|transgenic|\b(?:IMP|IGI)\b"
_DETAILS = ("year", "evidence")
_SYMBOL_HEADINGS = ("symbol", "gene_symbol", "name")


def read_labels(path: Path, stresses: list[str], index: GeneIndex | None = None) -> pd.DataFrame:
    """Rows of `gene_id` and lower-case `stress`. A bare list takes the one stress in `stresses`."""
    return read_label_details(path, stresses, index)[["gene_id", "stress"]].drop_duplicates()


def read_label_details(path: Path, stresses: list[str], index: GeneIndex | None = None) -> pd.DataFrame:
    """Also each row's `year`, or NaN, and whether its evidence is `from_mutant`."""
    table = read_table(path, GENE_HEADINGS + _STRESS_HEADINGS + _SYMBOL_HEADINGS[:2], header=False)
    top = table.cells.iloc[0]
    if not table.has_header and top.map(is_usual_stress).any() and not top.str.contains(r"\d").any():
        below = table.cells.iloc[1:]
        # A row such as `HVA, drought` is a gene and its stress.
        if len(below) and not below.map(is_usual_stress).any(axis=None):
            table = read_table(path, top.tolist())
    if table.has_header and _lists_genes_by_stress(table):
        labels = _from_lists(table).assign(year=np.nan, from_mutant=False)
    else:
        labels = _from_rows(table, stresses, index).join(_details(table)).reset_index(drop=True)
    labels["stress"] = stresses_of(labels["stress"], stresses)
    labels = labels.explode("stress").dropna(subset=["gene_id", "stress"])
    return labels.astype({"gene_id": "str", "stress": "str"}).drop_duplicates()


def _details(table: Table) -> pd.DataFrame:
    """By line. Of several years in a cell, the first counts."""
    blank = pd.Series("", table.cells.index, "str")
    years = table.cells.get(table.heading("year"), blank)
    evidence = table.cells.get(table.heading("evidence"), blank)
    return pd.DataFrame(
        {
            "year": years.str.extract(r"((?:19|20)\d\d)", expand=False).astype(float),
            "from_mutant": evidence.str.contains(_FROM_MUTANT),
        }
    )


def _lists_genes_by_stress(table: Table) -> bool:
    if table.heading(*GENE_HEADINGS, *_STRESS_HEADINGS) or any(map(_holds_ticks, map(table.cells.get, table.cells))):
        return False
    return any(map(is_usual_stress, table.cells))


def _from_lists(table: Table) -> pd.DataFrame:
    table.record("a list of known genes under each stress", table.cells)
    lists = [
        pd.DataFrame({"gene_id": gene_ids(table.only(~column.str.lower().isin(NO_VALUE)), name), "stress": name})
        for name, column in table.cells.items()
    ]
    return pd.concat(lists, ignore_index=True)


def _from_rows(table: Table, stresses: list[str], index: GeneIndex | None) -> pd.DataFrame:
    naming = table.headings(*GENE_HEADINGS, *_SYMBOL_HEADINGS)
    gene = gene_heading(table, *naming)
    if index and len(naming) > 1:
        gene = index.best_of([table.cells[name] for name in naming]).name
    table = gene_rows(table, gene)
    ids = gene_ids(table, gene)
    others = [name for name in table.cells if name != gene and name not in naming and not _is_remark(name)]
    ticked = [name for name in others if table.has_header and _holds_ticks(table.cells[name])]
    naming_stress = [name for name in others if re.fullmatch(_NAMES_A_STRESS, compact(name)) and name not in ticked]
    if (
        not naming_stress
        and not table.heading(*_STRESS_HEADINGS)
        and (len(ticked) > 1 or any(map(is_usual_stress, ticked)))
    ):
        return _from_ticks(table, ids, [name for name in ticked if not re.search(_NO_STRESS, compact(name))])
    if not others:
        table.record("a list of known genes", [gene, *table.headings(*_DETAILS)])
        return pd.DataFrame({"gene_id": ids, "stress": _only(stresses, f"{table.name} is a bare list of genes")})
    if not naming_stress:
        naming_stress = others if len(others) == 1 else [table.column(*_STRESS_HEADINGS).name]
    return _from_named_stresses(table, ids, naming_stress, stresses)


def _is_remark(heading: object) -> bool:
    return re.fullmatch(_REMARK, compact(heading)) is not None


def _from_ticks(table: Table, ids: pd.Series, ticked: list[str]) -> pd.DataFrame:
    if not ticked:
        table.column(*_STRESS_HEADINGS)
    table.record("known genes, with a column for each stress", [ids.name, *ticked, *table.headings(*_DETAILS)])
    # With one column, a no marks a known gene of another stress.
    if len(ticked) == 1:
        return pd.DataFrame({"gene_id": ids, "stress": _ticks(table, ticked[0]).map({True: ticked[0], False: OTHER})})
    lists = [pd.DataFrame({"gene_id": ids[_ticks(table, name)], "stress": name}) for name in ticked]
    return pd.concat(lists)


def _from_named_stresses(table: Table, ids: pd.Series, headings: list, stresses: list[str]) -> pd.DataFrame:
    column = table.require_filled(table.cells[headings[0]], "stress")
    if column.str.lower().isin(_MEMBERSHIP).all():
        stress = _only(stresses, f"{table.name} says yes or no for each gene")
        column = column.str.lower().map(_MEMBERSHIP).map({True: stress, False: OTHER})
    rows = pd.DataFrame({"gene_id": ids, "stress": column})
    for heading in headings[1:]:
        rows["stress"] += ";" + table.cells[heading].where(~table.cells[heading].str.lower().isin(NO_VALUE), "")
    # Beside the stress, `label` may say that the gene is not one of its genes.
    verdicts = [name for name in table.headings("label") if name not in headings and _holds_ticks(table.cells[name])]
    table.record("known genes and their stresses", [ids.name, *headings, *verdicts, *table.headings(*_DETAILS)])
    return rows[_ticks(table, verdicts[0])] if verdicts else rows


def _holds_ticks(column: pd.Series) -> bool:
    """Mostly, so that an odd cell is refused and does not cost its column."""
    cells = column.str.lower()
    filled = cells[cells != ""]
    return not filled.empty and bool(filled.isin(_TICKS).mean() >= 0.7) and bool(filled.map(_TICKS).eq(True).any())


def _ticks(table: Table, heading: str) -> pd.Series:
    ticks = table.cells[heading].str.lower().map(_TICKS)
    if (odd := ticks.isna()).any():
        raise table.error(odd.idxmax(), f"'{table.cells[heading][odd].iloc[0]}' under {heading} is neither yes nor no.")
    return ticks.astype(bool)


def _only(stresses: list[str], reason: str) -> str:
    if len(stresses) != 1:
        raise InputError(f"{reason}, so name its one stress with --stress.")
    return stresses[0]
