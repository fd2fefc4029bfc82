from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import InputError
from stressrank.io.files import write_lines
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import read_gene_counts
from stressrank.io.samples import read_sheet
from stressrank.io.tables import write_table


@click.command()
@options.sheet
@options.counts
@options.control
@options.covariates
@options.cpus
@options.outdir
def command(sheet: Path, counts: Path, control: str, covariates: list[str], cpus: int, outdir: Path) -> None:
    """Remove differences between studies with ComBat-seq."""
    if not find_spec("inmoose"):
        raise InputError("Batch correction needs inmoose: install stressrank with its `batch` extra.")
    from stressrank.evidence.expression.batches import correct_batches

    samples = read_sheet(sheet, control, covariates)
    corrected = correct_batches(read_gene_counts(counts, samples.samples.index.tolist()), samples, cpus)
    write_table(corrected.counts.astype("Int64").reset_index(), outdir / "corrected_counts.tsv")
    write_table(corrected.uncorrected.reset_index(), outdir / "uncorrected_genes.tsv")
    write_lines([f"inmoose: '{version('inmoose')}'"], outdir / "versions.yml")
    Findings(corrected.notes).save(outdir)
