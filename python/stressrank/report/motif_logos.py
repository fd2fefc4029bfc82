"""Sequence logos of a stress's leading motifs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox, BboxTransform

from stressrank.report.results import Results
from stressrank.report.style import BLUE, GREEN, ORANGE, RED, Picture

_SHOWN = 6
_COLUMNS = 3
_COLOURS = {
    letter: colour
    for letters, colour in {"KRH": BLUE, "DE": RED, "STNQ": GREEN, "CGP": ORANGE}.items()
    for letter in letters
}


def motif_logos(results: Results, folder: str) -> list[Picture]:
    found = results.tables.get(f"motifs_{folder}", pd.DataFrame())
    motifs = found.head(_SHOWN)
    if motifs.empty:
        return []
    frequencies = results.tables[f"frequencies_{folder}"].set_index(["motif", "position"])
    rows = -(-len(motifs) // _COLUMNS)
    figure = Figure((10, 2.1 * rows))
    for place, motif in enumerate(motifs.itertuples(), 1):
        axes = figure.add_subplot(rows, _COLUMNS, place)
        _draw_logo(axes, frequencies.loc[motif.motif])
        families = f"{motif.families} {'family' if motif.families == 1 else 'families'}"
        support = f"{motif.proteins} proteins in {families}, {motif.other_proteins} elsewhere"
        axes.set_title(f"{motif.consensus}\n{support}; p = {motif.p_value:.0e}", size=8)
    caption = (
        f"Motifs of the known proteins, {len(motifs)} of {len(found)} shown. One that is found in a single family "
        "marks that family, not the stress."
    )
    return [Picture(f"motifs_{folder}", caption, figure)]


def _draw_logo(axes: Axes, frequencies: pd.DataFrame) -> None:
    for position, shares in frequencies.iterrows():
        heights = (shares * (np.log2(len(shares)) + shares @ np.log2(shares))).sort_values()
        for (letter, height), top in zip(heights.items(), heights.cumsum(), strict=True):
            if height > 0.05:
                glyph = TextPath((0, 0), letter, prop=FontProperties(family="DejaVu Sans Mono", weight="bold"))
                box = Bbox.from_bounds(position - 0.46, top - height, 0.92, height)
                placed = glyph.transformed(BboxTransform(glyph.get_extents(), box))
                axes.add_artist(PathPatch(placed, color=_COLOURS.get(letter, "black"), linewidth=0))
    axes.set(
        xlim=(0.4, len(frequencies) + 0.6), ylim=(0, 4.4), ylabel="Bits", xlabel="Position", xticks=frequencies.index
    )
