"""How far to trust a ranking, in plain words."""

from dataclasses import dataclass

import pandas as pd

from stressrank.learn.metrics import TOP
from stressrank.report.results import StressResults

_OTHER_MODELS = ("default", "sequence only")
_AMONG_LABELLED = " (against other stresses' genes, a harder test, since the rest need --families)"
_KINDS = {"random": "On genes from families it has seen", "family": "On families it has never seen"}


@dataclass(frozen=True)
class Comparison:
    ahead: bool
    brief: str
    sentence: str


@dataclass(frozen=True)
class Verdict:
    meaning: str
    found: float
    headline: str
    top: str
    comparisons: list[Comparison]


def give_verdict(results: StressResults) -> Verdict:
    summary, metrics = results.summary, results.tables["metrics"]
    stress, model = summary["stress"], summary["model"]
    against = "all other genes" if summary["background"] == "genome" else "genes known for other stresses"
    meaning = (
        f"A score, from 0 to 1, says how much a gene resembles the {summary['positives']:,} known {stress} genes "
        f"rather than {against}. Each comes from models that never saw that gene's label."
    )
    top = min(TOP, summary["compared"])
    own = metrics.set_index(["folds", "method"]).loc[("random", model)]
    found = top * own[f"precision_at_{TOP}"]
    chance = top * summary["positives"] / summary["compared"]
    if not own["auroc"] - 0.5 > own["auroc_sd"]:
        headline = "This ranking is not clearly better than chance. Do not pick genes from it."
        outlook = (
            f"With labels hidden, the top {top} held {found:.0f} known {stress} genes, where chance gives "
            f"{chance:.1f}. Add other evidence, or more known genes."
        )
    elif summary["background"] == "genome":
        headline = f"At least {found:.0f} of the top {top} can be expected to be real."
        outlook = (
            f"That many were known {stress} genes, found with their labels hidden, where chance gives {chance:.1f}. "
            "Hiding the known genes leaves the new candidates: they are untested, so expect a lower rate among them."
        )
    else:
        headline = f"Among labelled genes, expect about {found:.0f} of the top {top} to be {stress} genes."
        outlook = (
            f"That many were found with labels hidden, where chance gives {chance:.1f}. In a genome, expect fewer."
        )
    comparisons = []
    for kind, rows in metrics.groupby("folds", sort=False):
        narrower = rows["background"].iloc[0] != summary["background"]
        where = _KINDS[kind] if metrics["folds"].nunique() > 1 else "On held-out genes"
        comparisons.append(_compare(where + _AMONG_LABELLED * narrower, rows.set_index("method"), model))
    return Verdict(meaning, found, headline, outlook, comparisons)


def _compare(where: str, rows: pd.DataFrame, model: str) -> Comparison:
    """The model counts as ahead only by more than its own spread between folds."""
    rows = rows.dropna(subset="auroc")
    if model not in rows.index:
        return Comparison(False, "Not tested", f"{where}, the model could not be tested: no fold holds both classes.")
    rivals = (
        rows["auroc"].drop(list({model, *_OTHER_MODELS}), errors="ignore").combine_first(pd.Series({"chance": 0.5}))
    )
    own, best = rows.loc[model, "auroc"], rivals.idxmax()
    ahead = bool(own - rivals[best] > rows.loc[model, "auroc_sd"])
    outcome = "beats the simple baselines" if ahead else "is not clearly better than the simple baselines"
    sentence = f"{where}, the model {outcome} (AUROC {own:.2f}, against {rivals[best]:.2f} for {best})."
    if model != "default" and "default" in rows.index:
        sentence += f" The default model reaches {rows.loc['default', 'auroc']:.2f}."
    return Comparison(ahead, f"AUROC {own:.2f}, {'above' if ahead else 'not clearly above'} the baselines", sentence)
