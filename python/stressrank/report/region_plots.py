"""Each region's genes and markers along the chromosome, and how clear its leader is."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stressrank.io.files import safe_name
from stressrank.report.style import BLUE, GREY, ORANGE, RED, Picture

_GENES_NAMED = 5
# How many times the runner-up's share.
_CLEAR_LEAD = 3
_SLIGHT_LEAD = 1.5


def on_the_leader(genes: pd.DataFrame) -> str:
    """`genes` are one region's rows of regions.tsv."""
    if len(genes) == 1:
        return f"{_name(genes.iloc[0])} is the only gene here."
    first, second = genes.iloc[0], genes.iloc[1]
    lead = first["share_of_region"] / max(second["share_of_region"], 1e-4)
    how = "leads clearly" if lead >= _CLEAR_LEAD else "leads narrowly" if lead >= _SLIGHT_LEAD else "has no real lead"
    return (
        f"{_name(first)} {how}, with {first['share_of_region']:.0%} of the region's odds against "
        f"{second['share_of_region']:.0%} for {_name(second)}."
    )


def region_plot(genes: pd.DataFrame, markers: pd.DataFrame | None, stress: str, folder: str) -> Picture | None:
    """None unless its genes lie along one chromosome."""
    if "start" not in genes or genes["start"].isna().any() or genes["chromosome"].nunique() != 1:
        return None
    region = genes["region"].iloc[0]
    own_markers = markers[markers["region"] == region] if markers is not None else pd.DataFrame()
    panels = 1 if own_markers.empty else 2
    figure = Figure((7, 1.2 + 1.7 * panels))
    *above, below = figure.subplots(panels, sharex=True, squeeze=False)[:, 0]
    for axes in above:
        _draw_markers(axes, own_markers)
    _draw_genes(below, genes)
    below.set(xlabel=f"Position on {genes['chromosome'].iloc[0]} (Mb)", ylabel=f"{stress.capitalize()} score")
    below.ticklabel_format(axis="x", useOffset=False)
    figure.suptitle(region, size=10)
    caption = f"Each gene's score in {region}. Known genes are orange."
    if panels == 2:
        caption += " Above are the markers with p up to 0.1, and the threshold."
    return Picture(f"region_{folder}_{safe_name(region)}", caption, figure)


def _draw_markers(axes: Axes, markers: pd.DataFrame) -> None:
    heights = -np.log10(markers["p"].clip(lower=1e-300))
    colours = np.where(markers["p"] <= markers["threshold"], RED, GREY)
    axes.scatter(markers["position"] / 1e6, heights, 10, colours, linewidth=0, rasterized=len(markers) > 2000)
    axes.axhline(-np.log10(markers["threshold"].iloc[0]), color=GREY, linestyle="--", linewidth=0.8)
    axes.set(ylabel="-log10 p", ylim=(0, None))


def _draw_genes(axes: Axes, genes: pd.DataFrame) -> None:
    middles = (genes["start"] + genes["end"]).to_numpy(float) / 2e6
    scores = genes["score"].to_numpy()
    colours = [ORANGE if known else BLUE for known in genes["known"]]
    axes.vlines(middles, 0, scores, colours, linewidth=0.8)
    axes.scatter(middles, scores, 14, colours, zorder=3)
    top = max(scores.max(), 1e-6)
    axes.set_ylim(0, 1.4 * top)
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= min(1.1 * top, 1)])

    # The names stand side by side above the genes, in the genes' order, so that none hides another.
    named = np.argsort(middles[:_GENES_NAMED])
    left, right = axes.get_xlim()
    line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "linestyle": ":", "relpos": (0.5, 0)}
    for place, row in enumerate(named):
        across = left + (right - left) * (place + 0.5) / len(named)
        label = _name(genes.iloc[row])[:22]
        point = (middles[row], scores[row])
        axes.annotate(label, point, (across, 1.27 * top), ha="center", size=8, style="italic", arrowprops=line)


def _name(gene: pd.Series) -> str:
    return gene["symbol"] or gene["gene_id"]
