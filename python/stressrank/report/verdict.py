"""How far to trust a ranking, in plain words."""

from dataclasses import dataclass

import pandas as pd

from stressrank.learn.metrics import TOP
from stressrank.report.results import StressResults

_KINDS = {"random": "On genes from families it has seen", "family": "On families it has never seen"}


@dataclass(frozen=True)
class Verdict:
    meaning: str
    top: str
    comparisons: list[tuple[bool, str]]


def give_verdict(results: StressResults) -> Verdict:
    summary, metrics = results.summary, results.tables["metrics"]
    stress, model = summary["stress"], summary["model"]
    against = "all other genes" if summary["background"] == "genome" else "genes known for other stresses"
    meaning = (
        f"A score, from 0 to 1, says how much a gene resembles the {summary['positives']:,} known {stress} genes "
        f"rather than {against}. Each comes from models that never saw that gene's label."
    )
    top = min(TOP, summary["compared"])
    found = top * metrics.set_index(["folds", "method"]).loc[("random", model), f"precision_at_{TOP}"]
    chance = top * summary["positives"] / summary["compared"]
    if summary["background"] == "genome":
        outlook = (
            f"With labels hidden, {found:.0f} of the top {top} were known {stress} genes, where chance gives "
            f"{chance:.1f}. The others are the candidates: untested, so how many of them are real is not known."
        )
    else:
        outlook = (
            f"With labels hidden, {found:.0f} of the top {top} labelled genes were {stress} genes, where chance "
            f"gives {chance:.1f}. This holds for genes that answer to some stress; expect fewer in a whole genome."
        )
    comparisons = [
        _compare(_KINDS[kind], rows.set_index("method"), model) for kind, rows in metrics.groupby("folds", sort=False)
    ]
    return Verdict(meaning, outlook, comparisons)


def _compare(where: str, rows: pd.DataFrame, model: str) -> tuple[bool, str]:
    """The model counts as ahead only by more than its own spread between folds."""
    rows = rows.dropna(subset="auroc")
    if model not in rows.index:
        return False, f"{where}, the model could not be tested: no fold holds both classes."
    rivals = rows["auroc"].drop(model).combine_first(pd.Series({"chance": 0.5}))
    own, best = rows.loc[model, "auroc"], rivals.idxmax()
    ahead = bool(own - rivals[best] > rows.loc[model, "auroc_sd"])
    figures = f"AUROC {own:.2f}, against {rivals[best]:.2f} for {best}"
    return (
        ahead,
        f"{where}, the model {'beats' if ahead else 'is not clearly better than'} the simple baselines ({figures}).",
    )
