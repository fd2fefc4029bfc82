from pathlib import Path

import click
import numpy as np

from stressrank.cli import options
from stressrank.evidence.proteins.motifs import find_motifs, frequency_table, motif_table
from stressrank.io.families import read_families
from stressrank.io.files import safe_name
from stressrank.io.labels import POSITIVE, Labels
from stressrank.io.meme import write_meme
from stressrank.io.proteins import read_numbered
from stressrank.io.tables import write_table
from stressrank.learn.relatives import family_numbers


@click.command()
@options.numbered_proteins
@options.checked_labels
@click.option("--families", type=options.FILE, required=True)
@options.outdir
def command(proteins: Path, labels: Path, families: Path, outdir: Path) -> None:
    """Find the motifs that tell each stress's proteins from the other proteins given."""
    known, sequences = Labels.load(labels), read_numbered(proteins)
    genes = np.array(list(sequences))
    family = family_numbers(read_families(families), len(known.gene_ids))[genes]
    for stress in known.to_rank:
        motifs = find_motifs(list(sequences.values()), known.classes(stress)[genes] == POSITIVE, family)
        name = safe_name(stress)
        write_table(motif_table(motifs), outdir / f"motifs_{name}.tsv")
        write_table(frequency_table(motifs), outdir / f"frequencies_{name}.tsv")
        write_meme(((m.consensus, m.frequencies, m.proteins, m.p_value) for m in motifs), outdir / f"{name}.meme")
