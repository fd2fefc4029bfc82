"""The report as one self-contained page."""

from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from stressrank.io.ids import Match
from stressrank.report.expression_plots import expression_plots
from stressrank.report.motif_logos import motif_logos
from stressrank.report.results import Results
from stressrank.report.verdict import give_verdict

_CANDIDATES_SHOWN = 50


def render_report(results: Results, figures: Path) -> str:
    templates = Environment(
        loader=PackageLoader("stressrank.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters["thousands"] = lambda number: f"{number:,.0f}"
    templates.tests["missing"] = pd.isna
    stresses = [
        {
            "folder": stress.folder,
            "summary": stress.summary,
            "verdict": give_verdict(stress),
            "genes": len(ranking := stress.tables["ranking"]),
            "candidates": ranking[ranking["known"] == 0].head(_CANDIDATES_SHOWN).to_dict("records"),
            "motifs": [(p, p.save(figures)) for p in motif_logos(results, stress.folder)],
            "metrics": stress.tables["metrics"].to_dict("records"),
        }
        for stress in results.stresses
    ]
    return templates.get_template("report.html").render(
        results=results,
        stresses=stresses,
        expression=[(picture, picture.save(figures)) for picture in expression_plots(results)],
    )


def match_tables(matches: list[Match]) -> dict[str, pd.DataFrame]:
    counted = [(match.source, match.ids, match.matched, match.genes) for match in matches]
    unmatched = [(match.source, name) for match in matches for name in match.unmatched]
    return {
        "id_matches": pd.DataFrame(counted, columns=["file", "ids", "matched", "genes"]),
        "unmatched_ids": pd.DataFrame(unmatched, columns=["file", "id"]),
    }
