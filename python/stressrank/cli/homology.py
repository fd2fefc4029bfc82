from pathlib import Path

import click
import numpy as np
import pandas as pd

from stressrank.cli import options
from stressrank.io.proteins import read_numbered
from stressrank.sources.proteins.homology import Searcher


@click.command()
@options.numbered_proteins
@click.option("--references", type=options.FILE, required=True, help="The labelled genes' proteins.")
@click.option("--every_pair", type=bool, default=False, help="As in the protocol's `proteins`.")
@options.cpus
@options.output
def command(proteins: Path, references: Path, every_pair: bool, cpus: int, output: Path) -> None:
    """Align proteins to the labelled ones, and write the hits as Parquet."""
    queries = read_numbered(proteins)
    searcher = Searcher(list(read_numbered(references).values()), every_pair)
    hits = searcher.search(list(queries.values()), cpus).tocoo()
    genes = np.array(list(queries))[hits.row]
    pd.DataFrame({"gene": genes, "reference": hits.col, "bits": hits.data}).to_parquet(output)
