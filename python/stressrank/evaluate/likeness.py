"""Pairs of genes that the evidence shows to be alike. No label is used.

Each function gives an array with one pair of genes a row, the most alike first.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import ones_at
from stressrank.core.distances import squared_distances
from stressrank.sources.proteins.repeats import mask_repeats
from stressrank.sources.proteins.scoring import LETTERS

NO_PAIRS = np.empty((0, 2), int)
# A gene's distances to these two neighbours show how close unrelated genes come by chance.
_INNER_NEIGHBOUR = 12
_OUTER_NEIGHBOUR = 48
_GENES_PER_BLOCK = 2048
_SEARCHES = 3
# In normal scores. Any less is rounding.
_LEAST_SQUARED_DISTANCE = 1e-3
# A term, partner or word in more genes than this says little about descent, and would make the search quadratic.
_MAX_CARRIERS = 300
_WORD_LENGTH = 6
_PLACE_VALUES = len(LETTERS) ** np.arange(_WORD_LENGTH, dtype=np.int32)
_LETTERS_TO_CODES = bytes.maketrans(LETTERS.encode(), bytes(range(len(LETTERS))))
_MIN_SHARED_WORDS = 5
_MIN_SHARE_OF_WORDS = 0.02


def near_in_numbers(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of near neighbours, and how many neighbours as near chance would give a gene. That is below 1."""
    if len(table) <= _OUTER_NEIGHBOUR:
        return NO_PAIRS, np.empty(0)
    rng = np.random.default_rng(0)
    searches = _SEARCHES if len(table) > _GENES_PER_BLOCK else 1
    pairs = []
    expected = []
    for _ in range(searches):
        for block in _blocks_of_neighbours(table, np.arange(len(table)), rng):
            own_pairs, own_expected = _neighbours(table[block])
            pairs.append(block[own_pairs])
            expected.append(own_expected)
    all_expected = np.concatenate(expected)
    order = np.argsort(all_expected, kind="stable")
    return np.vstack(pairs)[order], all_expected[order]


def _blocks_of_neighbours(table: np.ndarray, genes: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Halves the genes along random directions, which seldom part two near ones, so the search is not quadratic."""
    if len(genes) <= _GENES_PER_BLOCK:
        yield genes
        return
    direction = rng.normal(size=table.shape[1])
    order = np.argsort(table[genes] @ direction, kind="stable")
    for half in np.array_split(genes[order], 2):
        yield from _blocks_of_neighbours(table, half, rng)


def _neighbours(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points = points.astype(float)
    squared = squared_distances(points, points).astype(np.float32)
    np.fill_diagonal(squared, np.inf)
    nearest = np.sort(np.partition(squared, _OUTER_NEIGHBOUR - 1, axis=1)[:, :_OUTER_NEIGHBOUR], axis=1)
    inner = nearest[:, _INNER_NEIGHBOUR - 1]
    # Where many genes are equal, as those with no evidence are, being equal shows nothing.
    usable = inner > _LEAST_SQUARED_DISTANCE
    is_near = squared < np.where(usable, inner, -np.inf)[:, None]
    first, second = np.divmod(np.flatnonzero(is_near), len(points))
    is_mutual = (first < second) & is_near[second, first]
    first = first[is_mutual]
    second = second[is_mutual]

    def expected_for(genes: np.ndarray) -> np.ndarray:
        # The number of neighbours grows as a power of the distance, which is higher the more dimensions they fill.
        growth = np.log(nearest[genes, -1] / inner[genes]) + 1e-6
        power = np.minimum(np.log(_OUTER_NEIGHBOUR / _INNER_NEIGHBOUR) / growth, points.shape[1] / 2)
        share = np.maximum(squared[first, second], _LEAST_SQUARED_DISTANCE) / inner[genes]
        return (_INNER_NEIGHBOUR * share**power).astype(np.float32)

    for_both = np.maximum(expected_for(first), expected_for(second))
    kept = for_both < 1
    return np.column_stack([first, second])[kept], for_both[kept]


def near_in_sets(members: sparse.csr_array, least: float) -> np.ndarray:
    """Genes whose terms, or partners, have a cosine of at least `least`. Rare ones weigh more."""
    carriers = members.sum(axis=0)
    weights = np.log(members.shape[0] / np.maximum(carriers, 1))
    weighted = sparse.csr_array(members * weights)
    lengths = np.sqrt(weighted.power(2).sum(axis=1))
    unit = sparse.csr_array(weighted / np.maximum(lengths, 1e-9)[:, None])
    return _pairs_above(unit[:, np.flatnonzero(carriers <= _MAX_CARRIERS)], least)[0]


def near_in_sequence(sequences: list[str]) -> np.ndarray:
    """Proteins that share many short words, which most do from about 55 % identity."""
    words = [_words(letters) for letters in sequences]
    sizes = np.array([len(own) for own in words])
    all_words = np.concatenate(words)
    distinct, carriers = np.unique(all_words, return_counts=True)
    telling = distinct[(carriers > 1) & (carriers <= _MAX_CARRIERS // 5)]
    places = np.flatnonzero(np.isin(all_words, telling))
    rows = np.searchsorted(np.cumsum(sizes), places, "right")
    columns = pd.factorize(all_words[places])[0]
    holds = ones_at(rows, columns, (len(words), len(telling) + 1))
    pairs, shared = _pairs_above(holds, _MIN_SHARED_WORDS)
    return pairs[shared >= _MIN_SHARE_OF_WORDS * sizes[pairs].min(axis=1)]


def _words(sequence: str) -> np.ndarray:
    """The distinct words outside repeats, as numbers."""
    codes = np.frombuffer(mask_repeats(sequence).encode().translate(_LETTERS_TO_CODES), np.uint8)
    if len(codes) < _WORD_LENGTH:
        return np.empty(0, np.int32)
    words = np.convolve(codes, _PLACE_VALUES, "valid")
    holds_masked = np.convolve(codes == LETTERS.index("X"), _PLACE_VALUES, "valid") > 0
    return np.unique(words[~holds_masked])


def _pairs_above(rows: sparse.csr_array, least: float) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of rows whose product is at least `least`, and those products."""
    columns = rows.T.tocsr()
    pairs = []
    products = []
    for start in range(0, rows.shape[0], _GENES_PER_BLOCK):
        block = (rows[start : start + _GENES_PER_BLOCK] @ columns).tocoo()
        kept = (block.data >= least) & (block.row + start < block.col)
        pairs.append(np.column_stack([block.row[kept] + start, block.col[kept]]))
        products.append(block.data[kept])
    all_products = np.concatenate(products)
    order = np.argsort(-all_products, kind="stable")
    return np.vstack(pairs)[order], all_products[order]
