from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import Problems
from stressrank.io.files import write_json
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import as_count_table, merge_counts, read_gene_counts
from stressrank.io.samples import Sheet
from stressrank.io.tables import write_result
from stressrank.sources.expression.mix_ups import check_conditions


@click.command()
@options.samples
@click.option("--trust_samples", callback=options.comma_list, help="Samples whose condition is surely right.")
@click.option("--counts", type=options.FILE, multiple=True, required=True, help="From the check, or the reads.")
@options.outdir
def command(samples: Path, trust_samples: list[str], counts: list[Path], outdir: Path) -> None:
    """Join count tables into one, and name the samples that seem mixed up in problems.json."""
    sheet = Sheet.load(samples)
    merged, notes = merge_counts([(path.name, read_gene_counts(path)) for path in counts])
    write_result(as_count_table(merged[sheet.samples.index]), outdir / "counts.tsv")
    problems = Problems()
    with problems.collect():
        check_conditions(merged, sheet, trust_samples)
    write_json(problems.messages, outdir / "problems.json")
    Findings(notes).save(outdir)
