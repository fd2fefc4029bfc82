"""What is measured on a fold's model besides its scores. Each gives rows of style, metric and value."""

from functools import partial
from itertools import chain, islice

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import log_loss

from stressrank.core.metrics import auroc
from stressrank.evaluate.cross_validation import Fit

LOSS_EPOCHS = 50
MAX_PERMUTED = 100
_MAX_ROWS = 20_000


def permutation_importance(fit: Fit, truth: np.ndarray, tested: dict[str, np.ndarray]) -> pd.DataFrame:
    """The AUROC lost on held-out genes when one column is shuffled among them."""
    model = fit.model
    rng = np.random.default_rng([fit.repeat, fit.fold])
    rows = []
    names = model.features_.dense_names(fit.held_out.evidence)[:MAX_PERMUTED]
    for style, genes in tested.items():
        held_out = fit.held_out[genes[fit.held_out.rows]]
        own = truth[held_out.rows]
        if len(set(own)) < 2:
            continue
        matrix = model.matrix(held_out)
        order = rng.permutation(len(held_out))
        # The untouched matrix comes first. Several are scored at a time, since each call costs time.
        shuffled = chain([matrix], (_shuffled(matrix, order, column) for column in range(len(names))))
        stack = sparse.vstack if sparse.issparse(matrix) else np.vstack
        size = max(_MAX_ROWS // len(order), 1)
        scores = []
        while some := list(islice(shuffled, size)):
            scores.append(model.sweep_.scores(stack(some))[0])
        areas = auroc(own, np.concatenate(scores).reshape(-1, len(order)))
        rows += [(style, name, "auroc_lost", areas[0] - area) for name, area in zip(names, areas[1:], strict=True)]
    return pd.DataFrame(rows, columns=["style", "feature", "metric", "value"])


def _shuffled(matrix: np.ndarray | sparse.csr_matrix, order: np.ndarray, column: int) -> np.ndarray | sparse.csr_matrix:
    stack = partial(sparse.hstack, format="csr") if sparse.issparse(matrix) else np.hstack
    return stack([matrix[:, :column], matrix[:, [column]][order], matrix[:, column + 1 :]])


def losses(fit: Fit, truth: np.ndarray, tested: dict[str, np.ndarray]) -> pd.DataFrame:
    """A network's cross-entropy after each epoch, without dropout or the penalty on weights."""
    network = fit.model.sweep_.fits[0][0]
    rows = []
    for style, genes in tested.items():
        parts = {"training_loss": fit.model.training_, "validation_loss": fit.held_out[genes[fit.held_out.rows]]}
        for metric, part in parts.items():
            matrix = fit.model.matrix(part)
            dense = matrix.toarray() if sparse.issparse(matrix) else matrix
            for epoch in range(1, LOSS_EPOCHS + 1):
                loss = log_loss(truth[part.rows], network.scores_after(dense, epoch), labels=[0, 1])
                rows.append((style, epoch, metric, loss))
    return pd.DataFrame(rows, columns=["style", "epoch", "metric", "value"])
