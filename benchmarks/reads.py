"""From FASTQ to counts: kallisto and HISAT2 through `./run`, and kallisto by hand, on the same two cores.

Usage: benchmarks/run reads [FOLDER [MILLION PAIRS]]. A folder keeps the simulated study between runs.
"""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from timing import whole_run

from stressrank.launch.environment import kallisto_folders
from stressrank.simulate.counts import balanced_samples
from stressrank.simulate.genome import simulate_genome
from stressrank.simulate.reads import write_reads
from support.hexaploid import errors, write_hexaploid
from support.machine import sh
from support.peers import read, simulated_counts

GENES = 16_000
TRIADS = 2000
READ_STEPS = ["INSPECT_READS", "KALLISTO_QUANT", "FASTP", "HISAT2_ALIGN", "FEATURECOUNTS"]


def simulate(folder, pairs, genes=GENES, replicates=2, spacing=1700):
    rng = np.random.default_rng(11)
    samples = balanced_samples(1, replicates, ("all",))
    truth = simulated_counts(samples, genes, 11, spread=1.5, mean_count=pairs / len(samples) / genes)
    truth = np.ceil(truth * pairs / truth.sum(axis=None)).astype(int).rename_axis("gene_id")
    genome = simulate_genome(truth.index.tolist(), rng, spacing)
    genome.write_fasta(folder / "genome.fa")
    genome.write_gff(folder / "genes.gff3")
    for mate in (1, 2):
        samples[f"fastq_{mate}"] = samples.index + f"_{mate}.fastq.gz"
    for name, row in samples.iterrows():
        write_reads(genome, truth[name].to_numpy(), [folder / row.fastq_1, folder / row.fastq_2], "reverse", rng)
    samples.to_csv(folder / "samples.csv")
    truth.to_csv(folder / "truth.tsv", sep="\t")


def megabytes(folder, pattern="*"):
    return sum(path.stat().st_size for path in folder.rglob(pattern) if path.is_file() and not path.is_symlink()) / 1e6


def through_run(folder, quantifier):
    """Gives the run's work folder."""
    shutil.rmtree(own := folder / quantifier, ignore_errors=True)
    inputs = ["--input", folder / "samples.csv", "--fasta", folder / "genome.fa", "--gff", folder / "genes.gff3"]
    whole, steps = whole_run(own, *inputs, "--quantifier", quantifier)
    trace = pd.read_csv(next(own.glob("results/pipeline_info/trace*")), sep="\t")
    on_reads = trace[trace["process"].str.split(":").str[-1].isin(READ_STEPS)]
    core_seconds = (on_reads["realtime"] * on_reads["%cpu"]).sum() / 1e5
    disk = sum(megabytes(Path(work)) for work in on_reads["workdir"])
    wrong, correlation = errors(read(own / "results/counts/counts.tsv"), read(folder / "truth.tsv"))
    print(f"{quantifier}: {core_seconds:.0f} core seconds and {disk:.1f} MB for the steps on reads; run {whole:.0f} s")
    print(f"  {wrong:.2%} wrong or lost, log correlation {correlation:.4f}\n{steps.round(2).T.to_string()}")
    return own / "work"


def bare_kallisto(folder, index):
    def count(row):
        mates = [folder / row.fastq_1, folder / row.fastq_2]
        options = ["--index", index, "--output-dir", folder / "bare" / row.sample, "--plaintext", "--rf-stranded"]
        sh(kallisto_folders()[0] / "kallisto", "quant", *options, *mates)

    (folder / "bare").mkdir(exist_ok=True)
    before = os.times()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(count, pd.read_csv(folder / "samples.csv").itertuples()))
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"kallisto by hand: {spent:.0f} core seconds")


def main(folder, pairs):
    if not (folder / "truth.tsv").exists():
        write_hexaploid(folder, TRIADS, pairs, spacing=600)
    print(f"{pairs / 1e6:g} million pairs in {megabytes(folder, '*.fastq.gz'):.0f} MB")
    work = through_run(folder, "kallisto")
    bare_kallisto(folder, next(work.glob("*/*/kallisto.idx")))
    through_run(folder, "hisat2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).absolute(), 1e6 * float(sys.argv[2] if sys.argv[2:] else 2))
