from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.core.blocks import Columns
from stressrank.core.evidence import Evidence
from stressrank.core.layers import load_layers
from stressrank.io.files import read_lines
from stressrank.io.tables import write_result, write_table


@click.command()
@options.gene_ids
@options.layers
@options.outdir
def command(gene_ids: Path, layers: list[Path], outdir: Path) -> None:
    """Join the layers' columns into gene_table.tsv, and say which layer each came from."""
    evidence = Evidence(load_layers(layers, only=Columns))
    ids = pd.Series(read_lines(gene_ids), name="gene_id")
    write_table(pd.concat([ids, evidence.columns], axis=1), outdir / "gene_table.tsv")
    columns = pd.DataFrame({"layer": evidence.layer_of_column, "genes_with_a_value": evidence.columns.count()})
    write_result(columns.reset_index(names="column"), outdir / "columns.tsv")
