"""Every step after the reads, through `./run`, at a usual size and with each dimension ten times as large.

Usage: benchmarks/run sizes [usual|genes|samples|labelled|edges ...] [--work FOLDER]
The studies are simulated, with proteins of about 100 residues, and one repeat of the folds.
"""

import numpy as np
import pandas as pd
from timing import run_steps, whole_run

from stressrank.simulate.study import write_study

USUAL = {"genes": 20_000, "samples": 16, "labelled": 1000, "edges": 2_000_000}


def write_inputs(folder, genes, samples, labelled, edges):
    write_study(folder, 1, genes=genes, replicates=samples // 8, reads=False)
    rng = np.random.default_rng(0)
    labels = pd.read_csv(folder / "labels.tsv", sep="\t")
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
    inputs += " --go_annotations go_annotations.tsv --go_obo go.obo --protocol once.yaml"
    seconds, steps = whole_run(folder, *inputs.split())
    report = (folder / "results/report.html").stat().st_size / 1e6
    print(sizes, steps.round(1).to_string(), f"Whole run {seconds:.0f} s, report {report:.1f} MB", sep="\n")


def tenfold(usual, name):
    return {key: size * (10 if key == name else 1) for key, size in usual.items()}


def saved_model(folder, name):
    """From the run at that size, which is made if it is not there."""
    if not (model := folder / name / "results/model").exists():
        measure(folder / name, tenfold(USUAL, name))
    return model


def at_size(name):
    def step(folder):
        measure(folder / name, tenfold(USUAL, name))

    step.__name__ = name
    return step


if __name__ == "__main__":
    run_steps(*map(at_size, ["usual", *USUAL]))
