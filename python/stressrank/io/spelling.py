"""Gene IDs spelt the way the user's labels spell them."""

import re

import pandas as pd

from stressrank.io.id_systems import is_locus, known_gene
from stressrank.io.ids import GeneIndex


def spell_like(index: GeneIndex, label_ids: pd.Series) -> list[str]:
    """Each gene's name in the labels' own ID system. It is empty where that is the gene's ID, or there is none."""
    pairs = index.pairs(label_ids)
    given = dict(zip(pairs["gene"], label_ids.iloc[pairs["row"]], strict=True))
    differing = {gene: name for gene, name in given.items() if name != index.genes[gene]}
    names = [""] * len(index)
    if 2 * len(differing) > len(given):
        shapes = {_shape(name).lower(): _shape(name) for name in differing.values() if is_locus(name)}
        for gene, spellings in enumerate(_spellings(index)):
            fitting = (_recase(name, shapes[key]) for name in spellings if (key := _shape(name).lower()) in shapes)
            names[gene] = next(fitting, "")
    for gene, name in given.items():
        names[gene] = name
    return ["" if name == gene else name for name, gene in zip(names, index.genes, strict=True)]


def _spellings(index: GeneIndex) -> list[list[str]]:
    spellings = [[gene] for gene in index.genes]
    for name, gene in index.aliases:
        spellings[gene].append(name)
    for name in (name for row in index.id_map for cell in row for name in cell):
        for gene in index.find(name):
            spellings[gene] += [name, known_gene(name)]
    return spellings


def _shape(identifier: str) -> str:
    return re.sub(r"\d", "0", identifier)


def _recase(identifier: str, shape: str) -> str:
    return "".join(own if own.isdigit() else model for own, model in zip(identifier, shape, strict=False))
