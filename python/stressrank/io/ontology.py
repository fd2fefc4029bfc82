"""The Gene Ontology's OBO file, and genes' GO annotations."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.limits import ANNOTATION, measure
from stressrank.io.terms import read_terms


@dataclass(frozen=True)
class Ontology:
    """`current` maps every ID, alternative and replaced ones too, to its term. The rest is of processes only."""

    current: pd.Series
    names: pd.Series
    # Each parent, indexed by its child.
    parents: pd.Series


def read_ontology(path: Path) -> Ontology:
    measure(path, ANNOTATION)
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
    rows = read_terms(path, index)
    rows = rows[rows["term"].str.fullmatch(r"GO:\d{7}")]
    if rows.empty:
        raise InputError(f"{path.name} has no GO IDs, such as GO:0009414.")
    pairs, match = index.join(rows["gene_id"], path.name)
    return pd.DataFrame({"gene": pairs["gene"], "term": rows["term"].to_numpy()[pairs["row"]]}), match
