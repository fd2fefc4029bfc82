"""Modules: found block by block, trimmed to genes that follow their eigengene, then merged."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage, to_tree
from sklearn.cluster import KMeans

from stressrank.sources.coexpression.network import topological_overlap, unit_profiles
from stressrank.sources.coexpression.tree_cut import cut_tree

MIN_MODULE_SIZE = 30
MAX_BLOCK_SIZE = 20_000
_CUT_HEIGHT = 0.995
_MERGE_HEIGHT = 0.25
_MIN_CORE_MEMBERSHIP = 0.5
_MIN_MEMBERSHIP = 0.3


def find_modules(
    profiles: np.ndarray,
    power: int,
    cpus: int,
    max_block_size: int = MAX_BLOCK_SIZE,
    progress: Callable[[str], None] = print,
) -> np.ndarray:
    """Module numbers from 1, largest first, and 0 for genes in none."""
    modules = np.zeros(len(profiles), int)
    blocks = _blocks(profiles, max_block_size)
    for number, block in enumerate(blocks, 1):
        progress(f"block {number} of {len(blocks)}: {len(block):,} genes")
        if len(block) >= MIN_MODULE_SIZE:
            found = _cluster(profiles[block], power, cpus)
            modules[block] = np.where(found > 0, found + modules.max(), 0)
    return _merge_similar(profiles, _trim(profiles, modules))


def eigengenes(profiles: np.ndarray, modules: np.ndarray) -> np.ndarray:
    """Modules 1, 2, ... by samples: each one's first principal component, signed like its mean."""
    rows = []
    for module in range(1, modules.max() + 1):
        members = profiles[modules == module]
        axis = np.linalg.eigh(members.T @ members)[1][:, -1]
        rows.append(axis if members.mean(axis=0) @ axis >= 0 else -axis)
    return np.reshape(rows, (-1, profiles.shape[1]))


def _cluster(profiles: np.ndarray, power: int, cpus: int) -> np.ndarray:
    overlap = topological_overlap(profiles, power, cpus)
    distances = np.concatenate([row[gene + 1 :] for gene, row in enumerate(overlap)], dtype=float)
    tree = linkage(np.subtract(1, distances, out=distances), "average")
    return cut_tree(tree, overlap, MIN_MODULE_SIZE, _CUT_HEIGHT)


def _blocks(profiles: np.ndarray, limit: int) -> list[np.ndarray]:
    """Genes with like profiles share a block, so that few modules are cut in two."""
    if len(profiles) <= limit:
        return [np.arange(len(profiles))]
    means = KMeans(min(100, len(profiles) // 20), n_init=1, random_state=0).fit(profiles)
    pending = [to_tree(linkage(unit_profiles(means.cluster_centers_), "ward"))]
    blocks = []
    while pending:
        node = pending.pop()
        genes = np.flatnonzero(np.isin(means.labels_, node.pre_order()))
        if len(genes) > limit and not node.is_leaf():
            pending += [node.left, node.right]
        else:
            blocks += np.array_split(genes, max(-(-len(genes) // limit), 1))
    return blocks


def _trim(profiles: np.ndarray, modules: np.ndarray) -> np.ndarray:
    trimmed = modules.copy()
    for module, eigengene in enumerate(eigengenes(profiles, modules), 1):
        members = np.flatnonzero(modules == module)
        membership = profiles[members] @ eigengene
        staying = membership >= _MIN_MEMBERSHIP
        has_core = np.sum(membership > _MIN_CORE_MEMBERSHIP) >= MIN_MODULE_SIZE / 3
        trimmed[members[~staying] if has_core and staying.sum() >= MIN_MODULE_SIZE else members] = 0
    return _numbered_by_size(trimmed)


def _merge_similar(profiles: np.ndarray, modules: np.ndarray) -> np.ndarray:
    while modules.max() > 1:
        merged = fcluster(linkage(eigengenes(profiles, modules), "average", "correlation"), _MERGE_HEIGHT, "distance")
        if merged.max() == modules.max():
            break
        modules = _numbered_by_size(np.append(0, merged)[modules])
    return modules


def _numbered_by_size(modules: np.ndarray) -> np.ndarray:
    sizes = np.bincount(modules)[1:]
    return np.append(0, 1 + np.argsort(np.argsort(-sizes, kind="stable")))[modules]
