from pathlib import Path

import click
import numpy as np
import pandas as pd

from stressrank.cli import options
from stressrank.core.evidence import Evidence
from stressrank.core.labels import UNLABELLED, Labels
from stressrank.core.layers import load_layers
from stressrank.interpret.cataloguing import levels_by_condition, make_catalogue
from stressrank.io.files import read_json
from stressrank.io.gene_counts import read_gene_counts
from stressrank.io.ids import read_gene_index
from stressrank.io.samples import Sheet


@click.command()
@options.genes
@options.names
@click.option("--term_names", type=options.FILE, required=True, help="term_names.json from `stressrank check`.")
@options.layers
@options.id_map
@click.option("--labels", type=options.FILE, help="labels.json from `stressrank check`.")
@click.option("--folds", type=options.FILE, help="folds.parquet from `stressrank folds`.")
@click.option("--samples", type=options.FILE, help="samples.json from `stressrank check`.")
@click.option("--counts", type=options.FILE, help="counts.parquet from `stressrank merge-counts`.")
@click.option("--gene_link", default="")
@options.outdir
def command(
    genes: Path,
    names: Path,
    term_names: Path,
    layers: list[Path],
    id_map: Path | None,
    labels: Path | None,
    folds: Path | None,
    samples: Path | None,
    counts: Path | None,
    gene_link: str | None,
    outdir: Path,
) -> None:
    """Gather what the tables, the report and the app show about each gene."""
    index = read_gene_index(genes, id_map)
    levels = pd.DataFrame(index=range(len(index)))
    if samples and counts:
        levels = levels_by_condition(read_gene_counts(counts), Sheet.load(samples), index.genes)
    catalogue = make_catalogue(
        names=pd.read_parquet(names),
        index=index,
        evidence=Evidence(load_layers(layers)),
        levels=levels,
        families=pd.read_parquet(folds)["family"].to_numpy() if folds else None,
        is_labelled=Labels.load(labels).classes(None) != UNLABELLED if labels else np.zeros(len(index), bool),
        term_names=read_json(term_names),
        link=gene_link or "",
    )
    catalogue.save(outdir / "catalogue.parquet")
