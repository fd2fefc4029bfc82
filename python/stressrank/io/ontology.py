"""The Gene Ontology's OBO file, and genes' GO annotations."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import fastobo
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.limits import ANNOTATION, measure
from stressrank.io.terms import read_terms

# The other lines are most of the file, and in some releases of GO they break the format's rules.
_NEEDED_LINE = re.compile(
    r"\n(?:\[\w+\]|(?:id|name|namespace|alt_id|is_a|relationship|is_obsolete|replaced_by):)[^\n]*"
)


@dataclass(frozen=True)
class Ontology:
    """`current` maps every ID, alternative and replaced ones too, to its term. The rest is of processes only."""

    current: pd.Series
    names: pd.Series
    # Each parent, indexed by its child.
    parents: pd.Series


@dataclass
class _Term:
    id: str
    name: str
    is_process: bool = False
    is_obsolete: bool = False
    alternative_ids: list[str] = field(default_factory=list)
    replacements: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)


def read_ontology(path: Path, letters: int = -1) -> Ontology:
    """`letters` reads only about so much of the file, for a quick check."""
    terms = _read_terms(path, letters)
    live = {term.id: term for term in terms if not term.is_obsolete}
    processes = [term for term in live.values() if term.is_process]
    if not processes:
        raise InputError(f"{path.name} has no terms of biological process. Give the Gene Ontology's go-basic.obo.")

    current = {name: name for name in live}
    for term in terms:
        successors = [name for name in (term.id, *term.replacements) if name in live]
        if successors:
            for name in (term.id, *term.alternative_ids):
                current.setdefault(name, successors[0])

    names = {term.id: term.name for term in processes}
    children = [term.id for term in processes for _ in term.parents]
    parents = [parent for term in processes for parent in term.parents]
    return Ontology(pd.Series(current), pd.Series(names), pd.Series(parents, children, dtype="str"))


def _read_terms(path: Path, letters: int) -> list[_Term]:
    measure(path, ANNOTATION)
    with open_text(path) as text:
        content = "\n" + text.read(letters)
    if len(content) > letters > 0:
        content = content.rpartition("\n[")[0]
    needed = _NEEDED_LINE.findall(content)
    try:
        document = fastobo.loads("".join(needed) + "\n", threads=1)
    except SyntaxError as error:
        raise InputError(f"{path.name} is not in OBO format. Give the Gene Ontology's go-basic.obo.") from error
    return [_term(frame) for frame in document if isinstance(frame, fastobo.term.TermFrame)]


def _term(frame: fastobo.term.TermFrame) -> _Term:
    term = _Term(str(frame.id), name=str(frame.id))
    for clause in frame:
        match clause.raw_tag():
            case "name":
                term.name = clause.name.strip()
            case "namespace":
                term.is_process = clause.raw_value() == "biological_process"
            case "is_obsolete":
                term.is_obsolete = clause.obsolete
            case "alt_id":
                term.alternative_ids.append(clause.raw_value())
            case "replaced_by":
                term.replacements.append(clause.raw_value())
            case "is_a":
                term.parents.append(clause.raw_value())
            case "relationship" if str(clause.typedef) == "part_of":
                term.parents.append(str(clause.term))
    return term


def read_annotations(path: Path, index: GeneIndex) -> tuple[pd.DataFrame, Match]:
    """Rows of gene and GO ID, without those that say NOT."""
    rows = read_terms(path, index)
    rows = rows[rows["term"].str.fullmatch(r"GO:\d{7}")]
    if rows.empty:
        raise InputError(f"{path.name} has no GO IDs, such as GO:0009414.")
    pairs, match = index.join(rows["gene_id"], path.name)
    return pd.DataFrame({"gene": pairs["gene"], "term": rows["term"].to_numpy()[pairs["row"]]}), match
