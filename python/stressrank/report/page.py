"""The report as one self-contained page."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from jinja2 import Environment

from stressrank.io.ids import Match
from stressrank.report.candidates import pack_ranking
from stressrank.report.expression_plots import expression_plots
from stressrank.report.methods import methods_paragraph
from stressrank.report.motif_logos import motif_logos
from stressrank.report.ranking_plots import enrichment_plots, layer_importance
from stressrank.report.results import Results, StressResults
from stressrank.report.style import Gallery
from stressrank.report.templating import LOADER, configure
from stressrank.report.verdict import give_verdict

_REGIONS_SHOWN = 100
_GENES_PER_REGION = 5


def render_report(results: Results, figures: Path, study_sections: Callable[[StressResults], object]) -> str:
    stresses = [
        {
            "folder": stress.folder,
            "summary": stress.summary,
            "trained": stress.summary.get("training_run", stress.summary),
            "verdict": give_verdict(stress),
            "genes": len(stress.tables["ranking"]),
            "packed": pack_ranking(stress.tables["ranking"], len(results.stresses)),
            "metrics": stress.tables.get("training_metrics", stress.tables["metrics"]).to_dict("records"),
            "regions": _leading_in_regions(stress.tables["regions"]) if "regions" in stress.tables else [],
            "layers": layer_importance(stress),
            "enrichment": enrichment_plots(stress) if "enrichment" in stress.tables else None,
            "motifs": motif_logos(results, stress.folder),
            "study": study_sections(stress),
        }
        for stress in results.stresses
    ]
    page = configure(Environment(loader=LOADER)).get_template("report.html")
    return page.render(
        results=results,
        stresses=stresses,
        expression=expression_plots(results),
        methods=methods_paragraph(results),
        embed=Gallery(figures).add,
    )


def _leading_in_regions(table: pd.DataFrame) -> list[dict]:
    shown = table["region"].isin(table["region"].unique()[:_REGIONS_SHOWN]) & (
        table["rank_in_region"] <= _GENES_PER_REGION
    )
    return table[shown].to_dict("records")


def match_tables(matches: list[Match]) -> dict[str, pd.DataFrame]:
    counted = [(match.source, match.ids, match.matched, match.genes) for match in matches]
    unmatched = [
        (match.source, name, ", ".join(match.ambiguous.get(name, []))) for match in matches for name in match.unmatched
    ]
    return {
        "id_matches": pd.DataFrame(counted, columns=["file", "ids", "matched", "genes"]),
        "unmatched_ids": pd.DataFrame(unmatched, columns=["file", "id", "could_be"]),
    }
