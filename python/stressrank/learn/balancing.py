"""Which training genes a model learns from. Test genes are never filtered here."""

import numpy as np

from stressrank.io.labels import POSITIVE
from stressrank.learn.background import MIN_GENES
from stressrank.learn.evidence import Evidence, Genes

# The rice paper's datasets keep only the negatives whose adjusted p is below these.
DATASETS = {f"dataset_{number}": 10.0 ** (1 - number) for number in range(2, 7)}


def admitted(evidence: Evidence, balancing: str) -> np.ndarray:
    """The genes that may serve as negatives, by the smallest of their adjusted p-values."""
    if balancing not in DATASETS or "expression" not in evidence.layers:
        return np.ones(len(evidence), bool)
    return evidence.view(_least_adjusted_p) < DATASETS[balancing]


def _least_adjusted_p(evidence: Evidence) -> np.ndarray:
    return (
        evidence.layers["expression"].aside.filter(regex="^padj_").reindex(range(len(evidence))).min(axis=1).to_numpy()
    )


def stand_ins(passing: np.ndarray, negative: np.ndarray, lottery: np.ndarray) -> np.ndarray:
    """As many negatives as pass, drawn by their lottery numbers from those that do not."""
    pool, drawn = np.flatnonzero(negative & ~passing), np.zeros(len(passing), bool)
    drawn[pool[np.argsort(lottery[pool])[: np.sum(negative & passing)]]] = True
    return drawn


def balance(genes: Genes, classes: np.ndarray, balancing: str, lottery: np.ndarray | None, seed: int) -> np.ndarray:
    """Which to keep: with a lottery, stand-ins for the dataset's negatives. Where too few would be left, all."""
    positive, passing = classes == POSITIVE, admitted(genes.evidence, balancing)[genes.rows]
    kept = positive | (passing if lottery is None else stand_ins(passing, ~positive, lottery[genes.rows]))
    if balancing == "undersampling":
        larger = np.flatnonzero(positive == (positive.mean() > 0.5))
        kept[np.random.default_rng(seed).permutation(larger)[len(positive) - len(larger) :]] = False
    return kept | (np.sum(kept & ~positive) < MIN_GENES // 2)
