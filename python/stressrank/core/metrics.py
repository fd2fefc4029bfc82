"""How well scores and yes-or-no calls pick out the positives."""

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, precision_recall_curve

TOP = 50
PRECISION_AT_TOP = f"precision_at_{TOP}"
METRICS = ["auroc", "average_precision", PRECISION_AT_TOP, "accuracy", "precision", "recall", "f1"]


def fold_metrics(truth: np.ndarray, scores: np.ndarray, calls: np.ndarray) -> dict[str, float]:
    """There are none for a fold that holds one class only."""
    if truth.all() or not truth.any():
        return {}
    metrics = {name: float(value) for name, value in quick_metrics(truth, scores, calls).items()}
    metrics["average_precision"] = average_precision_score(truth, scores)
    return metrics


def quick_metrics(truth: np.ndarray, scores: np.ndarray, calls: np.ndarray) -> dict[str, np.ndarray]:
    """For many rows of scores and calls at once."""
    found = np.sum(truth & calls, axis=-1)
    called = calls.sum(axis=-1)
    positives = truth.sum()
    return {
        "auroc": auroc(truth, scores),
        "accuracy": np.mean(truth == calls, axis=-1),
        "precision": found / np.maximum(called, 1),
        "recall": found / positives,
        "f1": 2 * found / (positives + called),
    }


def auroc(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The chance that a positive outscores a negative, from the positives' mean rank."""
    mean_rank = rankdata(scores, axis=-1)[..., truth].mean(axis=-1)
    mean_rank_if_last = (truth.sum() + 1) / 2
    return (mean_rank - mean_rank_if_last) / np.sum(~truth)


def share_below(scores: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """For each score, the share of the rivals that it beats. A tie counts a half."""
    ordered = np.sort(rivals)
    below = np.searchsorted(ordered, scores, "left")
    up_to = np.searchsorted(ordered, scores, "right")
    return (below + up_to) / (2 * len(rivals))


def precision_at_top(truth: np.ndarray, scores: np.ndarray, top: int = TOP) -> float:
    """Genes tied at the cut share the places that are left."""
    top = min(top, len(scores))
    cut = np.sort(scores)[-top]
    is_above = scores > cut
    places_left = top - is_above.sum()
    positives = truth[is_above].sum() + places_left * truth[scores == cut].mean()
    return float(positives / top)


def best_threshold(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The least score to call positive, for the highest F1."""
    precision, recall, thresholds = precision_recall_curve(truth, scores, sample_weight=weights)
    half_f1 = precision * recall / np.maximum(precision + recall, 1e-12)
    return float(thresholds[np.argmax(half_f1[:-1])])
