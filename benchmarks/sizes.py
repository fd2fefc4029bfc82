"""Every step after the reads, through `./run`, at a usual size and with each dimension ten times as large.

Usage: benchmarks/run sizes [usual|genes|samples|labelled|edges ...]
The studies are simulated, with proteins of about 100 residues, and one repeat of the folds.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import timed

from stressrank.simulate.study import write_study
from support.pipeline import run

USUAL = {"genes": 20_000, "samples": 16, "labelled": 1000, "edges": 2_000_000}


def write_inputs(folder, genes, samples, labelled, edges):
    write_study(folder, 1, genes=genes, replicates=samples // 8, reads=False)
    rng, labels = np.random.default_rng(0), pd.read_csv(folder / "labels.tsv", sep="\t")
    names = pd.read_csv(folder / "families.tsv", sep="\t")["gene_id"]
    others = pd.DataFrame({"gene_id": names[~names.isin(labels["gene_id"])], "stress": "other"})
    pd.concat([labels.sample(frac=1, random_state=0), others]).head(labelled).to_csv(
        folder / "labels.tsv", sep="\t", index=False
    )
    proteins = pd.Series([f"99999.P{number}" for number in range(genes)])
    ends = {name: proteins.take(rng.integers(genes, size=edges)).array for name in ("protein1", "protein2")}
    scores = (150 + rng.exponential(130, edges)).astype(int).clip(max=999)
    pd.DataFrame(ends | {"combined_score": scores}).to_csv(folder / "string_links.txt", sep=" ", index=False)
    (folder / "once.yaml").write_text("learning: {repeats: 1}")


def measure(folder, sizes):
    write_inputs(folder, **sizes)
    inputs = "--labels labels.tsv --input samples_for_counts.csv --counts counts.tsv --features features.tsv"
    inputs += " --terms terms.tsv"
    inputs += " --ppi string_links.txt --ppi_aliases string_aliases.txt --proteins proteins.faa --regions qtl_genes.tsv"
    inputs += " --go_annotations go_annotations.tsv --go_obo go.obo --protocol once.yaml -c raw.config"
    (folder / "raw.config").write_text("trace.raw = true")
    seconds, done = timed(run, folder, *inputs.split())
    steps = done.trace.groupby("step", sort=False).agg({"realtime": "sum", "peak_rss": "max"})
    cells = steps.apply(lambda row: f"{row['realtime'] / 1000:.0f} s, {row['peak_rss'] / 1e9:.1f} GB", axis=1)
    return pd.concat(
        [
            cells,
            pd.Series(
                {
                    "Whole run": f"{seconds:.0f} s",
                    "Report": f"{(done.results / 'report.html').stat().st_size / 1e6:.1f} MB",
                }
            ),
        ]
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["usual", *USUAL]:
        with tempfile.TemporaryDirectory() as scratch:
            sizes = {key: size * (10 if key == name else 1) for key, size in USUAL.items()}
            print(sizes, measure(Path(scratch), sizes).to_string(), sep="\n")
