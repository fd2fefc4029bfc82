from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import InputError, examples
from stressrank.evidence.coexpression.analysis import analyse
from stressrank.io.files import safe_name
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import read_gene_counts, without_genes
from stressrank.io.samples import NO_GROUP, read_sheet
from stressrank.io.tables import write_table


@click.command()
@options.sheet
@options.counts
@click.option("--group", default=NO_GROUP)
@options.exclude
@options.control
@options.cpus
@options.outdir
def command(sheet: Path, counts: Path, group: str, exclude: Path | None, control: str, cpus: int, outdir: Path) -> None:
    """Find one group's modules of co-expressed genes, by WGCNA."""
    design = read_sheet(sheet, control)
    samples = design.samples[design.samples["group"] == group]
    if samples.empty:
        raise InputError(f"Name one of the sheet's groups with --group: {examples(design.samples['group'].unique())}.")
    # A study of one sample has no corrected counts.
    values = without_genes(read_gene_counts(counts).filter(samples.index), exclude)
    network = analyse(values, samples["condition"][values.columns], design.control, cpus, click.echo)
    for name, table in network.tables.items():
        write_table(table, outdir / f"{name}_{safe_name(group)}.tsv")
    Findings([f"Co-expression in the group '{group}': {note}" for note in network.notes]).save(outdir)
