"""Growing and descending extremely randomised trees (Geurts et al. 2006), by the rules of scikit-learn's.

The loops are spelt out, since Numba takes seconds to compile NumPy's shorter forms.
"""

from typing import NamedTuple, Self

import numpy as np

from stressrank.core.compiled import compiled

MIN_GENES_IN_LEAF = 4
SHARE_OF_COLUMNS = 0.3
_LEAF = -1
_GENES_PER_BATCH = 128


class Nodes(NamedTuple):
    # What each node splits on. A leaf's column is negative.
    column: np.ndarray
    threshold: np.ndarray
    # Two for each node: left, then right.
    children: np.ndarray
    # The share of known genes at each node.
    value: np.ndarray

    @classmethod
    def leaves(cls, count: int) -> Self:
        return cls(
            column=np.full(count, _LEAF, np.int32),
            threshold=np.zeros(count, np.float32),
            children=np.zeros(2 * count, np.int32),
            value=np.zeros(count, np.float32),
        )


class _Room(NamedTuple):
    """What growing a tree writes on. A node's genes are `genes[starts[node] : ends[node]]`."""

    genes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    # The columns, shuffled as they are tried.
    order: np.ndarray
    # For the genes of the node in hand: whether each is known, and its value in the column in hand.
    is_known: np.ndarray
    values: np.ndarray


def grow_trees(table: np.ndarray, positive: np.ndarray, trees: int, seed: int) -> tuple[np.ndarray, Nodes]:
    """Each tree's root, and all trees' nodes end to end."""
    genes, columns = table.shape
    most_nodes = trees * (2 * genes // MIN_GENES_IN_LEAF + 1)
    nodes = Nodes.leaves(most_nodes)
    starts, ends = np.zeros((2, most_nodes), int)
    room = _Room(
        genes=np.arange(genes, dtype=np.uint32),
        starts=starts,
        ends=ends,
        order=np.arange(columns),
        is_known=np.zeros(genes, bool),
        values=np.zeros(genes, np.float32),
    )

    by_column = np.ascontiguousarray(table.T, np.float32)
    columns_tried = int(SHARE_OF_COLUMNS * columns)
    roots = np.zeros(trees, int)
    used = _grow_all(by_column, positive, columns_tried, np.random.default_rng(seed), room, nodes, roots)
    filled = Nodes(nodes.column[:used], nodes.threshold[:used], nodes.children[: 2 * used], nodes.value[:used])
    return roots, Nodes(*(array.copy() for array in filled))


def changes_by_column(table: np.ndarray, roots: np.ndarray, nodes: Nodes) -> np.ndarray:
    """Genes by columns: how far each column's splits change the share of known genes, in the mean tree."""
    table = np.ascontiguousarray(table, np.float32)
    changes = np.zeros(table.shape)
    genes, places = np.zeros((2, _GENES_PER_BATCH), np.uint32)
    splitting_roots = roots[nodes.column[roots] >= 0]
    _descend(table, splitting_roots, nodes, genes, places, changes)
    changes /= len(roots)
    return changes


@compiled
def _descend(
    table: np.ndarray, roots: np.ndarray, nodes: Nodes, genes: np.ndarray, places: np.ndarray, changes: np.ndarray
) -> None:
    """A batch of genes goes down a tree level by level, so the processor can work on several at once.

    `genes` has those that are still on their way, and `places` their nodes.
    """
    column_of, threshold_of, children, value = nodes
    for first in range(0, len(table), len(genes)):
        for root in roots:
            on_their_way = min(len(genes), len(table) - first)
            for number in range(on_their_way):
                genes[number] = first + number
                places[number] = root
            while on_their_way:
                kept = 0
                for number in range(on_their_way):
                    gene = genes[number]
                    node = places[number]
                    column = np.uint32(column_of[node])
                    goes_right = table[gene, column] > threshold_of[node]
                    child = np.uint32(children[2 * node + goes_right])
                    changes[gene, column] += value[child] - value[node]
                    genes[kept] = gene
                    places[kept] = child
                    kept += column_of[child] >= 0
                on_their_way = kept


@compiled
def _grow_all(
    by_column: np.ndarray,
    positive: np.ndarray,
    columns_tried: int,
    rng: np.random.Generator,
    room: _Room,
    nodes: Nodes,
    roots: np.ndarray,
) -> int:
    """Takes the nodes in turn, and plants the next root whenever a tree has none left. Gives the number of nodes."""
    planted = 0
    node = 0
    free = 0
    while node < free or planted < len(roots):
        if node == free:
            roots[planted] = node
            room.ends[node] = len(positive)
            planted += 1
            free += 1

        genes = room.genes[room.starts[node] : room.ends[node]]
        known = 0
        for place in range(len(genes)):
            room.is_known[place] = positive[genes[place]]
            known += room.is_known[place]
        nodes.value[node] = known / len(genes)

        column = _LEAF
        threshold = 0.0
        if known > 0 and known < len(genes) and len(genes) >= 2 * MIN_GENES_IN_LEAF:
            column, threshold = _best_split(by_column, genes, known, columns_tried, rng, room)
        if column != _LEAF:
            middle = room.starts[node] + _move_left(genes, by_column[column], threshold)
            left = free
            right = free + 1
            free += 2
            nodes.column[node] = column
            nodes.threshold[node] = threshold
            nodes.children[2 * node] = left
            nodes.children[2 * node + 1] = right
            room.starts[left] = room.starts[node]
            room.ends[left] = middle
            room.starts[right] = middle
            room.ends[right] = room.ends[node]
        node += 1
    return free


@compiled
def _best_split(
    by_column: np.ndarray, genes: np.ndarray, known: int, columns_tried: int, rng: np.random.Generator, room: _Room
) -> tuple[int, float]:
    """Of some random columns, each with a random threshold, the one that leaves the least variance.

    More are drawn until one varies.
    """
    _, _, _, order, is_known, values = room
    best_column = _LEAF
    best_threshold = 0.0
    best_gain = 0.0
    any_varies = False
    for tried in range(len(order)):
        if tried >= columns_tried and any_varies:
            break
        drawn = tried + int(rng.random() * (len(order) - tried))
        column = order[drawn]
        order[drawn] = order[tried]
        order[tried] = column

        lowest = np.float32(np.inf)
        highest = np.float32(-np.inf)
        for place in range(len(genes)):
            value = by_column[column, genes[place]]
            values[place] = value
            lowest = min(lowest, value)
            highest = max(highest, value)
        any_varies |= bool(lowest < highest)
        threshold = np.float32(lowest + rng.random() * (highest - lowest))

        on_left = 0
        known_on_left = 0
        for place in range(len(genes)):
            goes_left = values[place] <= threshold
            on_left += goes_left
            known_on_left += goes_left & is_known[place]
        on_right = len(genes) - on_left
        known_on_right = known - known_on_left
        if on_left >= MIN_GENES_IN_LEAF and on_right >= MIN_GENES_IN_LEAF:
            gain = known_on_left * known_on_left / on_left + known_on_right * known_on_right / on_right
            if gain > best_gain:
                best_gain = gain
                best_column = column
                best_threshold = float(threshold)
    return best_column, best_threshold


@compiled
def _move_left(genes: np.ndarray, values: np.ndarray, threshold: float) -> int:
    """Puts first the genes at or below the threshold, and gives their number."""
    moved = 0
    for place in range(len(genes)):
        gene = genes[place]
        genes[place] = genes[moved]
        genes[moved] = gene
        moved += values[gene] <= threshold
    return moved
