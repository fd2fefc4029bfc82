from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import InputError
from stressrank.io.files import write_lines
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import as_count_table, read_gene_counts
from stressrank.io.samples import Sheet
from stressrank.io.tables import write_result


@click.command()
@options.samples
@options.counts
@options.cpus
@options.outdir
def command(samples: Path, counts: Path, cpus: int, outdir: Path) -> None:
    """Remove differences between studies with ComBat-seq."""
    if not find_spec("inmoose"):
        raise InputError("Batch correction needs inmoose: install stressrank with its `batch` extra.")
    from stressrank.sources.expression.batches import correct_batches

    sheet = Sheet.load(samples)
    corrected = correct_batches(read_gene_counts(counts, sheet.samples.index.tolist()), sheet, cpus)
    write_result(as_count_table(corrected.counts), outdir / "corrected_counts.tsv")
    write_result(corrected.uncorrected.reset_index(), outdir / "uncorrected_genes.tsv")
    write_lines([f"inmoose: '{version('inmoose')}'"], outdir / "versions.yml")
    Findings(corrected.notes).save(outdir)
