"""Whether a model does better than chance and than the baselines, by paired tests on the same held-out genes.

The test is DeLong's for two AUROCs, with each family counted as one observation (Obuchowski 1997).
"""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from stressrank.core.metrics import share_below
from stressrank.evaluate.cross_validation import OutOfFold
from stressrank.evaluate.task import Task

USEFUL = "useful"
NO_BETTER_THAN_BASELINES = "no better than baselines"
NO_BETTER_THAN_CHANCE = "no better than chance"
UNTESTED = "untested"
CHANCE = "chance"
# One-sided. Each of several tests must pass, so they need no correction.
MAX_P_AGAINST_CHANCE = 0.025
MAX_P_AGAINST_BASELINE = 0.05
_MIN_FAMILIES = 5
# Where there is nothing to learn, two known genes that are alike by luck each lift the other's score.
_LUCK_COUNTS_TWICE = 2


@dataclass(frozen=True)
class Comparison:
    """`p_value` is for the model being no better than its rival."""

    against: str
    p_value: float
    ahead: bool
    rival_beats_chance: bool = False


def judge(model: OutOfFold, baselines: dict[str, OutOfFold], task: Task) -> dict[str, Any]:
    """`verdict` and `comparisons`, as in summary.json. All results must be from the same folds."""
    genes = pd.DataFrame({"positive": task.positive, "share": _shares_outranked(model, task)})
    genes["group"] = np.arange(len(genes)) if task.groups is None else task.groups
    genes = genes.dropna()
    if genes.loc[genes["positive"], "group"].nunique() < _MIN_FAMILIES:
        return untested()

    p_value = _p_against_chance(genes)
    comparisons = [Comparison(CHANCE, p_value, p_value <= MAX_P_AGAINST_CHANCE)]
    for name, result in baselines.items():
        rival = genes.assign(share=_shares_outranked(result, task)[genes.index])
        lead, variance = _mean_and_variance(genes.assign(share=genes["share"] - rival["share"]))
        p_value = _one_sided_p(lead, variance, genes)
        beats_chance = _p_against_chance(rival) <= MAX_P_AGAINST_CHANCE / len(baselines)
        comparisons.append(Comparison(name, p_value, p_value <= MAX_P_AGAINST_BASELINE, beats_chance))

    if not comparisons[0].ahead:
        verdict = NO_BETTER_THAN_CHANCE
    elif all(comparison.ahead for comparison in comparisons):
        verdict = USEFUL
    else:
        verdict = NO_BETTER_THAN_BASELINES
    return {"verdict": verdict, "comparisons": [asdict(comparison) for comparison in comparisons]}


def untested() -> dict[str, Any]:
    return {"verdict": UNTESTED, "comparisons": []}


def _shares_outranked(result: OutOfFold, task: Task) -> np.ndarray:
    """For each gene, the share of its fold's pairs with the other class that are in the right order.

    The mean of either class's shares is the AUROC. They are averaged over repeats, and NaN for an untested gene.
    """
    positive = task.positive
    shares = np.full(result.scores.shape, np.nan)
    for repeat, (folds, scores) in enumerate(zip(result.folds, result.scores, strict=True)):
        for fold in np.unique(folds):
            known = task.compared & (folds == fold) & positive
            others = task.compared & (folds == fold) & ~positive
            if known.any() and others.any():
                shares[repeat, known] = share_below(scores[known], scores[others])
                shares[repeat, others] = 1 - share_below(scores[others], scores[known])
    return pd.DataFrame(shares).mean().to_numpy()


def _mean_and_variance(genes: pd.DataFrame) -> tuple[float, float]:
    by_class = genes.groupby("positive")["share"]
    influence = (genes["share"] - by_class.transform("mean")) / by_class.transform("size")
    of_families = influence.groupby(genes["group"]).sum()
    families = _effective_families(genes)
    variance = (of_families**2).sum() * families / max(families - 1, 1)
    return float(by_class.mean()[True]), float(variance)


def _effective_families(genes: pd.DataFrame) -> float:
    """How many families of equal size the known genes are worth."""
    sizes = genes.loc[genes["positive"], "group"].value_counts()
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def _p_against_chance(genes: pd.DataFrame) -> float:
    auroc, variance = _mean_and_variance(genes)
    # A few genes can agree by luck, so the variance is at least that of a random ranking.
    of_random_ranking = (1 / genes["positive"].value_counts()).sum() / 12
    return _one_sided_p(auroc - 0.5, _LUCK_COUNTS_TWICE * max(variance, of_random_ranking), genes)


def _one_sided_p(lead: float, variance: float, genes: pd.DataFrame) -> float:
    freedom = max(_effective_families(genes) - 1, 1)
    return float(stats.t.sf(lead / np.sqrt(variance + 1e-12), freedom))
