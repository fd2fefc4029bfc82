"""How well scores and yes-or-no calls pick out the positives."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_curve

TOP = 50
METRICS = ["auroc", "average_precision", f"precision_at_{TOP}", "accuracy", "precision", "recall", "f1"]


def fold_metrics(truth: np.ndarray, scores: np.ndarray, calls: np.ndarray) -> dict[str, float]:
    """Nothing for a fold that holds one class only."""
    if truth.all() or not truth.any():
        return {}
    metrics = {name: float(value) for name, value in quick_metrics(truth, scores, calls).items()}
    return metrics | {"average_precision": average_precision_score(truth, scores)}


def quick_metrics(truth: np.ndarray, scores: np.ndarray, calls: np.ndarray) -> dict[str, np.ndarray]:
    """For many rows of scores and calls at once."""
    hits, called = np.sum(truth & calls, axis=-1), calls.sum(axis=-1)
    return {
        "auroc": auroc(truth, scores),
        "accuracy": np.mean(truth == calls, axis=-1),
        "precision": hits / np.maximum(called, 1),
        "recall": hits / truth.sum(),
        "f1": 2 * hits / (truth.sum() + called),
    }


def auroc(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return (rankdata(scores, axis=-1)[..., truth].mean(axis=-1) - (truth.sum() + 1) / 2) / np.sum(~truth)


def curves(truth: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """At 51 points: the recall at that false positive rate, and the precision at that recall."""
    points = np.linspace(0, 1, 51).round(2)
    if truth.all() or not truth.any():
        return pd.DataFrame(np.nan, points, ["roc", "precision_recall"])
    precision, recall, _ = precision_recall_curve(truth, scores)
    reached = np.searchsorted(recall[::-1], np.maximum(points, 1e-9))
    return pd.DataFrame(
        {"roc": np.interp(points, *roc_curve(truth, scores)[:2]), "precision_recall": precision[::-1][reached]}, points
    )


def precision_at_top(truth: np.ndarray, scores: np.ndarray, top: int = TOP) -> float:
    """Genes tied at the cut share the places that are left."""
    top = min(top, len(scores))
    cut = np.sort(scores)[-top]
    above = scores > cut
    return float((truth[above].sum() + (top - above.sum()) * truth[scores == cut].mean()) / top)


def best_threshold(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The least score to call positive, for the highest F1."""
    precision, recall, thresholds = precision_recall_curve(truth, scores, sample_weight=weights)
    f1 = precision * recall / np.maximum(precision + recall, 1e-12)
    return float(thresholds[np.argmax(f1[:-1])])
