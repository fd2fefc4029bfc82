"""Whether a reference is the user's own species. As a reference, it would give her genes' labels away."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from stressrank.io.ids import GeneIndex
from stressrank.sources.references.reference import Reference

_SHARE_FOR_SAME_SPECIES = 0.4
_MIN_GENES_FOR_SAME_SPECIES = 10
_SAMPLED_PROTEINS = 300
# Two proteins that are 97 % identical share about this much of their words of this length.
_WORD = 16
_SHARE_OF_WORDS = 0.6


def own_known_genes(reference: Reference, index: GeneIndex, proteins: Mapping[int, str]) -> pd.DataFrame | None:
    """Rows of `row` and `gene`, that pair its known genes with the genes to rank. None for another species."""
    by_id = index.pairs(reference.genes["gene_id"])
    # Two gene finders may both write g1, g2 and so on, so equal IDs count only if the proteins do not deny it.
    with_proteins = by_id[by_id["row"].isin(reference.proteins) & by_id["gene"].isin(proteins)]
    proteins_agree = _mostly_near_copies(reference.proteins, proteins)
    ids_agree = _is_enough(by_id["row"].nunique(), min(len(reference.genes), len(index)))
    if ids_agree and (proteins_agree or len(with_proteins) < _MIN_GENES_FOR_SAME_SPECIES):
        return by_id
    if not proteins_agree:
        return None
    known = {row: reference.proteins[row] for row in set(reference.labels["row"]) & reference.proteins.keys()}
    return pd.DataFrame(sorted(near_copies(known, proteins).items()), columns=["row", "gene"], dtype=int)


def near_copies(queries: Mapping[int, str], targets: Mapping[int, str]) -> dict[int, int]:
    """For each query that has one, the target that is all but the same protein, as another cultivar's would be."""
    owners: dict[str, list[int]] = {}
    for target, letters in targets.items():
        for word in {letters[start : start + _WORD] for start in range(0, len(letters) - _WORD + 1, _WORD)}:
            owners.setdefault(word, []).append(target)

    found = {}
    for query, letters in queries.items():
        words = {letters[start : start + _WORD] for start in range(len(letters) - _WORD + 1)}
        shared = Counter(target for word in words for target in owners.get(word, ()))
        # Of equals, the one whose length fits best.
        best = max(shared, key=lambda one: (shared[one], -abs(len(targets[one]) - len(letters)), -one), default=None)
        if best is not None and shared[best] >= _SHARE_OF_WORDS * (min(len(letters), len(targets[best])) // _WORD):
            found[query] = best
    return found


def _mostly_near_copies(first: Mapping[int, str], second: Mapping[int, str]) -> bool:
    """Either may be only part of a proteome, so the smaller is looked for in the larger."""
    smaller, larger = sorted([first, second], key=len)
    sample = dict(list(smaller.items())[:: 1 + len(smaller) // _SAMPLED_PROTEINS])
    return bool(sample) and _is_enough(len(near_copies(sample, larger)), len(sample))


def _is_enough(found: int, sought: int) -> bool:
    return found >= max(_SHARE_FOR_SAME_SPECIES * sought, _MIN_GENES_FOR_SAME_SPECIES)
