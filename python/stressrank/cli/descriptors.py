from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.evidence.proteins.descriptors import DESCRIPTORS, describe, descriptor_names
from stressrank.io.proteins import read_proteins
from stressrank.io.tables import write_table


@click.command()
@click.option("--proteins", type=options.FILE, required=True, help="Protein FASTA.")
@click.option("--kind", type=click.Choice(list(DESCRIPTORS), case_sensitive=False), required=True)
@click.option("--counts", is_flag=True, help="Counts in place of frequencies. DDE and CTD have no such form.")
@options.output
def command(proteins: Path, kind: str, counts: bool, output: Path) -> None:
    """Write one row of descriptors per gene, as TSV, CSV or, far quicker, Parquet."""
    read = read_proteins(proteins)
    for note in read.notes:
        click.echo(note, err=True)
    values = describe(list(read.sequences.values()), kind, counts=counts)
    table = pd.DataFrame(values, columns=descriptor_names(kind), copy=False)
    table.insert(0, "gene_id", list(read.sequences))
    if output.suffix == ".parquet":
        table.to_parquet(output)
    else:
        write_table(table, output)
