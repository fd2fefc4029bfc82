"""What is measured on a fold's model besides its scores. Each gives rows of style, metric and value."""

from functools import partial
from itertools import chain, islice

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import log_loss

from stressrank.learn.evaluation import Fit
from stressrank.learn.metrics import auroc

LOSS_EPOCHS = 50
MAX_PERMUTED = 100
_MAX_ROWS = 20_000


def permutation_importance(fit: Fit, truth: np.ndarray, tested: dict[str, np.ndarray]) -> pd.DataFrame:
    """The AUROC lost on held-out genes when one column is shuffled among them."""
    model, rng, rows = fit.model, np.random.default_rng([fit.repeat, fit.fold]), []
    names = model.features_.names(fit.held_out.evidence)
    names = names[: min(len(names) - len(model.features_.terms), MAX_PERMUTED)]
    for style, genes in tested.items():
        held_out = fit.held_out[genes[fit.held_out.rows]]
        if len(set(own := truth[held_out.rows])) < 2:
            continue
        matrix, order = model.matrix(held_out), rng.permutation(len(held_out))
        shuffled = chain([matrix], map(partial(_shuffled, matrix, order), range(len(names))))
        stack, size = sparse.vstack if sparse.issparse(matrix) else np.vstack, max(_MAX_ROWS // len(order), 1)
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
    network, rows = fit.model.sweep_.fits[0][0], []
    for style, genes in tested.items():
        for metric, part in {
            "training_loss": fit.model.training_,
            "validation_loss": fit.held_out[genes[fit.held_out.rows]],
        }.items():
            matrix = fit.model.matrix(part)
            matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
            for epoch in range(1, LOSS_EPOCHS + 1):
                rows.append(
                    (
                        style,
                        epoch,
                        metric,
                        log_loss(truth[part.rows], network.scores_after(matrix, epoch), labels=[0, 1]),
                    )
                )
    return pd.DataFrame(rows, columns=["style", "epoch", "metric", "value"])
