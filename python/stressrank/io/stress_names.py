"""The stresses in a column of labels. A known gene under another spelling would count against its own stress."""

import re
from collections.abc import Collection

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.id_systems import folded
from stressrank.io.misspelling import is_slip

OTHER = "other"
_USUAL = ("drought", "salt", "cold", "heat")
_SYNONYMS = {
    "salinity": "salt",
    "saline": "salt",
    "nacl": "salt",
    "water deficit": "drought",
    "water deprivation": "drought",
    "low temperature": "cold",
    "high temperature": "heat",
    "thermotolerance": "heat",
    "others": OTHER,
}
# Some keep these apart from the usual stress, and some do not.
_NEAR = {
    "chilling": "cold",
    "freezing": "cold",
    "frost": "cold",
    "dehydration": "drought",
    "desiccation": "drought",
    "water": "drought",
}
# What else the name of a treatment or a table may call them.
_TREATMENTS = {
    "dry": "drought",
    "peg": "drought",
    "mannitol": "drought",
    "osmotic": "drought",
    "hot": "heat",
}
_FILLER = r"(?:stress(?:es)?|tolerance|tolerant|resistance|resistant|response|responsive|related|genes?)"
_JOINER = r"\s*(?:[/+&]|\band\b)\s*"


def stresses_of(cells: pd.Series, wanted: Collection[str]) -> pd.Series:
    """Each cell as a list of lower-case stresses, with one name for each. A `wanted` name is kept as it is."""
    listed = {cell: _listed(cell) for cell in cells.unique()}
    plain = {_bare(name) for names in listed.values() for name in names} | {*_USUAL, *map(_bare, wanted)}
    for cell, names in listed.items():
        listed[cell] = [part for name in names for part in ([name] if name in wanted else _parts(name, plain))]

    spellings: dict[str, set[str]] = {}
    for name in (name for names in listed.values() for name in names):
        spellings.setdefault(_bare(name), set()).add(name)
    chosen = {bare: bare if len(names) > 1 else min(names) for bare, names in spellings.items()}
    chosen |= {_bare(name): name for name in wanted} | {OTHER: OTHER}
    return cells.map({cell: [chosen[_bare(name)] for name in names] for cell, names in listed.items()})


def is_usual_stress(name: str) -> bool:
    return _bare(name.lower()) in (*_USUAL, *_NEAR)


def stresses_named_in(text: str) -> list[str]:
    """The usual stresses, in a name such as `leaf_NaCl200_vs_mock`."""
    words = " ".join(re.findall(r"[a-z]+", text.lower()))
    meanings = {name: name for name in _USUAL} | _SYNONYMS | _NEAR | _TREATMENTS
    # Alone, it may be the control.
    del meanings["water"]
    found = {stress for name, stress in meanings.items() if f" {name} " in f" {words} "}
    return [stress for stress in _USUAL if stress in found]


def check_stress_names(sizes: dict[str, int], least: int, source: str) -> None:
    """Refuses a name that may mean one of the stresses with at least `least` genes."""
    common = sorted((name for name in sizes if sizes[name] >= least and name != OTHER), key=lambda name: -sizes[name])
    faults = []
    for name in (name for name in sizes if name != OTHER):
        rare = sizes[name] < least
        if meant := [other for other in common if other != name and _may_mean(name, other, rare, sizes)]:
            faults.append(
                f"{source}: the stress '{name}' is on {sizes[name]} of its rows. Did you mean {meant[0]}? If not, "
                f"write {OTHER}, or a name that is not like it."
            )
    if faults:
        raise InputError(*faults)


def _may_mean(name: str, other: str, rare: bool, sizes: dict[str, int]) -> bool:
    bare = _bare(name)
    meant = _bare(other)
    if re.search(rf"\b{re.escape(meant)}\b", bare):
        return True
    if rare and any(_NEAR.get(word, _SYNONYMS.get(word)) == meant for word in bare.split()):
        return True
    return sizes[name] <= sizes[other] and is_slip(bare, meant, rare=rare)


def _listed(cell: str) -> list[str]:
    return [name for name in re.split(r"\s*[,;|]\s*(?:and\s+)?", folded(cell)) if name]


def _parts(name: str, plain: set[str]) -> list[str]:
    """`drought/salt` is two stresses, but `Na+/K+ balance` is one."""
    parts = [part for part in re.split(_JOINER, name) if part]
    return parts if any(_bare(part) in plain for part in parts) else [name]


def _bare(name: str) -> str:
    """`salt` for `Salinity stress tolerance`."""
    words = " ".join(re.split(r"[\s_-]+", name)).strip(" .")
    words = re.sub(rf"^{_FILLER} to ", "", words)
    words = re.sub(rf"(?: {_FILLER})+$", "", words)
    return _SYNONYMS.get(words, words)
