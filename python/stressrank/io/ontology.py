"""The Gene Ontology's OBO file, and genes' annotations as a table or in GAF."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.io.ids import GeneIndex, Match, gene_ids
from stressrank.io.tables import GENE_HEADINGS, read_table

_TAG = re.compile(
    r"^(\[|id: |name: |namespace: |alt_id: |is_a: |relationship: part_of |is_obsolete: |replaced_by: )(.*)", re.M
)
_GO_ID = r"GO:\d{7}"
_NEGATED = r"(?i)(?:^|\|)NOT(?:$|[| _])"


@dataclass(frozen=True)
class Ontology:
    """`current` maps every ID, alternative and replaced ones too, to its term. The rest is of processes only."""

    current: dict[str, str]
    names: dict[str, str]
    parents: dict[str, list[str]]


def read_ontology(path: Path) -> Ontology:
    with open_text(path) as text:
        tags = _TAG.findall(text.read())
    stanzas: list[dict[str, list[str]]] = [{}]
    for tag, value in tags:
        if tag == "[":
            stanzas.append({})
        stanzas[-1].setdefault(tag.rstrip(": "), []).append(value.strip() if tag == "name: " else value.split(" ")[0])
    terms = [stanza for stanza in stanzas if stanza.get("[") == ["Term]"] and "id" in stanza]
    live = {term["id"][0]: term for term in terms if term.get("is_obsolete") != ["true"]}
    current = {name: term for term, about in live.items() for name in (term, *about.get("alt_id", ()))}
    for old in (term for term in terms if term["id"][0] not in live and term.get("replaced_by", [""])[0] in current):
        current |= dict.fromkeys((*old["id"], *old.get("alt_id", ())), current[old["replaced_by"][0]])
    processes = {term: about for term, about in live.items() if about.get("namespace") == ["biological_process"]}
    if not processes:
        raise InputError(f"{path.name} has no terms of biological process. Give the Gene Ontology's go-basic.obo.")
    parents = {
        term: [name for name in (*about.get("is_a", ()), *about.get("relationship: part_of", ())) if name in processes]
        for term, about in processes.items()
    }
    return Ontology(current, {term: about.get("name", [term])[0] for term, about in processes.items()}, parents)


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
