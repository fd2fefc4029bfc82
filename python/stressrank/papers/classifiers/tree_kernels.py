"""Growing and applying classification trees, compiled by Numba.

The rules are scikit-learn's. Columns are sorted once for all trees, where scikit-learn sorts them at every node.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

# A tree's nodes are in order of depth. `left` counts from its root, the right child is the next, and a leaf has 0.
NODE = np.dtype(
    [(name, "i4") for name in ("column", "left", "depth", "first", "size")] + [("bar", "f4"), ("score", "f8")]
)
# The 32 lowest powers of two leave different remainders when divided by 37.
_EXPONENT = np.zeros(37, np.int64)
_EXPONENT[2 ** np.arange(32) % 37] = np.arange(32)
_compiled = njit(nogil=True, error_model="numpy")


class Ranked(NamedTuple):
    """`ranks` is columns by genes. A column's distinct values are in `values`, rising from its place in `starts`."""

    ranks: np.ndarray
    values: np.ndarray
    starts: np.ndarray


class Rules(NamedTuple):
    columns_tried: int
    max_depth: int
    min_samples_split: int


@_compiled
def grow_forest(
    ranked: Ranked,
    positive: np.ndarray,
    weights: np.ndarray,
    rules: Rules,
    rng: np.random.Generator,
    nodes: np.ndarray,
    roots: np.ndarray,
) -> None:
    """Fills `nodes` with trees of bootstrap samples, and `roots` with where each starts and the last ends."""
    for tree in range(len(roots) - 1):
        drawn = np.zeros(len(weights))
        for _ in range(len(weights)):
            gene = int(rng.random() * len(weights))
            drawn[gene] += weights[gene]
        roots[tree + 1] = roots[tree] + grow_tree(ranked, positive, drawn, rules, rng, nodes[roots[tree] :])


@_compiled
def grow_tree(
    ranked: Ranked, positive: np.ndarray, weights: np.ndarray, rules: Rules, rng: np.random.Generator, nodes: np.ndarray
) -> int:
    """Gives the number of nodes."""
    genes = np.nonzero(weights)[0].astype(np.uint32)
    columns = np.arange(len(ranked.ranks))
    tallies = np.zeros((len(weights), 2))
    present = np.zeros(len(weights) // 32 + 1, np.int64)
    _start(nodes[0], 0, 0, len(genes))
    done = 0
    count = 1
    while done < count:
        node = nodes[done]
        done = done + 1
        members = genes[node.first : node.first + node.size]
        total = 0.0
        hits = 0.0
        for gene in members:
            total += weights[gene]
            hits += weights[gene] * positive[gene]
        node.score = hits / total
        if not 0 < hits < total or not _may_split(node, rules):
            continue
        best, node.column, below, above = _best_column(
            ranked, positive, weights, members, (total, hits), columns, rules.columns_tried, rng, tallies, present
        )
        if best < 0:
            continue
        values = ranked.values[ranked.starts[node.column] :]
        node.bar = values[below] / 2 + values[above] / 2
        if node.bar == values[above]:
            node.bar = values[below]
        low = 0
        for place in range(len(members)):
            gene = members[place]
            members[place] = members[low]
            members[low] = gene
            low += ranked.ranks[node.column, gene] <= below
        _start(nodes[count], node.depth + 1, node.first, low)
        _start(nodes[count + 1], node.depth + 1, node.first + low, node.size - low)
        node.left = count
        count = count + 2
    return count


@_compiled
def _best_column(
    ranked: Ranked,
    positive: np.ndarray,
    weights: np.ndarray,
    members: np.ndarray,
    sums: tuple[float, float],
    columns: np.ndarray,
    to_try: int,
    rng: np.random.Generator,
    tallies: np.ndarray,
    present: np.ndarray,
) -> tuple[float, int, int, int]:
    """The best of `_best_split` over random columns, with the column. More are tried while all have been constant."""
    best = -1.0
    chosen = 0
    below = 0
    above = 0
    tried = 0
    while tried < len(columns) and (tried < to_try or best < 0):
        pick = tried + int(rng.random() * (len(columns) - tried))
        columns[tried], columns[pick] = columns[pick], columns[tried]
        column = columns[tried]
        tried = tried + 1
        # In most columns one value prevails. It is probably the first gene's, which gets what the others leave.
        usual = ranked.ranks[column, members[0]]
        (left, left_hits) = sums
        for gene in members:
            rank = ranked.ranks[column, gene]
            if rank != usual:
                _tally(tallies, present, rank, weights[gene], weights[gene] * positive[gene])
                left = left - weights[gene]
                left_hits = left_hits - weights[gene] * positive[gene]
        _tally(tallies, present, usual, left, left_hits)
        words = (ranked.starts[column + 1] - ranked.starts[column] + 31) >> 5
        split = _best_split(tallies, present, words, sums[0], sums[1])
        if split[0] > best:
            (best, below, above) = split
            chosen = column
    return best, chosen, below, above


@_compiled
def _start(node: np.record, depth: int, first: int, size: int) -> None:
    node["left"] = 0
    node["depth"] = depth
    node["first"] = first
    node["size"] = size


@_compiled
def _may_split(node: np.record, rules: Rules) -> bool:
    return node["depth"] < rules.max_depth and node["size"] >= rules.min_samples_split


@_compiled
def _tally(tallies: np.ndarray, present: np.ndarray, rank: int, weight: float, hits: float) -> None:
    tallies[rank, 0] += weight
    tallies[rank, 1] += hits
    present[rank >> 5] |= 1 << (rank & 31)


@_compiled
def _best_split(
    tallies: np.ndarray, present: np.ndarray, words: int, total: float, hits: float
) -> tuple[float, int, int]:
    """A multiple of the largest fall in Gini impurity, or -1, and the ranks on either side. Clears the tallies."""
    best = -1.0
    below = 0
    above = 0
    last = 0
    low = 0.0
    low_hits = 0.0
    for word in range(words):
        bits = present[word]
        present[word] = 0
        while bits:
            rank = 32 * word + _EXPONENT[np.uint32(bits & -bits) % np.uint32(37)]
            bits = bits & (bits - 1)
            gain = (low_hits * total - hits * low) ** 2 / (low * (total - low))
            if gain > best and 0 < low < total:
                best = gain
                below = last
                above = rank
            last = rank
            low = low + tallies[rank, 0]
            low_hits = low_hits + tallies[rank, 1]
            tallies[rank, 0] = tallies[rank, 1] = 0
    return best, below, above


def add_scores(by_column: np.ndarray, nodes: np.ndarray, roots: np.ndarray, rules: Rules, sums: np.ndarray) -> None:
    """Adds each tree's scores, with the tree cut short by `rules`.

    Every node looks at every gene: without branches, the processor does many genes at once, and the more the
    narrower the numbers that say where they are.
    """
    _add_scores(by_column, nodes, roots, rules, sums, np.zeros(len(sums), np.min_scalar_type(np.diff(roots).max())))


@_compiled
def _add_scores(
    by_column: np.ndarray, nodes: np.ndarray, roots: np.ndarray, rules: Rules, sums: np.ndarray, places: np.ndarray
) -> None:
    narrow = places.dtype.type
    for number in range(len(roots) - 1):
        tree = nodes[roots[number] : roots[number + 1]]
        for place in range(len(tree)):
            if tree[place].left and _may_split(tree[place], rules):
                column = tree[place].column
                bar = tree[place].bar
                here = narrow(place)
                to_left = narrow(tree[place].left - place)
                for gene in range(len(places)):
                    step = narrow(to_left + narrow(by_column[column, gene] > bar))
                    places[gene] += step if places[gene] == here else narrow(0)
        for gene in range(len(places)):
            sums[gene] += tree[places[gene]].score
        places.fill(0)
