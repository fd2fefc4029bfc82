"""Which training genes a model learns from. Test genes are never filtered here."""

import numpy as np
import pandas as pd

from stressrank.core.background import MIN_GENES
from stressrank.core.blocks import Responses
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.labels import POSITIVE

# The rice paper's datasets keep only the negatives whose adjusted p is below these.
DATASETS = {f"dataset_{number}": 10.0 ** (1 - number) for number in range(2, 7)}


def admitted(evidence: Evidence, balancing: str) -> np.ndarray:
    """The genes that may serve as negatives, by the smallest of their adjusted p-values."""
    tables = [responses.padj for responses in evidence.blocks(Responses).values()]
    if balancing not in DATASETS or not tables:
        return np.ones(len(evidence), bool)
    least_padj = evidence.cached(Responses, lambda: pd.concat(tables, axis=1).min(axis=1).to_numpy())
    return least_padj < DATASETS[balancing]


def stand_ins(passing: np.ndarray, negative: np.ndarray, priority: np.ndarray) -> np.ndarray:
    """As many negatives as pass the filter, taken by `priority` from those that do not."""
    pool = np.flatnonzero(negative & ~passing)
    wanted = np.sum(negative & passing)
    taken = np.zeros(len(passing), bool)
    taken[pool[np.argsort(priority[pool])[:wanted]]] = True
    return taken


def balance(genes: Genes, classes: np.ndarray, balancing: str, priority: np.ndarray | None, seed: int) -> np.ndarray:
    """Which genes to keep. `priority`, a random number for every gene, swaps the negatives for stand-ins."""
    positive = classes == POSITIVE
    passing = admitted(genes.evidence, balancing)[genes.rows]
    if priority is not None:
        passing = stand_ins(passing, ~positive, priority[genes.rows])
    kept = positive | passing

    if balancing == "undersampling":
        positives_are_more = positive.mean() > 0.5
        larger_class = np.flatnonzero(positive == positives_are_more)
        smaller_size = len(positive) - len(larger_class)
        kept[np.random.default_rng(seed).permutation(larger_class)[smaller_size:]] = False
    too_few_negatives = np.sum(kept & ~positive) < MIN_GENES // 2
    return np.ones(len(kept), bool) if too_few_negatives else kept
