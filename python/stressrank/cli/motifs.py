from pathlib import Path

import click
import numpy as np
import pandas as pd

from stressrank.cli import options
from stressrank.core.blocks import Families
from stressrank.core.labels import POSITIVE, Labels
from stressrank.core.layers import Layer
from stressrank.evaluate.relatives import family_numbers
from stressrank.io.files import safe_name
from stressrank.io.meme import write_meme
from stressrank.io.proteins import read_numbered
from stressrank.io.tables import write_result
from stressrank.sources.proteins.motifs import find_motifs, frequency_table, motif_table


@click.command()
@options.numbered_proteins
@options.checked_labels
@click.option("--families", type=options.FILE, help="families.parquet from `stressrank check`.")
@click.option("--layer", type=options.FOLDER, required=True, help="The proteins'. Its families serve by default.")
@options.outdir
def command(proteins: Path, labels: Path, families: Path | None, layer: Path, outdir: Path) -> None:
    """Find the motifs that tell each stress's proteins from the other proteins given."""
    known = Labels.load(labels)
    sequences = read_numbered(proteins)
    genes = np.array(list(sequences))
    by_homology = Layer.load(layer, only=Families).block(Families)
    assert by_homology
    memberships = pd.read_parquet(families) if families else by_homology.memberships
    family = family_numbers(memberships, len(known.gene_ids))[genes]
    for stress in known.to_rank:
        motifs = find_motifs(list(sequences.values()), known.classes(stress)[genes] == POSITIVE, family)
        name = safe_name(stress)
        write_result(motif_table(motifs), outdir / f"motifs_{name}.tsv")
        write_result(frequency_table(motifs), outdir / f"frequencies_{name}.tsv")
        write_meme(((m.consensus, m.frequencies, m.proteins, m.p_value) for m in motifs), outdir / f"{name}.meme")
