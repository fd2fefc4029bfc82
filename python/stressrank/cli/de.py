from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import read_gene_counts
from stressrank.io.samples import Sheet
from stressrank.io.tables import write_result
from stressrank.sources.expression.design import plan_designs
from stressrank.sources.expression.differential import differential_expression


@click.command()
@options.samples
@options.counts
@click.option("--model_study", type=bool, default=True, help="Put study in the design; false for corrected counts.")
@options.cpus
@options.outdir
def command(samples: Path, counts: Path, model_study: bool, cpus: int, outdir: Path) -> None:
    """Test for differential expression, per group and treatment."""
    sheet = Sheet.load(samples)
    designs, notes = plan_designs(sheet, model_study=model_study)
    values = read_gene_counts(counts, sheet.samples.index.tolist())
    for design in designs:
        for name, results in differential_expression(values, design, cpus).items():
            write_result(results.reset_index(), outdir / f"{name}.tsv")
    Findings(notes).save(outdir)
