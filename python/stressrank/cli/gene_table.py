from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.files import read_lines
from stressrank.io.layers import load_layers
from stressrank.io.tables import write_table
from stressrank.learn.evidence import Evidence


@click.command()
@options.gene_ids
@options.layers
@options.outdir
def command(gene_ids: Path, layers: list[Path], outdir: Path) -> None:
    """Join the layers' columns into gene_table.tsv, and say which layer each came from."""
    evidence = Evidence(load_layers(layers))
    ids = pd.Series(read_lines(gene_ids), name="gene_id")
    write_table(pd.concat([ids, evidence.columns], axis=1), outdir / "gene_table.tsv")
    columns = pd.DataFrame({"layer": evidence.layer_of, "genes_with_a_value": evidence.columns.count()})
    write_table(columns.reset_index(names="column"), outdir / "columns.tsv")
