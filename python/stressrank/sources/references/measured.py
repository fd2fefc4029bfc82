"""How well the method does where there are labels to judge it by: between the references, or inside the only one."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from stressrank.core.background import MIN_GENES
from stressrank.core.blocks import ANY_STRESS
from stressrank.sources.references.transfer import Transfer


def measure(transfers: Sequence[Transfer]) -> list[dict[str, Any]]:
    """Each has a `stress`, the species that it learnt `from` and was tested `on`, the `known` genes and the `auroc`."""
    figures = []
    for stress in sorted({stress for transfer in transfers for stress in transfer.weights} - {ANY_STRESS}):
        teaching = [transfer for transfer in transfers if stress in transfer.weights]
        between = [_between(teacher, judge, stress) for teacher, judge in permutations(teaching, 2)]
        measured = between if any(between) else [_within(transfer, stress) for transfer in teaching]
        figures += [figure for figure in measured if figure]
    return figures


def _between(teacher: Transfer, judge: Transfer, stress: str) -> dict[str, Any] | None:
    """The judge's genes are scored through their orthologues among the genes to rank."""
    share = judge.known_share(stress)
    has_orthologue = ~np.isnan(share)
    scores = teacher.log_odds(stress)[1].sum(axis=1).to_numpy()
    return _figure(teacher, judge, stress, share[has_orthologue] > 0, scores[has_orthologue])


def _within(transfer: Transfer, stress: str) -> dict[str, Any] | None:
    lesson = transfer.lesson(stress)
    return _figure(transfer, transfer, stress, lesson.known, lesson.held_out_scores())


def _figure(
    teacher: Transfer, judge: Transfer, stress: str, known: np.ndarray, scores: np.ndarray
) -> dict[str, Any] | None:
    # It brings in scikit-learn, which the input check need not wait for.
    from stressrank.core.metrics import auroc

    if min(known.sum(), (~known).sum()) < MIN_GENES:
        return None
    about = {"stress": stress, "from": teacher.species, "on": judge.species}
    return about | {"known": int(known.sum()), "auroc": float(auroc(known, scores))}
