"""How far to trust a ranking, in plain words. They say only what the run measured."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from stressrank.core.metrics import TOP
from stressrank.evaluate.borrowed import BORROWED
from stressrank.evaluate.folds import FAMILY, LATER, RANDOM
from stressrank.evaluate.later import TOPS
from stressrank.evaluate.verdict import CHANCE, NO_BETTER_THAN_BASELINES, NO_BETTER_THAN_CHANCE, USEFUL
from stressrank.report.results import StressResults
from stressrank.sources.references.wording import species_name

_NAMED_IN_BRIEF = 5
_TESTS = {
    LATER: "On those later discoveries",
    FAMILY: "With whole families hidden",
    RANDOM: "With each gene and its copies hidden",
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    # The test behind the headline, and the other figures.
    tests: list[str]
    top: str
    meaning: str
    # For the table of all stresses. The AUROC is NaN where there was no test.
    known_in_top: int
    auroc: float


def in_brief(results: StressResults) -> list[str]:
    """The lines that end a run in the terminal."""
    first = results.tables["shortlist"].head(_NAMED_IN_BRIEF)
    genes = [f"{one.gene_id} ({one.symbol})" if one.symbol else one.gene_id for one in first.itertuples()]
    headline = f"{results.summary['stress']}: {give_verdict(results).headline}"
    return [headline, f"  First new candidates: {', '.join(genes) or 'none'}", ""]


def give_verdict(results: StressResults) -> Verdict:
    summary = results.summary
    top = results.tables["ranking"].head(TOP)
    known_in_top = int(top["known"].sum())
    if "training_run" in summary:
        return Verdict(
            headline="This ranking is untested. A saved model made it, and nothing was measured on these genes.",
            tests=[],
            top=_on_the_top(summary["stress"], len(top), known_in_top, None),
            meaning=_meaning(summary["stress"], summary["training_run"]),
            known_in_top=known_in_top,
            auroc=float("nan"),
        )
    if BORROWED in summary:
        return _borrowed_verdict(summary, len(top), known_in_top)
    aurocs = results.tables["metrics"].set_index(["folds", "method"])["auroc"]
    tested = aurocs[summary["tested_on"]] if summary["comparisons"] else pd.Series()
    by_chance = len(top) * results.tables["ranking"]["known"].mean()
    return Verdict(
        headline=_headline(summary, tested),
        tests=_on_later_discoveries(results)
        + _on_the_test(summary, tested)
        + _on_new_families(summary, aurocs)
        + _on_seen_families(summary, aurocs[RANDOM]),
        top=_on_the_top(summary["stress"], len(top), known_in_top, by_chance, LATER in summary),
        meaning=_meaning(summary["stress"], summary) + " Each comes from models that never saw that gene's label.",
        known_in_top=known_in_top,
        auroc=aurocs.get((FAMILY, summary["model"]), tested.get(summary["model"], float("nan"))),
    )


def _borrowed_verdict(summary: dict[str, Any], top: int, known_in_top: int) -> Verdict:
    stress = summary["stress"]
    tests = []
    for figure in summary[BORROWED]:
        teacher = species_name(figure["from"])
        judge = species_name(figure["on"])
        if teacher == judge:
            how = f"Within {judge}, with each gene judged by its relatives"
        else:
            how = f"Learning from {teacher} and judged by the orthologues of {judge}'s genes"
        tests.append(f"{how}, the method's AUROC is {figure['auroc']:.2f} on {figure['known']:,} known {stress} genes.")
    if tests:
        tests.append("That is borrowed from other species. In yours it may be lower, and 0.5 is chance.")
    return Verdict(
        headline=f"This ranking is untested in your species: it rests on other species' known {stress} genes.",
        tests=tests,
        top=(
            f"Of the top {top} genes, {top - known_in_top} are new candidates. This run could not measure how many "
            "will prove real."
        ),
        meaning=_meaning(stress, summary),
        known_in_top=known_in_top,
        auroc=float("nan"),
    )


def _on_later_discoveries(results: StressResults) -> list[str]:
    summary = results.summary
    if LATER not in summary:
        return []
    later = summary[LATER]
    top = min(TOPS[0], later["candidates"])
    confirmed = (
        results.tables["metrics"].query(f"folds == '{LATER}'").set_index("method")[f"confirmed_in_top_{TOPS[0]}"]
    )
    rivals = [f"{top * later['discoveries'] / later['candidates']:.1f} by chance"]
    rivals += [f"{count:.1f} by {name}" for name, count in confirmed.drop(summary["model"]).items()]
    return [
        f"Given only the genes known by {later['cut_year']}, {confirmed[summary['model']]:.0f} of its top {top} new "
        f"candidates have since been confirmed, against {', '.join(rivals)}. Others may be real and not yet tested. "
        f"There were {later['discoveries']:,} later discoveries in all."
    ]


def _on_new_families(summary: dict[str, Any], aurocs: pd.Series) -> list[str]:
    """For where the verdict rests on later discoveries instead."""
    if summary.get("tested_on") != LATER or (FAMILY, summary["model"]) not in aurocs:
        return []
    return [f"With whole families hidden, the AUROC is {aurocs[FAMILY, summary['model']]:.2f}."]


def _headline(summary: dict[str, Any], aurocs: pd.Series) -> str:
    if summary["verdict"] == USEFUL:
        rivals = "chance and the simple baselines" if summary["comparisons"][1:] else "chance"
        found = "later discoveries of" if summary["tested_on"] == LATER else "hidden"
        return f"This ranking is useful: it finds {found} {summary['stress']} genes better than {rivals}."
    unbeaten = [test for test in summary["comparisons"][1:] if not test["ahead"]]
    unbeaten.sort(key=lambda test: aurocs[test["against"]], reverse=True)
    if summary["verdict"] == NO_BETTER_THAN_BASELINES:
        best = unbeaten[0]["against"]
        how = "better" if aurocs[best] > aurocs[summary["model"]] else "about as well"
        return f"This ranking is no better than the simple baselines: ranking by {best} alone does {how}."
    if summary["verdict"] == NO_BETTER_THAN_CHANCE:
        where = " in new families" if summary["tested_on"] == FAMILY else ""
        headline = f"This ranking is no better than chance{where}. Do not pick genes by its scores alone."
        if working := [test["against"] for test in unbeaten if test["rival_beats_chance"]]:
            headline += f" Ranking by {working[0]} does beat chance."
        return headline
    return "This ranking is untested: the known genes could not be held out apart from their relatives."


def _on_the_test(summary: dict[str, Any], aurocs: pd.Series) -> list[str]:
    if not summary["comparisons"]:
        return []
    rivals = []
    for test in summary["comparisons"]:
        auroc = 0.5 if test["against"] == CHANCE else aurocs[test["against"]]
        p_value = "p < 0.001" if test["p_value"] < 0.001 else f"p = {test['p_value']:.2g}"
        rivals.append(f"{auroc:.2f} for {test['against']} ({p_value})")
    where = _TESTS[summary["tested_on"]]
    sentence = f"{where}, the model's AUROC is {aurocs[summary['model']]:.2f}, against {', '.join(rivals)}."
    if summary["model"] != "default" and "default" in aurocs:
        sentence += f" The default model reaches {aurocs['default']:.2f}."
    return [sentence]


def _on_seen_families(summary: dict[str, Any], aurocs: pd.Series) -> list[str]:
    if summary.get("tested_on") == RANDOM and summary["comparisons"]:
        return []
    return [
        f"With a gene's relatives left in, the AUROC is {aurocs[summary['model']]:.2f}. That includes recognising "
        "the relatives of known genes, so the verdict does not rest on it."
    ]


def _on_the_top(stress: str, top: int, known: int, by_chance: float | None, has_later_test: bool = False) -> str:
    if by_chance is None:
        found = f"Of the top {top} genes, {known} were already known for {stress} when the model was made."
    else:
        found = (
            f"Of the top {top} genes, {known} are rediscoveries: known {stress} genes, found again with their labels "
            f"hidden, where chance gives {by_chance:.1f}."
        )
    if has_later_test:
        return f"{found} That leaves {top - known} new candidates among them. Judge those by the later discoveries."
    return (
        f"{found} That leaves {top - known} new candidates among them. This run did not measure how many new "
        "candidates will prove real, and the share of known genes is not that rate."
    )


def _meaning(stress: str, trained: dict[str, Any]) -> str:
    if BORROWED in trained:
        return f"A score, from 0 to 1, says how much a gene resembles the reference species' known {stress} genes."
    resembles = (
        f"A score, from 0 to 1, says how much a gene resembles the {trained['positives']:,} known {stress} genes"
    )
    if trained["background"] == "genome":
        return f"{resembles} rather than all other genes."
    return (
        f"{resembles} rather than genes known for other stresses. So it tells which stress a stress gene answers "
        "to, not whether a gene is a stress gene at all."
    )
