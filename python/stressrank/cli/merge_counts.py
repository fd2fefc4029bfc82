from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import Problems
from stressrank.evidence.expression.mix_ups import check_conditions
from stressrank.io.counts import merge_counts, read_counts
from stressrank.io.files import write_json
from stressrank.io.findings import Findings
from stressrank.io.ids import read_id_map
from stressrank.io.samples import read_sheet
from stressrank.io.tables import write_table


@click.command()
@options.sheet
@options.control
@options.covariates
@options.trust_samples
@click.option("--counts", type=options.FILE, multiple=True, required=True)
@options.id_map
@options.outdir
def command(
    sheet: Path,
    control: str,
    covariates: list[str],
    trust_samples: list[str],
    counts: list[Path],
    id_map: Path | None,
    outdir: Path,
) -> None:
    """Join count tables into counts.tsv, and name the samples that seem mixed up in problems.json."""
    design = read_sheet(sheet, control, covariates)
    samples = design.samples.index.tolist()
    merged = merge_counts([(path.name, read_counts(path, samples)) for path in counts], read_id_map(id_map))
    write_table(merged.values[samples].astype("Int64").reset_index(), outdir / "counts.tsv")
    problems = Problems()
    with problems.collect():
        check_conditions(merged.values, design, trust_samples)
    write_json(problems.messages, outdir / "problems.json")
    Findings(merged.notes).save(outdir)
