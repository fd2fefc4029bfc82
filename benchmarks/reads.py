"""From FASTQ to counts: `./run` beside the rice paper's tools run by hand, on the same two cores.

Usage: benchmarks/run reads [FOLDER [MILLION PAIRS]]. A folder keeps the simulated study between runs.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import timed

from stressrank.simulate.counts import balanced_samples
from stressrank.simulate.genome import simulate_genome
from stressrank.simulate.reads import write_reads
from support.machine import ROOT, sh
from support.peers import paper_chain, read, reference_by_hand, simulated_counts

GENES = 16_000
READ_STEPS = ["INSPECT_READS", "FASTP", "HISAT2_ALIGN", "FEATURECOUNTS"]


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


def accuracy(counts, truth):
    counts = counts.loc[truth.index, truth.columns]
    correlation = np.corrcoef(np.log1p(counts).to_numpy().ravel(), np.log1p(truth).to_numpy().ravel())[0, 1]
    wrong = (counts - truth).abs().sum(axis=None) / truth.sum(axis=None)
    return f"log correlation {correlation:.5f}, {wrong:.2%} wrong or lost"


def main(folder, pairs):
    if not (folder / "truth.tsv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        simulate(folder, pairs)
        reference_by_hand(folder, folder / "genome.fa", folder / "genes.gff3", None)
    truth = read(folder / "truth.tsv")
    sheet = pd.read_csv(folder / "samples.csv", index_col=0)
    millions = truth.sum(axis=None) / 1e6
    print(f"{millions:.2f} million pairs, {megabytes(folder, 'genome.fa') * 80 / 81:.0f} Mb genome")
    for used in ("ours", "paper"):
        shutil.rmtree(folder / used, ignore_errors=True)
        (folder / used).mkdir()
    print(f"input: {megabytes(folder, '*.fastq.gz'):.0f} MB")

    inputs = ["--input", folder / "samples.csv", "--gff", folder / "genes.gff3", "--hisat2_index", folder / "index"]
    whole, _ = timed(sh, ROOT / "run", *inputs, cwd=folder / "ours")
    trace = pd.read_csv(next((folder / "ours").glob("results/pipeline_info/trace*")), sep="\t")
    trace["step"] = trace["process"].str.split(":").str[-1]
    steps = trace[trace["step"].isin(READ_STEPS)]
    ended = max((Path(work) / ".exitcode").stat().st_mtime for work in steps["workdir"])
    ours = ended - min((Path(work) / ".command.run").stat().st_mtime for work in steps["workdir"])
    disk = sum(megabytes(Path(work)) for work in steps["workdir"])
    print(steps[["step", "realtime", "%cpu", "peak_rss"]].sort_values("step").to_string(index=False))
    print(f"default path: {ours:.0f} s from first to last task on reads, {disk:.0f} MB")
    print(f"  whole run, with checks, MultiQC, differential expression and report: {whole:.0f} s")
    print(f"  {accuracy(read(folder / 'ours/results/counts/counts.tsv'), truth)}")

    limit = next((folder / "ours").glob("work/*/*/max_intron.txt")).read_text().strip()
    reference = {"gtf": folder / "genes.gtf", "splice_sites": folder / "sites.txt", "max_intron": limit}

    def chain():
        mates = {name: [folder / row.fastq_1, folder / row.fastq_2] for name, row in sheet.iterrows()}
        index = folder / "index" / "genome"
        return pd.DataFrame({n: paper_chain(folder / "paper" / n, m, index, reference, 2) for n, m in mates.items()})

    theirs, counts = timed(chain)
    their_disk = megabytes(folder / "paper")
    unsorted = megabytes(folder / "paper", "aligned.bam")
    print(f"paper's chain: {theirs:.0f} s, {their_disk:.0f} MB, of which {unsorted:.0f} MB is unsorted BAM")
    print(f"  {accuracy(counts, truth)}")
    print(
        f"{theirs / ours:.2f}x as fast ({theirs / whole:.2f}x for the whole run), {disk / their_disk:.2f} of the disk"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).absolute(), 1e6 * float(sys.argv[2] if sys.argv[2:] else 5))
