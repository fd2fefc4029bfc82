from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.labels import Labels
from stressrank.io.pairs import read_families
from stressrank.io.tables import write_table
from stressrank.learn.folds import make_folds
from stressrank.protocol import read_protocol


@click.command()
@options.checked_labels
@click.option("--families", type=options.FILE, help="families.tsv from `stressrank check`.")
@options.protocol
@options.seed
@options.outdir
def command(labels: Path, families: Path | None, protocol: Path | None, seed: int, outdir: Path) -> None:
    """Deal the genes into random and family-held-out folds."""
    known, settings = Labels.load(labels), read_protocol(protocol).learning
    memberships = read_families(families) if families else None
    folds = make_folds(known, memberships, settings.folds, settings.repeats, seed)
    write_table(folds.set_axis(known.gene_ids).reset_index(names="gene_id"), outdir / "folds.tsv")
