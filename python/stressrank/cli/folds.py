from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.core.evidence import Evidence
from stressrank.core.labels import Labels
from stressrank.core.layers import load_layers
from stressrank.evaluate.folds import make_folds
from stressrank.evaluate.relatives import find_relatives
from stressrank.io.tables import write_result
from stressrank.protocol import read_protocol


@click.command()
@options.checked_labels
@options.layers
@click.option("--families", type=options.FILE, help="families.parquet from `stressrank check`.")
@options.protocol
@options.seed
@options.outdir
def command(
    labels: Path, layers: list[Path], families: Path | None, protocol: Path | None, seed: int, outdir: Path
) -> None:
    """Find the genes' relatives, and deal the genes into random and family-held-out folds."""
    known = Labels.load(labels)
    settings = read_protocol(protocol).learning
    stated = pd.read_parquet(families) if families else None
    relatives = find_relatives(Evidence(load_layers(layers)), known.twins, stated)
    folds = make_folds(known, relatives, settings.folds, settings.repeats, seed)
    folds.insert(0, "gene_id", known.gene_ids)
    write_result(folds, outdir / "folds.tsv")
