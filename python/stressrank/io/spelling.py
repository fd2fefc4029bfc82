"""Gene IDs spelt the way the user's labels spell them."""

import re
from collections import Counter

import pandas as pd

from stressrank.io.ids import GeneIndex, without_isoform


def spell_like(index: GeneIndex, label_ids: pd.Series) -> list[str]:
    """One distinct name per gene. A gene keeps its own where the labels' system has none for it."""
    pairs = index.pairs(label_ids)
    given = dict(zip(pairs["gene"], label_ids.iloc[pairs["row"]], strict=True))
    differing = [gene for gene, name in given.items() if name != index.genes[gene]]
    names = list(index.genes)
    if 2 * len(differing) > len(given):
        shapes = {_shape(name).lower(): _shape(name) for name in given.values()}
        for gene, spellings in enumerate(_spellings(index)):
            fitting = (_recase(name, shapes[key]) for name in spellings if (key := _shape(name).lower()) in shapes)
            names[gene] = next(fitting, names[gene])
    for gene in differing:
        names[gene] = given[gene]
    uses = Counter(names)
    own = set(index.genes)
    return [
        name if uses[name] == 1 and name not in own else gene for name, gene in zip(names, index.genes, strict=True)
    ]


def _spellings(index: GeneIndex) -> list[list[str]]:
    spellings = [[gene, without_isoform(gene)] for gene in index.genes]
    for name in (name for row in index.id_map for cell in row for name in cell):
        for gene in index.find(name):
            spellings[gene] += [name, without_isoform(name)]
    return spellings


def _shape(identifier: str) -> str:
    return re.sub(r"\d", "0", identifier)


def _recase(identifier: str, shape: str) -> str:
    return "".join(own if own.isdigit() else model for own, model in zip(identifier, shape, strict=False))
