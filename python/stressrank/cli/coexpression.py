from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import InputError, examples
from stressrank.io.files import safe_name
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import read_gene_counts, without_genes
from stressrank.io.samples import NO_GROUP, Sheet
from stressrank.io.tables import write_result
from stressrank.sources.coexpression.analysis import analyse


@click.command()
@options.samples
@options.counts
@click.option("--group", default=NO_GROUP)
@options.exclude
@options.cpus
@options.outdir
def command(samples: Path, counts: Path, group: str, exclude: Path | None, cpus: int, outdir: Path) -> None:
    """Find one group's modules of co-expressed genes, by WGCNA."""
    sheet = Sheet.load(samples)
    in_group = sheet.samples[sheet.samples["group"] == group]
    if in_group.empty:
        raise InputError(f"Name one of the sheet's groups with --group: {examples(sheet.samples['group'].unique())}.")
    # A study of one sample has no corrected counts.
    values = without_genes(read_gene_counts(counts).filter(in_group.index), exclude)
    network = analyse(values, in_group["condition"][values.columns], sheet.control, cpus, click.echo)
    for name, table in network.tables.items():
        write_result(table, outdir / f"{name}_{safe_name(group)}.tsv")
    Findings([f"Co-expression in the group '{group}': {note}" for note in network.notes]).save(outdir)
