"""The report as one self-contained page."""

from collections.abc import Callable
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from jinja2 import Environment

from stressrank.interpret.enrichment import NEW_CANDIDATES
from stressrank.io.ids import Match
from stressrank.report.candidates import pack_genes
from stressrank.report.citations import references_in
from stressrank.report.expression_plots import expression_plots
from stressrank.report.methods import methods_paragraph
from stressrank.report.motif_logos import motif_logos
from stressrank.report.ranking_plots import distinct_processes, enrichment_plots, layer_importance
from stressrank.report.region_plots import on_the_leader, region_plot
from stressrank.report.results import Results, StressResults
from stressrank.report.style import Gallery
from stressrank.report.templating import LOADER, configure
from stressrank.report.verdict import give_verdict

# Shared among the stresses. A figure takes half a second.
_REGIONS_SHOWN = 120
_GENES_PER_REGION = 5
_GENES_PER_PROCESS = 60
# What the packed genes leave of this goes to the pictures.
_BYTES_FOR_GENES_AND_PICTURES = 9_000_000


def render_report(results: Results, figures: Path, study_sections: Callable[[StressResults], object]) -> str:
    stresses = [
        {
            "folder": stress.folder,
            "summary": stress.summary,
            "trained": stress.summary.get("training_run", stress.summary),
            "verdict": give_verdict(stress),
            "genes": len(stress.tables["ranking"]),
            "metrics": stress.tables.get("training_metrics", stress.tables["metrics"]).to_dict("records"),
            "regions": _regions(stress, results),
            "all_regions": stress.tables["regions"]["region"].nunique() if "regions" in stress.tables else 0,
            "layers": layer_importance(stress),
            "enrichment": enrichment_plots(stress) if "enrichment" in stress.tables else None,
            "processes": _processes(stress),
            "motifs": motif_logos(results, stress.folder),
            "study": study_sections(stress),
            "files": [f"{stress.folder}/{name}.tsv" for name in stress.tables],
        }
        for stress in results.stresses
    ]
    packed = pack_genes(results.rankings, results.catalogue) if results.stresses else ""
    methods = methods_paragraph(results)
    page = configure(Environment(loader=LOADER)).get_template("report.html")
    return page.render(
        results=results,
        name=PurePosixPath(results.parameters.get("outdir") or "").name,
        date=date.today(),
        stresses=stresses,
        packed=packed,
        expression=expression_plots(results),
        methods=methods,
        references=references_in(methods),
        embed=Gallery(figures, _BYTES_FOR_GENES_AND_PICTURES - len(packed)).add,
    )


def _regions(stress: StressResults, results: Results) -> list[dict[str, Any]]:
    if "regions" not in stress.tables:
        return []
    by_region = list(stress.tables["regions"].groupby("region", sort=False))
    return [
        {
            "name": name,
            "leader": on_the_leader(genes),
            "genes": genes.head(_GENES_PER_REGION).to_dict("records"),
            "picture": region_plot(genes, results.tables.get("markers"), stress.summary["stress"], stress.folder),
        }
        for name, genes in by_region[: max(_REGIONS_SHOWN // len(results.stresses), 1)]
    ]


def _processes(stress: StressResults) -> list[dict[str, Any]]:
    """Those of the new candidates, each with its best genes as pairs of ID and name."""
    if "enrichment" not in stress.tables:
        return []
    symbols = stress.tables["ranking"].set_index("gene_id")["symbol"]
    processes = distinct_processes(stress.tables["enrichment"], NEW_CANDIDATES).to_dict("records")
    for process in processes:
        ids = process["gene_ids"].split(", ")[:_GENES_PER_PROCESS]
        process["genes"] = [(gene, symbols.get(gene) or gene) for gene in ids]
    return processes


def match_tables(matches: list[Match]) -> dict[str, pd.DataFrame]:
    counted = [(match.source, match.ids, match.matched, match.genes) for match in matches]
    unmatched = [
        (match.source, name, ", ".join(match.ambiguous.get(name, []))) for match in matches for name in match.unmatched
    ]
    return {
        "id_matches": pd.DataFrame(counted, columns=["file", "ids", "matched", "genes"]),
        "unmatched_ids": pd.DataFrame(unmatched, columns=["file", "id", "could_be"]),
    }
