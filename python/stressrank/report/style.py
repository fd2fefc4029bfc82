"""The look that all figures share, and their files."""

import base64
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
GREY = "#9AA3AB"
COLOURS = [BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9", "#000000", "#F0E442"]

mpl.rcParams.update(
    {
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "figure.constrained_layout.use": True,
        "font.size": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        # Users' names may hold dollar signs.
        "text.parse_math": False,
    }
)


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    figure: Figure

    def save(self, folder: Path) -> str:
        """Writes PDF and PNG, and gives the PNG as an address that a page can embed."""
        folder.mkdir(parents=True, exist_ok=True)
        self.figure.savefig(folder / f"{self.name}.pdf", dpi=300, metadata={"CreationDate": None})
        self.figure.savefig(png := folder / f"{self.name}.png", dpi=160)
        return "data:image/png;base64," + base64.b64encode(png.read_bytes()).decode()
