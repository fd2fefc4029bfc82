from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.core.blocks import Columns, Descriptions
from stressrank.core.catalogue import with_names
from stressrank.core.evidence import Evidence
from stressrank.core.layers import load_layers
from stressrank.interpret.cataloguing import named_genes
from stressrank.io.tables import write_result, write_table


@click.command()
@options.names
@options.layers
@click.option("--table", "tables", type=options.FILE, multiple=True, help="A step's table of genes, to be named.")
@options.outdir
def command(names: Path, layers: list[Path], tables: list[Path], outdir: Path) -> None:
    """Join the layers' columns into features/gene_table.tsv, and give the tables of expression their genes' names."""
    genes = named_genes(pd.read_parquet(names), Evidence(load_layers(layers, only=Descriptions)))
    evidence = Evidence(load_layers(layers, only=Columns))
    table = pd.concat([genes["gene_id"], evidence.columns], axis=1)
    write_table(with_names(table, genes), outdir / "features/gene_table.tsv")
    columns = pd.DataFrame({"layer": evidence.layer_of_column, "genes_with_a_value": evidence.columns.count()})
    write_result(columns.reset_index(names="column"), outdir / "features/columns.tsv")
    for path in tables:
        write_table(with_names(pd.read_parquet(path), genes), outdir / "expression" / f"{path.stem}.tsv")
