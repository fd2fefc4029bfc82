from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.proteins import read_proteins
from stressrank.io.tables import table_text
from stressrank.saved.model import SavedModel, quality
from stressrank.saved.proteins import PROTEINS_PER_PART, ProteinScorer

_FIGURES = "{}: yes from {threshold:.3f}; precision {precision:.2f} and recall {recall:.2f}."
_NO_CALL = (
    "Those figures are from the held-out genes of the run that made the model, not from these proteins. A protein "
    "with no clear homologue among the labelled ones gets no call."
)


@click.command()
@options.model
@click.option("--proteins", type=options.FILE, required=True, help="Protein FASTA.")
@click.option("--reasons", is_flag=True, help="Add each score's reasons and the nearest known gene.")
@options.cpus
def command(model: Path, proteins: Path, reasons: bool, cpus: int) -> None:
    """Score proteins with a saved model, and print TSV. Notes go to standard error."""
    saved = SavedModel(model)
    read = read_proteins(proteins, saved.index)
    scorer = ProteinScorer(saved, cpus)
    if saved.manifest.simulated:
        click.echo("This model was made from simulated data.", err=True)
    for note in read.notes + scorer.notes:
        click.echo(note, err=True)
    for stress, own in scorer.scorers.items():
        if own.metrics:
            click.echo(_FIGURES.format(stress, **quality(own)), err=True)
    if any(own.metrics for own in scorer.scorers.values()):
        click.echo(_NO_CALL, err=True)
    parts = []
    for part in scorer.side_by_side(read.sequences, reasons):
        parts.append(part)
        if len(read.sequences) > PROTEINS_PER_PART:
            click.echo(f"Scored {sum(map(len, parts)):,} of {len(read.sequences):,} proteins.", err=True)
    click.echo(table_text(pd.concat(parts)), nl=False)
