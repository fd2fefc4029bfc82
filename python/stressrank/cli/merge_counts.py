from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import Problems
from stressrank.evidence.expression.mix_ups import check_conditions
from stressrank.io.files import write_json
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import merge_counts, read_gene_counts
from stressrank.io.samples import read_sheet
from stressrank.io.tables import write_table


@click.command()
@options.sheet
@options.control
@options.covariates
@options.trust_samples
@click.option("--counts", type=options.FILE, multiple=True, required=True, help="From the check, or the reads.")
@options.outdir
def command(
    sheet: Path,
    control: str,
    covariates: list[str],
    trust_samples: list[str],
    counts: list[Path],
    outdir: Path,
) -> None:
    """Join count tables into counts.tsv, and name the samples that seem mixed up in problems.json."""
    design = read_sheet(sheet, control, covariates)
    samples = design.samples.index.tolist()
    merged, notes = merge_counts([(path.name, read_gene_counts(path)) for path in counts])
    write_table(merged[samples].astype("Int64").reset_index(), outdir / "counts.tsv")
    problems = Problems()
    with problems.collect():
        check_conditions(merged, design, trust_samples)
    write_json(problems.messages, outdir / "problems.json")
    Findings(notes).save(outdir)
