"""The look that all figures share, and their files."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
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


@dataclass
class Gallery:
    folder: Path
    # Bytes left for pictures in the page.
    room: int

    def add(self, picture: Picture) -> str:
        """Writes PDF and PNG. Gives an address that a page can embed, or nothing once the page is full."""
        self.folder.mkdir(parents=True, exist_ok=True)
        picture.figure.savefig(png := self.folder / f"{picture.name}.png", dpi=160)
        # Laying a figure out takes most of the time, and once is enough.
        picture.figure.set_layout_engine("none")
        picture.figure.savefig(png.with_suffix(".pdf"), dpi=300, metadata={"CreationDate": None})
        with Image.open(png) as image:
            image.convert("RGB").quantize(128).save(small := io.BytesIO(), "png")
        address = "data:image/png;base64," + base64.b64encode(small.getvalue()).decode()
        self.room -= len(address)
        return address if self.room >= 0 else ""
