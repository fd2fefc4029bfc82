"""PCA, volcano, soft-threshold and module-trait plots."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from stressrank.report.results import Results
from stressrank.report.style import BLUE, COLOURS, GREY, RED, Picture
from stressrank.sources.expression.regulation import MAX_ADJUSTED_P, MIN_LOG2_FOLD_CHANGE, regulation

_MAX_MODULES_SHOWN = 25
_MAX_SAMPLES_NAMED = 48


def expression_plots(results: Results) -> list[Picture]:
    pictures = [_pca(results.tables["pca"])] if "pca" in results.tables else []
    pictures += [_volcano(*item) for item in results.starting_with("de_", "interaction").items()]
    pictures += [_soft_threshold(*item) for item in results.starting_with("soft_threshold_").items()]
    return pictures + [_module_traits(*item) for item in results.starting_with("module_traits_").items()]


def _pca(places: pd.DataFrame) -> Picture:
    stages = dict(list(places.groupby("counts", sort=False)))
    figure = Figure((2.0 + 3.2 * len(stages), 3.4))
    kinds = places["condition"] + (", " + places["group"] if places["group"].nunique() > 1 else "")
    colours = dict(zip(kinds.unique(), cycle(COLOURS)))
    markers = dict(zip(places["study"].unique(), cycle("o^sDvP*X")))
    for axes, (stage, rows) in zip(figure.subplots(1, len(stages), squeeze=False)[0], stages.items(), strict=True):
        for study, own in rows.groupby("study"):
            axes.scatter(own["pc1"], own["pc2"], c=kinds[own.index].map(colours), marker=markers[study], alpha=0.85)
        if len(rows) <= _MAX_SAMPLES_NAMED:
            _name_samples(axes, rows)
        axes.set_xlabel(f"PC1 ({rows['pc1_share'].iloc[0]:.0%} of variance)")
        axes.set_ylabel(f"PC2 ({rows['pc2_share'].iloc[0]:.0%})")
        axes.set_title("After batch correction" if stage == "corrected" else "Raw counts")
    keys = {kind: Line2D([], [], color=colour, linewidth=5) for kind, colour in colours.items()}
    if len(markers) > 1:
        keys |= {study: Line2D([], [], color=GREY, marker=marker, linestyle="") for study, marker in markers.items()}
    figure.legend(list(keys.values()), list(keys), loc="outside right upper", handlelength=1)
    return Picture("pca", "Samples by their first two principal components. Replicates should lie together.", figure)


def _name_samples(axes: Axes, places: pd.DataFrame) -> None:
    """Each name points inwards, to stay in the frame."""
    axes.margins(0.1)
    middle = (places["pc1"].min() + places["pc1"].max()) / 2
    for sample in places.itertuples():
        side, offset = ("left", 5) if sample.pc1 < middle else ("right", -5)
        point = (sample.pc1, sample.pc2)
        axes.annotate(sample.sample[:24], point, (offset, 0), textcoords="offset points", ha=side, va="center", size=6)


def _volcano(name: str, results: pd.DataFrame) -> Picture:
    figure = Figure((4.2, 3.4))
    axes = figure.subplots()
    direction = regulation(results)
    height = -np.log10(results["pvalue"].clip(lower=1e-300))
    for sign, colour, label in ((0, GREY, None), (-1, BLUE, "down"), (1, RED, "up")):
        shown = direction == sign
        label = label and f"{shown.sum():,} {label}"
        axes.scatter(results["log2FoldChange"][shown], height[shown], 6, colour, lw=0, label=label, rasterized=True)
    axes.set(xlabel="log2 fold change", ylabel="-log10 p", title=name.removeprefix("de_"))
    axes.legend(markerscale=2, handletextpad=0.1)
    what = "Difference between the groups' responses" if name.startswith("interaction") else "Treated against control"
    caption = f"{what}. Coloured: beyond ±{MIN_LOG2_FOLD_CHANGE}, with adjusted p below {MAX_ADJUSTED_P}."
    return Picture(f"volcano_{name}", caption, figure)


def _soft_threshold(name: str, fits: pd.DataFrame) -> Picture:
    figure = Figure((4.2, 3.4))
    fit, connectivity = figure.subplots(2, sharex=True)
    for axes, column in ((fit, "fit"), (connectivity, "mean_connectivity")):
        axes.plot(fits["power"], fits[column], "o-", color=BLUE, markersize=3)
        axes.axvline(fits["power"][fits["chosen"] == 1].iloc[0], color=RED, linewidth=1)
    fit.set(ylabel="Signed R²", title=name.removeprefix("soft_threshold_"))
    connectivity.set(xlabel="Power", ylabel="Mean connectivity", ylim=(0, None))
    return Picture(
        name, "How well each soft threshold gives a scale-free network. The line marks the one used.", figure
    )


def _module_traits(name: str, traits: pd.DataFrame) -> Picture:
    grid = traits.pivot(index=["module", "genes"], columns="treatment", values="correlation")
    grid = grid.loc[grid.abs().max(axis=1).nlargest(_MAX_MODULES_SHOWN).index].sort_index()
    figure = Figure((max(4.2, 2.5 + 0.6 * grid.shape[1]), max(3.4, 1 + 0.18 * len(grid))))
    axes = figure.subplots()
    image = axes.imshow(grid, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(grid.to_numpy()):
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", color="white" if abs(value) > 0.6 else "black")
    axes.set_xticks(range(grid.shape[1]), grid.columns)
    axes.set_yticks(range(len(grid)), [f"{module} ({genes:,} genes)" for module, genes in grid.index])
    axes.set(ylabel="Module", title=name.removeprefix("module_traits_"))
    figure.colorbar(image, label="Correlation")
    return Picture(
        name, f"Each module's eigengene against the treatment (the {_MAX_MODULES_SHOWN} strongest at most).", figure
    )
