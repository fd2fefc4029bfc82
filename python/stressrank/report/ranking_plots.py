"""What drives a ranking, and the processes at its top."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stressrank.interpret.enrichment import MAX_FDR, NEW_CANDIDATES, POOLED, TOP_SHARE
from stressrank.model.scorer import CONTRIBUTION, PRIOR
from stressrank.report.results import StressResults
from stressrank.report.style import BLUE, GREY, Picture

_TOP = 100
_PROCESSES_SHOWN = 12
# Larger ones, such as "cellular process", say little.
_MAX_PROCESS_SIZE = 1000


def layer_importance(stress: StressResults) -> list[Picture]:
    parts = (
        stress.tables["ranking"]
        .filter(regex=f"^{CONTRIBUTION}")
        .drop(columns=PRIOR, errors="ignore")
        .rename(columns=lambda name: name.removeprefix(CONTRIBUTION))
    )
    if parts.shape[1] < 2:
        return []
    top = min(_TOP, len(parts) // 10 + 1)
    sizes = pd.DataFrame(
        {"Spread over all genes": parts.std(), f"Lift of the top {top}": parts.head(top).mean() - parts.mean()}
    )
    sizes = sizes.sort_values(sizes.columns[0])
    figure = Figure((7, 0.9 + 0.3 * len(sizes)))
    for axes, (title, values) in zip(figure.subplots(1, 2, sharey=True), sizes.items(), strict=True):
        axes.bar_label(axes.barh(values.index, values, 0.65, color=BLUE), fmt="%.2f", padding=3)
        axes.set(title=title, xlabel="Log odds", xmargin=0.15)
    caption = "What each layer adds to the default model's scores. Layers that say the same thing share the credit."
    return [Picture(f"layers_{stress.folder}", caption, figure)]


def distinct_processes(enrichment: pd.DataFrame, genes: str) -> pd.DataFrame:
    """The most significant of one set of genes, without those that are too general or repeat another."""
    own = enrichment[(enrichment["genes"] == genes) & (enrichment["all_genes"] <= _MAX_PROCESS_SIZE)]
    repeats_one_shown = own["repeats"].isin(own["term"])
    return own[~repeats_one_shown].head(_PROCESSES_SHOWN)


def enrichment_plots(stress: StressResults) -> list[Picture]:
    table = stress.tables["enrichment"]
    shown = {name: distinct_processes(table, name).sort_values("fold_enrichment") for name in (NEW_CANDIDATES, POOLED)}
    if all(rows.empty for rows in shown.values()):
        return []
    figure = Figure((10, 1.2 + 0.3 * max(map(len, shown.values()))))
    limits = {"vmin": -np.log10(MAX_FDR), "vmax": max(-np.log10(table["fdr"].min() + 1e-300), 2)}
    for axes, (name, rows) in zip(figure.subplots(1, 2), shown.items(), strict=True):
        places = np.arange(len(rows))
        axes.hlines(places, 0, rows["fold_enrichment"], GREY, linewidth=1)
        dots = axes.scatter(rows["fold_enrichment"], places, 50, -np.log10(rows["fdr"] + 1e-300), zorder=2, **limits)
        labels = [f"{textwrap.shorten(row.name, 40, placeholder='…')} ({row.top_genes})" for row in rows.itertuples()]
        axes.set_yticks(places, labels)
        title = f"{name.capitalize()}: none" if rows.empty else name.capitalize()
        axes.set(title=title, xlabel="Fold enrichment", xlim=(0, None))
    figure.colorbar(dots, label="-log10 FDR")
    caption = (
        f"The most significant GO processes of up to {_MAX_PROCESS_SIZE:,} genes, with their numbers in the top "
        f"{TOP_SHARE:.0%}. Known genes confirm themselves, so judge by the new candidates. If GO terms were also "
        "evidence, the model has learnt to favour some of them."
    )
    return [Picture(f"enrichment_{stress.folder}", caption, figure)]
