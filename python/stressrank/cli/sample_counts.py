from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.files import read_json, read_lines, write_json
from stressrank.io.findings import Findings
from stressrank.io.gene_counts import as_count_table
from stressrank.io.tables import write_result
from stressrank.reads.gene_sums import length_scaled_counts
from stressrank.reads.sample_counts import Limits, judge_sample


@click.command()
@click.option("--samples", type=options.FILE, required=True, help="read_samples.json from `stressrank check`.")
@click.option("--folder", type=options.FOLDER, required=True, help="Each sample's counts and logs.")
@click.option("--genes_of_transcripts", type=options.FILE, help="From `stressrank transcripts`.")
@click.option("--min_mapped", type=int, required=True)
@click.option("--min_counted", type=int, required=True)
@options.outdir
def command(
    samples: Path, folder: Path, genes_of_transcripts: Path | None, min_mapped: int, min_counted: int, outdir: Path
) -> None:
    """Write the counts from reads, each sample's quality, and the failed samples in problems.json."""
    listed = read_json(samples)
    limits = Limits(min_mapped, min_counted)
    judged = [judge_sample(s["name"], s["strandedness"], folder / s["id"], limits) for s in listed]
    counts = pd.concat([sample.counts for sample in judged], axis=1)
    if genes_of_transcripts and not any(sample.fault for sample in judged):
        lengths = pd.DataFrame({sample.counts.name: sample.lengths for sample in judged})
        counts = length_scaled_counts(counts, lengths, pd.Series(read_lines(genes_of_transcripts)))
    outdir.mkdir(parents=True, exist_ok=True)
    as_count_table(counts).to_parquet(outdir / "counts_from_reads.parquet")
    rows = {
        about["id"]: {"sample": about["name"], **sample.quality, "verdict": "FAIL" if sample.fault else "pass"}
        for about, sample in zip(listed, judged, strict=True)
    }
    write_result(pd.DataFrame(rows.values()), outdir / "read_quality.tsv")
    shown = {name: {key: value for key, value in row.items() if key != "sample"} for name, row in rows.items()}
    section = {"id": "stressrank", "section_name": "Sample checks", "plot_type": "table", "data": shown}
    write_json(section, outdir / "stressrank_mqc.json")
    Findings([note for sample in judged for note in sample.notes]).save(outdir)
    write_json([sample.fault for sample in judged if sample.fault], outdir / "problems.json")
