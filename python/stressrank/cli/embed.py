from importlib.metadata import version
from pathlib import Path

import click
import numpy as np

from stressrank.cli import options
from stressrank.io.files import write_lines
from stressrank.io.proteins import read_numbered
from stressrank.sources.proteins.esm import Esm

_PROTEINS_PER_PART = 500


@click.command()
@options.numbered_proteins
@click.option("--model", type=options.FOLDER, required=True, help="An ESM-2 model's folder.")
@options.cpus
@options.outdir
def command(proteins: Path, model: Path, cpus: int, outdir: Path) -> None:
    """Embed proteins with ESM-2."""
    sequences = read_numbered(proteins)
    esm = Esm(model, cpus)
    letters = list(sequences.values())
    parts = []
    for start in range(0, len(letters), _PROTEINS_PER_PART):
        parts.append(esm.embed(letters[start : start + _PROTEINS_PER_PART]))
        click.echo(f"Embedded {sum(map(len, parts)):,} of {len(letters):,} proteins.")
    write_lines([f"tensorflow: '{version('tensorflow')}'"], outdir / "versions.yml")
    np.savez(outdir / "embeddings.npz", genes=list(sequences), vectors=np.vstack(parts))
