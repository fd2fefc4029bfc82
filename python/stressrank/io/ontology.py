"""The Gene Ontology's OBO file, and genes' annotations as a table or in GAF."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.io.ids import GeneIndex, Match, gene_ids
from stressrank.io.tables import GENE_HEADINGS, read_table

_GO_ID = r"GO:\d{7}"
_NEGATED = r"(?i)(?:^|\|)NOT(?:$|[| _])"


@dataclass(frozen=True)
class Ontology:
    """`current` maps every ID, alternative and replaced ones too, to its term. The rest is of processes only."""

    current: pd.Series
    names: pd.Series
    # Each parent, indexed by its child.
    parents: pd.Series


def read_ontology(path: Path) -> Ontology:
    with open_text(path) as text:
        lines = pd.Series(pc.split_pattern(text.read(), "\n").values, dtype="str")
    stanzas = lines.str.startswith("[").to_numpy().cumsum()

    def values(tag: str) -> pd.Series:
        """By the number of their stanza."""
        rows = np.flatnonzero(lines.str.startswith(tag))
        return lines.take(rows).str.removeprefix(tag).str.strip().set_axis(stanzas[rows])

    def ids(*tags: str) -> pd.Series:
        return pd.concat(map(values, tags)).str[: len("GO:0000000")]

    every = ids("id: ", "alt_id: ")
    own = _first(every).drop_duplicates()
    live = own[own.index.isin(values("[Term]").index) & ~own.index.isin(values("is_obsolete: true").index)]
    successors = ids("replaced_by: ")
    stands_for = _first(pd.concat([live, successors[pd.Index(live).get_indexer(successors) >= 0]]))
    current = _first(stands_for.reindex(every.index).set_axis(every).dropna())
    processes = live[live.index.isin(values("namespace: biological_process").index)]
    if processes.empty:
        raise InputError(f"{path.name} has no terms of biological process. Give the Gene Ontology's go-basic.obo.")
    names = _first(values("name: ")).reindex(processes.index).fillna(processes)
    parents = ids("is_a: ", "relationship: part_of ")
    parents = parents[parents.index.isin(processes.index)]
    return Ontology(current, names.set_axis(processes), parents.set_axis(processes[parents.index]))


def _first(values: pd.Series) -> pd.Series:
    return values[~values.index.duplicated()]


def read_annotations(path: Path, index: GeneIndex) -> tuple[pd.DataFrame, Match]:
    """Rows of gene and GO ID, without those that say NOT."""
    with open_text(path) as text:
        is_gaf = text.readline().startswith("!")
    ids, values, qualifiers = _gaf_columns(path, index) if is_gaf else _table_columns(path)
    stated = ~qualifiers.str.contains(_NEGATED)
    rows = pd.DataFrame({"id": ids, "term": values.str.upper()})[stated]
    listed = ~rows["term"].str.fullmatch(_GO_ID)
    several = rows[listed].assign(term=lambda own: own["term"].str.findall(_GO_ID)).explode("term").dropna()
    if (rows := pd.concat([rows[~listed], several])).empty:
        raise InputError(f"{path.name} has no GO IDs, such as GO:0009414.")
    pairs, match = index.join(rows["id"], path.name)
    return pd.DataFrame({"gene": pairs["gene"], "term": rows["term"].to_numpy()[pairs["row"]]}), match


def _table_columns(path: Path) -> tuple[pd.Series, pd.Series, pd.Series]:
    table = read_table(path, (*GENE_HEADINGS, "term"), header=False)
    holding = table.cells.head(5000).apply(lambda column: column.str.contains(_GO_ID, case=False)).sum()
    others = replace(table, cells=table.cells.drop(columns=holding.idxmax()))
    if others.cells.columns.empty:
        raise InputError(f"{path.name} needs two columns: genes, and GO IDs such as GO:0009414.")
    ids = gene_ids(others)
    return ids, table.cells[holding.idxmax()], table.column("qualifier") if table.heading("qualifier") else ids.str[:0]


def _gaf_columns(path: Path, index: GeneIndex) -> tuple[pd.Series, pd.Series, pd.Series]:
    """A GAF row may name its gene as the ID, the symbol, the name or a synonym."""
    with open_text(path) as text:
        rows = [cells for line in text if not line.startswith("!") and len(cells := line.split("\t")) > 10]
    names = {(row[1], row[2], row[9], *row[10].split("|")) for row in rows}
    gene_of = {own[0]: next((name for name in own if index.find(name)), own[0]) for own in sorted(names)}
    table = pd.DataFrame([(gene_of[row[1]], row[4], row[3]) for row in rows], columns=range(3), dtype="str")
    return table[0], table[1], table[2]
