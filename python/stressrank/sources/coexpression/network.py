"""The signed network: its soft threshold and its topological overlap.

`profiles` are genes by samples, centred and of unit length, so that their products are correlations.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy.linalg.blas import ssyrk
from threadpoolctl import threadpool_limits

POWERS = range(2, 31, 2)
MIN_POWER = 12
MIN_FIT = 0.8
_FIT_BINS = 10
# The spread of connectivity is clear from this many genes, and each costs a pass over all others.
_MAX_FIT_GENES = 40_000
# Few enough to stay in the processor's cache.
_ROWS = 16
# Smaller adjacencies change nothing, and their products are subnormal numbers, which are very slow.
_NEGLIGIBLE = 1e-12


def unit_profiles(expression: np.ndarray) -> np.ndarray:
    centred = expression - expression.mean(axis=1, keepdims=True)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


def scale_free_fits(profiles: np.ndarray, cpus: int, max_genes: int = _MAX_FIT_GENES) -> pd.DataFrame:
    """For each power, the signed R² of a power law for the genes' connectivity, and its mean."""
    lifted = _lifted(profiles)
    sampled = lifted[np.sort(np.random.default_rng(0).permutation(len(lifted))[:max_genes])]

    def connectivity(start: int) -> np.ndarray:
        squared = np.square(sampled[start : start + _ROWS] @ lifted.T)
        np.maximum(squared, 0.0035, out=squared)
        adjacency = np.ones_like(squared)
        sums = []
        ones = np.ones(len(lifted), np.float32)
        for _ in POWERS:
            adjacency *= squared
            sums.append(adjacency @ ones - 1)
        return np.array(sums, float)

    with threadpool_limits(1), ThreadPoolExecutor(cpus) as pool:
        connectivities = np.hstack(list(pool.map(connectivity, range(0, len(sampled), _ROWS))))
    fits = [_power_law_fit(k) for k in connectivities]
    return pd.DataFrame({"power": POWERS, "fit": fits, "mean_connectivity": connectivities.mean(axis=1)})


def choose_power(fits: pd.DataFrame, samples: int) -> tuple[int, bool]:
    """The lowest power that fits, and whether any did. If none, the one that WGCNA's authors advise."""
    fitting = fits["power"][(fits["fit"] >= MIN_FIT) & (fits["power"] >= MIN_POWER)]
    if len(fitting):
        return int(fitting.iloc[0]), True
    return (18 if samples < 20 else 16 if samples <= 30 else 14 if samples <= 40 else 12), False


def topological_overlap(profiles: np.ndarray, power: int, cpus: int) -> np.ndarray:
    """Genes by genes, with 1 on the diagonal."""
    lifted = _lifted(profiles)
    size = len(lifted)
    adjacency = np.empty((size, size), np.float32)

    def fill(start: int) -> None:
        rows = adjacency[start : start + _ROWS]
        np.matmul(lifted[start : start + _ROWS], lifted.T, out=rows)
        np.power(np.maximum(rows, _NEGLIGIBLE ** (1 / power), out=rows), power, out=rows)

    def normalise(start: int) -> None:
        rows = slice(start, start + 256)
        lower = slice(0, rows.stop)
        direct = adjacency[rows, lower]
        block = (shared[rows, lower] + direct) / (np.minimum(degree[rows, None], degree[lower]) + 1 - direct)
        corner = np.tril(block[:, start:], -1)
        block[:, start:] = corner + corner.T
        shared[rows, lower] = block
        shared[lower, rows] = block.T

    with ThreadPoolExecutor(cpus) as pool:
        with threadpool_limits(1):
            list(pool.map(fill, range(0, size, _ROWS)))
        np.fill_diagonal(adjacency, 0)
        degree = adjacency.sum(axis=1)
        with threadpool_limits(cpus):
            # Half the work of a full product. It fills the lower triangle, as seen from here.
            shared = ssyrk(1.0, adjacency.T).T
        list(pool.map(normalise, range(0, size, 256)))
    np.fill_diagonal(shared, 1)
    return shared


def _lifted(profiles: np.ndarray) -> np.ndarray:
    """Profiles whose products are (1 + correlation) / 2."""
    return (np.column_stack([profiles, np.ones(len(profiles))]) / np.sqrt(2)).astype(np.float32)


def _power_law_fit(connectivity: np.ndarray) -> float:
    counts, edges = np.histogram(connectivity, _FIT_BINS)
    totals = np.histogram(connectivity, edges, weights=connectivity)[0]
    centres = np.where(totals > 0, totals / np.maximum(counts, 1), (edges[1:] + edges[:-1]) / 2)
    log_connectivity = np.log10(np.maximum(centres, 1e-12))
    log_frequency = np.log10(counts / counts.sum() + 1e-9)
    correlation = np.corrcoef(log_connectivity, log_frequency)[0, 1]
    return float(-np.sign(correlation) * correlation**2)
