from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.evidence.expression.pca import principal_components
from stressrank.io.gene_counts import read_gene_counts, without_genes
from stressrank.io.samples import DESIGN_COLUMNS, read_sheet
from stressrank.io.tables import write_table


@click.command()
@options.sheet
@options.counts
@click.option("--corrected", type=options.FILE, help="The counts after batch correction.")
@options.exclude
@options.control
@options.outdir
def command(
    sheet: Path, counts: Path, corrected: Path | None, exclude: Path | None, control: str, outdir: Path
) -> None:
    """Place the samples by principal components, before and after batch correction."""
    samples = read_sheet(sheet, control).samples[DESIGN_COLUMNS]
    places = {
        stage: samples.join(
            principal_components(without_genes(read_gene_counts(path).filter(samples.index), exclude)), how="inner"
        )
        for stage, path in {"raw": counts, "corrected": corrected}.items()
        if path
    }
    write_table(pd.concat(places, names=["counts", "sample"]).reset_index(), outdir / "pca.tsv")
