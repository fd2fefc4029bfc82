"""From FASTQ to counts: kallisto and HISAT2 through `./run`, and kallisto by hand, on the same two cores.

Usage: benchmarks/run reads [hexaploid_study|rice_size|wheat_index ...] [--work FOLDER]
The last needs 17 GB of disk.
"""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from timing import measured, run_steps, stressrank, whole_run

from stressrank.launch.environment import kallisto_folders
from stressrank.simulate.counts import balanced_samples
from stressrank.simulate.genome import BASES, simulate_genome
from stressrank.simulate.reads import write_reads
from support.hexaploid import errors, hexaploid, isoforms_of, write_gff, write_hexaploid
from support.machine import sh
from support.peers import read, simulated_counts

GENES = 16_000
TRIADS = 2000
WHEAT_TRIADS = 36_000
WHEAT_CHROMOSOMES = 21
WHEAT_BASES = 14_500_000_000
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


def hexaploid_study(folder):
    folder = folder / "hexaploid"
    if not (folder / "truth.tsv").exists():
        write_hexaploid(folder, TRIADS, 2e6, spacing=600)
    print(f"2 million pairs in {megabytes(folder, '*.fastq.gz'):.0f} MB")
    work = through_run(folder, "kallisto")
    bare_kallisto(folder, next(work.glob("*/*/kallisto.idx")))
    through_run(folder, "hisat2")


def rice_size(folder):
    """38,000 genes in 375 million bases. One sample's reads are repeated until they are 30 million pairs."""
    (folder := folder / "rice").mkdir(exist_ok=True)
    simulate(folder, 2e6, genes=38_000, spacing=8400)
    first = pd.read_csv(folder / "samples.csv").iloc[0]
    pairs = read(folder / "truth.tsv")[first["sample"]].sum()
    copies = int(np.ceil(30e6 / pairs))
    for path in (folder / first["fastq_1"], folder / first["fastq_2"]):
        path.write_bytes(copies * path.read_bytes())
    seconds, steps = whole_run(folder, "--input", "samples.csv", "--fasta", "genome.fa", "--gff", "genes.gff3")
    print(f"{copies * pairs:,} pairs and three small samples: {seconds:.0f} s\n{steps.round(1)}")


def wheat_index(folder):
    """108,000 genes in threes, half of them with two isoforms. Random chromosomes make up wheat's size."""
    (folder := folder / "wheat").mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    genome = hexaploid(WHEAT_TRIADS, rng, 1700)
    genome.write_fasta(folder / "genome.fa")
    write_gff({gene.name: isoforms_of(gene, genome, rng) for gene in genome.genes}, folder / "genes.gff3")
    lacking = WHEAT_BASES - sum(map(len, genome.chromosomes.values()))
    del genome
    letters = bytes(np.tile(BASES, 64))
    with (folder / "genome.fa").open("ab") as fasta:
        for number in range(WHEAT_CHROMOSOMES):
            fasta.write(b">filler%d\n" % number)
            for _ in range(lacking // WHEAT_CHROMOSOMES // 1_000_000):
                fasta.write(rng.bytes(1_000_000).translate(letters) + b"\n")

    given = ["--gff", folder / "genes.gff3", "--fasta", folder / "genome.fa"]
    print("transcripts and decoys: {:.0f} s, {:.1f} GB".format(*stressrank("transcripts", *given, "--outdir", folder)))
    options = ["--index", folder / "kallisto.idx", "--d-list", folder / "decoys.fa", "--threads", os.cpu_count()]
    index = measured(kallisto_folders()[0] / "kallisto", "index", *options, folder / "transcripts.fa")
    print("index: {:.0f} s, {:.1f} GB".format(*index), f"with {megabytes(folder, 'decoys.fa'):.0f} MB of decoys")


if __name__ == "__main__":
    run_steps(hexaploid_study, rice_size, wheat_index)
