"""How well scores and yes-or-no calls pick out the positives."""

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

TOP = 50
METRICS = ["auroc", "average_precision", f"precision_at_{TOP}", "accuracy", "precision", "recall", "f1"]


def fold_metrics(truth: np.ndarray, scores: np.ndarray, calls: np.ndarray) -> dict[str, float]:
    """Nothing for a fold that holds one class only."""
    if truth.all() or not truth.any():
        return {}
    hits = np.sum(truth & calls)
    return {
        "auroc": roc_auc_score(truth, scores),
        "average_precision": average_precision_score(truth, scores),
        "accuracy": np.mean(truth == calls),
        "precision": hits / max(calls.sum(), 1),
        "recall": hits / truth.sum(),
        "f1": 2 * hits / (truth.sum() + calls.sum()),
    }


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
