"""MEME's minimal motif format."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from stressrank.io.files import write_lines
from stressrank.io.proteins import AMINO_ACIDS


def write_meme(motifs: Iterable[tuple[str, np.ndarray, int, float]], path: Path) -> None:
    """Each motif is its name, its frequencies by position, its number of sites and its significance."""
    lines = ["MEME version 4", "", f"ALPHABET= {AMINO_ACIDS}", ""]
    for name, frequencies, sites, significance in motifs:
        size = f"alength= {len(AMINO_ACIDS)} w= {len(frequencies)}"
        lines += [f"MOTIF {name}", f"letter-probability matrix: {size} nsites= {sites} E= {significance:.2e}"]
        lines += [*(" ".join(f"{share:.6f}" for share in row) for row in frequencies), ""]
    write_lines(lines, path)
