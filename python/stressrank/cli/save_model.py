from pathlib import Path

import click

from stressrank.cli import options
from stressrank.saved.folder import ModelParts, write_model


@click.command()
@options.checked_labels
@options.genes
@options.layers
@click.option("--scorers", type=options.FOLDER, required=True, help="Holds each stress's from `stressrank rank`.")
@click.option("--protocol", type=options.FILE, required=True, help="evidence.json from `stressrank check`.")
@click.option("--references", type=options.FILE)
@click.option("--esm", type=options.FOLDER)
@click.option("--species", type=options.FILE, multiple=True, help="From `stressrank check`.")
@options.catalogue
@options.id_map
@click.option("--simulated", type=bool, default=False)
@options.outdir
def command(
    labels: Path,
    genes: Path,
    layers: list[Path],
    scorers: Path,
    protocol: Path,
    references: Path | None,
    esm: Path | None,
    species: list[Path],
    catalogue: Path | None,
    id_map: Path | None,
    simulated: bool,
    outdir: Path,
) -> None:
    """Gather all that is needed to score again, or to fit again, and seal it with checksums."""
    parts = ModelParts(scorers, labels, genes, protocol, layers, references, esm, id_map, species, catalogue)
    write_model(parts, outdir, simulated)
