"""The tools that people use now, and measures of agreement with them. Benchmarks use these too."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.launch.environment import python_environment
from stressrank.simulate.counts import simulate_counts
from support.machine import need_program, sh


def rscript(name, *arguments):
    need_program("Rscript")
    return sh("Rscript", Path(__file__).parent / "r" / f"{name}.R", *arguments)


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0, low_memory=False)


def write_experiment(folder, counts, samples):
    folder.mkdir(parents=True, exist_ok=True)
    counts.rename_axis("gene_id").to_csv(folder / "counts.tsv", sep="\t")
    samples.rename_axis("sample").to_csv(folder / "samples.csv")
    return folder / "counts.tsv", folder / "samples.csv"


def simulated_counts(samples, genes, seed, responding=0.1, **options):
    rng = np.random.default_rng(seed)
    response = (rng.random(genes) < responding) * rng.normal(0, 1.5, genes)
    counts = simulate_counts(samples, response, rng, **options)
    return pd.DataFrame(counts, [f"g{number}" for number in range(genes)], samples.index)


def de_agreement(ours, theirs):
    """The share of expressed genes whose fold changes are within 0.01, and the overlap of significant sets."""
    close = (ours["log2FoldChange"] - theirs["log2FoldChange"]).abs()[theirs["baseMean"] > 0] < 0.01
    a = ours["padj"] < 0.05
    b = theirs["padj"] < 0.05
    return close.mean(), (a & b).sum() / (a | b).sum()


def paper_chain(folder, mates, index, reference, strand=0, threads=2):
    """The rice paper's tools, one after another as one would type them. Gives each gene's count."""
    folder.mkdir(parents=True, exist_ok=True)
    trimmed = [folder / name for name in ("1.fq.gz", "1.unpaired.fq.gz", "2.fq.gz", "2.unpaired.fq.gz")]
    steps = (
        "ILLUMINACLIP:/usr/share/trimmomatic/TruSeq3-PE.fa:2:30:10 LEADING:3 TRAILING:3 SLIDINGWINDOW:4:15 MINLEN:36"
    )
    sh("fastqc", "-q", "-t", threads, "-o", folder, *mates)
    sh("TrimmomaticPE", "-threads", threads, "-phred33", *mates, *trimmed, *steps.split())
    align = (
        f"hisat2 -p {threads} -x {index} -1 {trimmed[0]} -2 {trimmed[2]} --no-temp-splicesite "
        f"--known-splicesite-infile {reference['splice_sites']} --max-intronlen {reference['max_intron']}"
    )
    sh("bash", "-o", "pipefail", "-c", f"{align} | samtools view -b -o {folder}/aligned.bam -")
    sh("samtools", "sort", "-@", threads, "-o", folder / "sorted.bam", folder / "aligned.bam")
    options = ["-p", "--countReadPairs", "-s", strand, "-T", threads, "-a", reference["gtf"]]
    sh("featureCounts", *options, "-o", folder / "counts.txt", folder / "sorted.bam")
    return pd.read_csv(folder / "counts.txt", sep="\t", comment="#", index_col=0).iloc[:, -1]


def reference_by_hand(folder, fasta, gff, max_intron):
    """An index, and a GTF made without our reader from a GFF whose transcripts are named <gene>.<number>."""
    folder.mkdir(parents=True, exist_ok=True)
    exons = defaultdict(list)
    with (folder / "genes.gtf").open("w") as gtf:
        for row in (line.rstrip("\n").split("\t") for line in gff.read_text().splitlines()):
            if len(row) == 9 and row[2].endswith("exon"):
                transcript = row[8].split("Parent=")[1].split(";")[0]
                ids = f'gene_id "{transcript.split(".")[0]}"; transcript_id "{transcript}";'
                exons[transcript, row[0], row[6]].append((int(row[3]), int(row[4])))
                gtf.write("\t".join([*row[:2], "exon", *row[3:8], ids]) + "\n")
    sites = {
        f"{sequence}\t{left[1] - 1}\t{right[0] - 1}\t{strand}\n"
        for (_, sequence, strand), spans in exons.items()
        for left, right in pairwise(sorted(spans))
        if right[0] - left[1] > 6
    }
    (folder / "sites.txt").write_text("".join(sorted(sites)))
    (folder / "index").mkdir(exist_ok=True)
    sh("hisat2-build", "-q", "-p", 2, fasta, folder / "index" / "genome")
    return {"gtf": folder / "genes.gtf", "splice_sites": folder / "sites.txt", "max_intron": max_intron}


def ifeature_omega(fasta, descriptor, output):
    """Its values, and the seconds that it spent on them."""
    python = python_environment("ifeature") / "python"
    seconds = float(sh(python, Path(__file__).parent / "ifeature.py", fasta, descriptor, output).split()[-1])
    return np.load(output), seconds


def ifeature_name(kind, counts):
    numbered = {"AAC": "AAC", "DDE": "DDE", "CTD": "CTDC,CTDT,CTDD"}
    return numbered.get(kind, f"{kind} type {2 if counts else 1}")
