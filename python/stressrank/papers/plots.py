"""A study's plots. Each shows the published-style figure, the unbiased one and shuffled labels side by side."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stressrank.report.style import BLUE, COLOURS, GREY, ORANGE

STYLES = {"published": "As published", "unbiased": "Unbiased", "shuffled": "Shuffled labels"}
METRIC_NAMES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auroc": "AUROC",
    "average_precision": "Average precision",
    "cross_validated_auroc": "AUROC in tuning",
    "auroc_lost": "AUROC lost",
    "training_loss": "Training",
    "validation_loss": "Validation",
}
_LOOKS = {"published": (ORANGE, "s"), "unbiased": (BLUE, "o"), "shuffled": (GREY, "x")}
_AXES = {"roc": ("False positive rate", "Recall"), "precision_recall": ("Recall", "Precision")}


def dots(table: pd.DataFrame, rows: list[str], panels: str) -> Figure:
    """A line of dots per row, with the standard deviation, in a panel per value of one column."""
    labels = table[rows].astype(str).agg(", ".join, axis=1)
    order = labels.drop_duplicates().tolist()
    groups = dict(list(table.groupby(panels, sort=False)))
    figure = Figure((min(2.8 + 2.2 * len(groups), 10), 1.2 + 0.24 * len(order)))
    grid = figure.subplots(1, len(groups), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (name, own) in zip(grid, groups.items(), strict=True):
        for shift, style in enumerate(_styles(table), -1):
            places = labels[own.index].map(order.index) + 0.18 * shift
            (colour, marker) = _LOOKS[style]
            axes.errorbar(
                own[style],
                places,
                xerr=own.get(f"{style}_sd"),
                fmt=marker,
                color=colour,
                ms=4,
                lw=1,
                label=STYLES[style],
            )
        axes.set_title(METRIC_NAMES.get(name, name))
        axes.grid(color="#eef1f3")
        if panels != "metric":
            axes.set_xlabel(METRIC_NAMES[own["metric"].iloc[0]])
    grid[0].set_yticks(range(len(order)), order)
    grid[0].set_ylim(len(order) - 0.4, -0.6)
    _legend(figure, grid[0])
    return figure


def lines(table: pd.DataFrame, along: str, by: str, rows: str) -> Figure:
    """A column of panels per style, a row per value of one column, and a line per value of another."""
    styles = _styles(table)
    groups = dict(list(table.groupby(rows, sort=False)))
    figure = Figure((10, 0.8 + (1.5 if len(groups) > 3 else 2.4) * len(groups)))
    grid = figure.subplots(len(groups), len(styles), sharey="row", squeeze=False)
    looks = dict(
        zip(
            table[by].unique(),
            zip(cycle(COLOURS[:-1]), np.repeat(["-", "--", ":"] * 9, len(COLOURS) - 1)),
            strict=False,
        )
    )
    for row, (name, own) in zip(grid, groups.items(), strict=True):
        for axes, style in zip(row, styles, strict=True):
            for label, line in own.groupby(by, sort=False):
                colour, dashes = looks[label]
                axes.plot(
                    line[along],
                    line[style],
                    color=colour,
                    linestyle=dashes,
                    lw=1.3,
                    label=METRIC_NAMES.get(label, label),
                )
            if name in _AXES:
                axes.set_xlabel(_AXES[name][0])
            elif name == list(groups)[-1]:
                axes.set_xlabel(along.capitalize())
        row[0].set_ylabel(_AXES[name][1] if name in _AXES else METRIC_NAMES.get(name, name))
    for axes, style in zip(grid[0], styles, strict=True):
        axes.set_title(STYLES[style])
    _legend(figure, grid[0, 0])
    return figure


def _styles(table: pd.DataFrame) -> list[str]:
    return [style for style in STYLES if style in table]


def _legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=7)
