"""The names of domains and other terms."""

import re
from pathlib import Path

from stressrank.io.limits import TERMS
from stressrank.io.tables import open_table, read_table

_ID = r"IPR\d{6}|PF\d{5}|GO:\d{7}"
# As RAP-DB, InterProScan and an ontology write them.
_IN_BRACKETS = re.compile(rf"(?:^|(?<=\)),) ?(?:[A-Z][a-z]+ [A-Z][a-z]+: )?(.{{3,200}}?) ?\(({_ID})\)")
_IN_NEXT_CELL = re.compile(r"\t(IPR\d{6}|PF\d{5})\t([^\t\n]*[a-z]{3}[^\t\n]*)")
_IN_ONTOLOGY = re.compile(r"^id: (\S+)\nname: (.*)", re.M)
# The commonest terms come early in any file.
_LETTERS_SEARCHED = 100_000_000


def read_term_names(path: Path) -> dict[str, str]:
    """From a table of term and name, or an ontology."""
    if ".obo" in path.suffixes:
        return term_names_within(path)
    table = read_table(path, ("term", "term_id", "name", "entry_ac", "go_id", "accession"), header=False)
    terms = table.column("term", "term_id", "entry_ac", "go_id", "accession", position=0)
    names = table.column("name", "term_name", "entry_name", "description", position=1)
    table.record("terms' names", [terms.name, names.name])
    return {term: name for term, name in zip(terms, names, strict=True) if name}


def term_names_within(path: Path) -> dict[str, str]:
    """Those that a file happens to state beside its terms."""
    with open_table(path, TERMS) as lines:
        text = lines.read(_LETTERS_SEARCHED)
    if "\nname: " in text:
        return dict(_IN_ONTOLOGY.findall(text))
    names = dict(_IN_NEXT_CELL.findall(text))
    cells = sorted({cell for cell in re.split(r"[\t\n]", text) if cell.endswith(")")}) if ")" in text else []
    for cell in cells:
        names |= {term: name for name, term in _IN_BRACKETS.findall(cell)}
    return names
