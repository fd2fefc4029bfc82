from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.matrices import write_matrix
from stressrank.io.proteins import read_proteins
from stressrank.sources.proteins.descriptors import DESCRIPTORS, describe, descriptor_names


@click.command()
@click.option("--proteins", type=options.FILE, required=True, help="Protein FASTA.")
@click.option("--kind", type=click.Choice(list(DESCRIPTORS), case_sensitive=False), required=True)
@click.option("--counts", is_flag=True, help="Counts in place of frequencies. DDE and CTD have no such form.")
@options.output
def command(proteins: Path, kind: str, counts: bool, output: Path) -> None:
    """Write one row of descriptors per gene, as TSV, CSV or, smaller and quicker, Parquet."""
    read = read_proteins(proteins)
    for note in read.notes:
        click.echo(note, err=True)
    sequences = list(read.sequences.values())
    write_matrix(
        list(read.sequences),
        descriptor_names(kind),
        lambda rows: describe(sequences[rows], kind, counts=counts),
        output,
    )
