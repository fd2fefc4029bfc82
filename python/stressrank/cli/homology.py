from pathlib import Path

import click
import numpy as np
import pandas as pd

from stressrank.cli import options
from stressrank.evidence.proteins.homology import Searcher
from stressrank.io.proteins import read_numbered


@click.command()
@options.numbered_proteins
@click.option("--references", type=options.FILE, required=True, help="The labelled genes' proteins.")
@options.cpus
@options.output
def command(proteins: Path, references: Path, cpus: int, output: Path) -> None:
    """Align proteins to the labelled ones, and write the hits as Parquet."""
    queries = read_numbered(proteins)
    hits = Searcher(list(read_numbered(references).values())).search(list(queries.values()), cpus).tocoo()
    pd.DataFrame({"gene": np.array(list(queries))[hits.row], "reference": hits.col, "bits": hits.data}).to_parquet(
        output
    )
