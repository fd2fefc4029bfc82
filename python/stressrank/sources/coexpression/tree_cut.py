"""The dynamic hybrid tree cut (Langfelder, Zhang and Horvath 2008), at its medium sensitivity.

Going up the tree, a branch stays separate if it is large enough, has a tight core, and joins its
neighbour well above that core. Genes left over then go to the nearest cluster on their part of the tree.
"""

from dataclasses import dataclass, field

import numpy as np

_MAX_CORE_SCATTER = 0.82
_MIN_GAP = (1 - _MAX_CORE_SCATTER) * 3 / 4
_BASE_QUANTILE = 0.05


@dataclass(eq=False)
class _Branch:
    """A simple branch lists its genes in order of joining. A compound one lists the simple ones in it."""

    size: int
    genes: list[int] = field(default_factory=list)
    parts: list[_Branch] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)
    joined_at: float | None = None
    absorbed: bool = False
    only_too_small: bool = False

    def take(self, genes: list[int]) -> None:
        (self.strays if self.parts else self.genes).extend(genes)
        self.size += len(genes)


@dataclass(frozen=True)
class _Criteria:
    similarity: np.ndarray
    min_size: int
    base: float
    cut: float

    def is_distinct(self, branch: _Branch, height: float) -> bool:
        half = self.min_size / 2 + 1
        core = branch.genes[: int(half + np.sqrt(branch.size - half))] if branch.size > half else branch.genes
        pairs = len(core) * (len(core) - 1)
        scatter = np.sum(1 - self.similarity[np.ix_(core, core)], dtype=float) / pairs
        span = self.cut - self.base
        return scatter <= self.base + _MAX_CORE_SCATTER * span and height - scatter >= _MIN_GAP * span


def cut_tree(tree: np.ndarray, similarity: np.ndarray, min_size: int, cut_height: float) -> np.ndarray:
    """Cluster numbers from 1, and 0 for none. `tree` is a SciPy linkage of 1 - similarity."""
    heights = tree[:, 2]
    base = heights[max(round(len(heights) * _BASE_QUANTILE), 1) - 1]
    criteria = _Criteria(similarity, min_size, base, min(cut_height, heights.max()))
    branches = _grow_branches(tree[heights <= criteria.cut], len(similarity), criteria)
    clusters = [
        branch
        for branch in branches
        if not (branch.parts or branch.absorbed)
        and branch.size >= min_size
        and criteria.is_distinct(branch, criteria.cut if branch.joined_at is None else branch.joined_at)
    ]
    labels = np.zeros(len(similarity), int)
    for number, cluster in enumerate(clusters, 1):
        labels[cluster.genes] = number
    _assign_strays(labels, branches, clusters, criteria)
    return labels


def _grow_branches(merges: np.ndarray, genes: int, criteria: _Criteria) -> list[_Branch]:
    branches: list[_Branch] = []
    at_node: list[_Branch] = []
    for left, right, height, _ in merges.tolist():
        low, high = sorted((int(left), int(right)))
        if high < genes:
            branch = _Branch(2, [low, high])
            branches.append(branch)
        elif low < genes:
            branch = at_node[high - genes]
            branch.take([low])
        else:
            branch = _join(at_node[low - genes], at_node[high - genes], height, criteria)
            if branch not in (at_node[low - genes], at_node[high - genes]):
                branches.append(branch)
        at_node.append(branch)
    return branches


def _join(first: _Branch, second: _Branch, height: float, criteria: _Criteria) -> _Branch:
    smaller, larger = sorted((first, second), key=lambda branch: branch.size)
    for branch, other in ((smaller, larger), (larger, smaller)):
        if not branch.parts:
            distinct = criteria.is_distinct(branch, height)
            if branch.size < criteria.min_size or not distinct:
                branch.absorbed = True
                branch.only_too_small = distinct
                other.take(branch.genes)
                return other
    first.joined_at = second.joined_at = height
    return _Branch(first.size + second.size, parts=(first.parts or [first]) + (second.parts or [second]))


def _assign_strays(labels: np.ndarray, branches: list[_Branch], clusters: list[_Branch], criteria: _Criteria) -> None:
    if not clusters:
        return
    member = (labels[:, None] == np.arange(1, len(clusters) + 1)).astype(np.float32)
    sizes = member.sum(axis=0)
    distances = 1 - (criteria.similarity @ member).astype(float) / sizes
    reach = np.maximum((distances * member).max(axis=0) * sizes / (sizes - 1), criteria.cut)

    # A tight group that was only too small moves as one.
    unit = np.arange(len(labels))
    for number, branch in enumerate(branches, len(labels)):
        if branch.only_too_small:
            unit[branch.genes] = number
    for branch in branches:
        allowed = np.array([clusters.index(part) for part in branch.parts if part in clusters])
        strays = np.array(branch.strays, int)
        for number in np.unique(unit[strays]) if allowed.size else ():
            genes = strays[unit[strays] == number]
            distance = distances[np.ix_(genes, allowed)].mean(axis=0)
            nearest = allowed[distance.argmin()]
            if distance.min() < reach[nearest]:
                labels[genes] = nearest + 1
