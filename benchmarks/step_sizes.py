"""The steps that `sizes` does not reach, each at one size and with a dimension ten times as large.

Usage: benchmarks/run step_sizes [reads|coexpression|embeddings|studies ...] [--work FOLDER]
"""

import shutil

import numpy as np
import pandas as pd
from proteins import proteome
from reads import simulate
from sizes import USUAL, saved_model, tenfold
from timing import run_steps, stressrank, whole_run

from stressrank.io.files import write_lines
from stressrank.papers.classifiers.registry import CLASSIFIERS
from stressrank.papers.plan import SELECTION
from stressrank.simulate.counts import balanced_samples
from support.peers import simulated_counts
from support.simulated import typed_inputs

READS = {"genes": 3000, "samples": 4, "pairs": 100_000}
# The width of ESM-2 35M's two layers.
EMBEDDING_WIDTH = 960
STUDY = f"""
learning: {{features: [genomic, interactions, expression], folds: 2, repeats: 1}}
study:
  seeds: 1
  control_seeds: 1
  comparison: {{models: [{", ".join(CLASSIFIERS)}], balancing: none}}
  importance: forest
  selection: {{models: svm, feature_sets: [DDE]}}
"""


def cell(seconds, gigabytes):
    return f"{seconds:.0f}, {gigabytes:.1f}"


def reads(folder):
    """Through `./run`, with the index built. `pairs` is per sample."""
    for name in ["usual", *READS]:
        size = tenfold(READS, name)
        own = folder / f"reads_{name}"
        shutil.rmtree(own, ignore_errors=True)
        own.mkdir()
        simulate(own, size["samples"] * size["pairs"], size["genes"], size["samples"] // 2, spacing=300)
        seconds, steps = whole_run(
            own, "--input", "samples.csv", "--gff", "genes.gff3", "--fasta", "genome.fa", "--quantifier", "hisat2"
        )
        print(size, steps.round(1).to_string(), f"Whole run {seconds:.0f} s", sep="\n")


def coexpression(folder):
    samples = balanced_samples(1, 10, ("all",))
    samples.to_csv(sheet := folder / "network_samples.csv")
    for genes in (USUAL["genes"], 10 * USUAL["genes"]):
        counts = simulated_counts(samples, genes, 3, modules=20).rename_axis("gene_id")
        counts.to_csv(table := folder / "network_counts.csv")
        inputs = [*typed_inputs(sheet, table, folder), "--group", "all"]
        print(f"{genes:,} genes:", cell(*stressrank("coexpression", *inputs, "--outdir", folder / "network")))


def embeddings(folder):
    """ESM-2 on a few proteins. The later steps get random vectors for every gene, since they cost the same."""
    stressrank("fetch-esm", "--name", "facebook/esm2_t6_8M_UR50D", "--outdir", esm := folder / "esm")
    for size in (150, 1500):
        inputs = ["--proteins", proteome(folder, size), "--model", esm]
        print(f"embed, {size:,} proteins:", cell(*stressrank("embed", *inputs, "--outdir", folder)))
    for name in ("usual", "genes"):
        model = saved_model(folder, name)
        genes = tenfold(USUAL, name)["genes"]
        vectors = np.random.default_rng(0).random((genes, EMBEDDING_WIDTH), np.float32)
        np.savez(shard := folder / "embeddings.npz", genes=np.arange(genes), vectors=vectors)
        write_lines(map(str, range(genes)), listed := folder / "genes.txt")
        made = stressrank(
            "layer", "embeddings", "--genes", listed, "--embedded", shard, "--outdir", folder / "embeddings"
        )
        inputs = [*task(model, "genomic"), "--layer", folder / "embeddings", "--protocol", folder / name / "once.yaml"]
        pd.read_csv(model.parent / "features/folds.tsv", sep="\t").to_parquet(folds := folder / "folds.parquet")
        ranked = stressrank("rank", *inputs, "--folds", folds, "--outdir", folder / "ranked")
        print(f"{genes:,} genes: layer {cell(*made)}; ranking {cell(*ranked)}")


def task(model, *layers):
    chosen = [f"--layer={model / '_evidence' / layer}" for layer in layers]
    return ["--stress", "drought", "--labels", model / "labels.json", *chosen]


def studies(folder):
    """Each job fits two folds on real and on shuffled labels, against the genome. Samples and edges do not reach it."""
    (protocol := folder / "study.yaml").write_text(STUDY)
    cells = {}
    for name in ("usual", "genes", "labelled"):
        inputs = task(saved_model(folder, name), "genomic", "interactions", "expression", "proteins")
        inputs += ["--protocol", protocol, "--outdir", folder / "study"]
        jobs = [*CLASSIFIERS, f"{SELECTION}DDE"]
        cells[name] = {job: cell(*stressrank("study", *inputs, "--job", job)) for job in jobs}
    print(pd.DataFrame(cells).to_string())


if __name__ == "__main__":
    run_steps(reads, coexpression, embeddings, studies)
