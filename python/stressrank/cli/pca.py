from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.gene_counts import read_gene_counts, without_genes
from stressrank.io.samples import DESIGN_COLUMNS, Sheet
from stressrank.io.tables import write_result
from stressrank.sources.expression.pca import principal_components


@click.command()
@options.samples
@options.counts
@click.option("--corrected", type=options.FILE, help="The counts after batch correction.")
@options.exclude
@options.outdir
def command(samples: Path, counts: Path, corrected: Path | None, exclude: Path | None, outdir: Path) -> None:
    """Place the samples by principal components, before and after batch correction."""
    design = Sheet.load(samples).samples[DESIGN_COLUMNS]
    places = {}
    for stage, path in {"raw": counts, "corrected": corrected}.items():
        if path:
            values = without_genes(read_gene_counts(path).filter(design.index), exclude)
            places[stage] = design.join(principal_components(values), how="inner")
    write_result(pd.concat(places, names=["counts", "sample"]).reset_index(), outdir / "pca.tsv")
