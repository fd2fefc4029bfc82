from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.expression.design import plan_designs
from stressrank.evidence.expression.differential import differential_expression
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import read_gene_counts
from stressrank.io.samples import read_sheet
from stressrank.io.tables import write_table


@click.command()
@options.sheet
@options.counts
@options.control
@options.covariates
@click.option("--model_study", type=bool, default=True, help="Put study in the design; false for corrected counts.")
@options.cpus
@options.outdir
def command(
    sheet: Path, counts: Path, control: str, covariates: list[str], model_study: bool, cpus: int, outdir: Path
) -> None:
    """Test for differential expression, per group and treatment."""
    samples = read_sheet(sheet, control, covariates)
    designs, notes = plan_designs(samples, model_study=model_study)
    values = read_gene_counts(counts, samples.samples.index.tolist())
    for design in designs:
        for name, results in differential_expression(values, design, cpus).items():
            write_table(results.reset_index(), outdir / f"{name}.tsv")
    Findings(notes).save(outdir)
