from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.families import read_families
from stressrank.io.labels import Labels
from stressrank.io.layers import load_layers
from stressrank.io.tables import write_table
from stressrank.learn.evidence import Evidence
from stressrank.learn.folds import make_folds
from stressrank.learn.relatives import find_relatives
from stressrank.protocol import read_protocol


@click.command()
@options.checked_labels
@options.layers
@click.option("--families", type=options.FILE, help="families.tsv from `stressrank check`.")
@options.protocol
@options.seed
@options.outdir
def command(
    labels: Path, layers: list[Path], families: Path | None, protocol: Path | None, seed: int, outdir: Path
) -> None:
    """Find the genes' relatives, and deal the genes into random and family-held-out folds."""
    known = Labels.load(labels)
    settings = read_protocol(protocol).learning
    stated = read_families(families) if families else None
    from_alignment = [folder / "families.tsv" for folder in layers if (folder / "families.tsv").exists()]
    homologous = read_families(from_alignment[0]) if from_alignment else None
    relatives = find_relatives(Evidence(load_layers(layers)), known.twins, stated, homologous)
    folds = make_folds(known, relatives, settings.folds, settings.repeats, seed)
    write_table(folds.set_axis(known.gene_ids).reset_index(names="gene_id"), outdir / "folds.tsv")
