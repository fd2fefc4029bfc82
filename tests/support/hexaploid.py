"""A study that is hard to count: homoeologues, isoforms, unannotated genes, unspliced RNA and adapters."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stressrank.simulate.counts import balanced_samples
from stressrank.simulate.genome import Gene, Genome, simulate_genome
from stressrank.simulate.reads import write_reads
from support.peers import simulated_counts

# One draw in four changes nothing, so two subgenomes end up 97.5 % alike.
REDRAWN = 0.0125 * 4 / 3
UNANNOTATED = 0.05
WITH_ISOFORM = 0.5
UNSPLICED = 0.08


def write_hexaploid(folder, triads, pairs, seed=11, replicates=2, spacing=1700):
    """truth.tsv has the fragments that came from each annotated gene's spliced RNA."""
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    genome = hexaploid(triads, rng, spacing)
    isoforms = {gene.name: isoforms_of(gene, genome, rng) for gene in genome.genes}
    annotated = [gene.name for gene in genome.genes if rng.random() > UNANNOTATED]
    genome.write_fasta(folder / "genome.fa")
    write_gff({name: isoforms[name] for name in annotated}, folder / "genes.gff3")

    samples = balanced_samples(1, replicates, ("all",))
    truth = simulated_counts(samples, len(isoforms), seed, spread=1.5, mean_count=100).set_axis(list(isoforms))
    truth = np.ceil(truth * pairs / (1 + UNSPLICED) / truth.sum(axis=None)).astype(int).rename_axis("gene_id")
    shares = [rng.dirichlet(np.ones(len(own))) for own in isoforms.values()]
    unspliced = [with_exons(gene, [(gene.exons[0][0], gene.exons[-1][1])], genome) for gene in genome.genes]
    spliced = np.array([len(gene.exons) > 1 for gene in genome.genes])
    origins = replace(genome, genes=[*(one for own in isoforms.values() for one in own), *unspliced])
    for name, counts in truth.items():
        of_isoforms = [rng.multinomial(count, own) for count, own in zip(counts, shares, strict=True)]
        fragments = np.concatenate([*of_isoforms, rng.poisson(UNSPLICED * counts * spliced)])
        write_reads(origins, fragments, [folder / f"{name}_{mate}.fastq.gz" for mate in (1, 2)], "reverse", rng)
    for mate in (1, 2):
        samples[f"fastq_{mate}"] = samples.index + f"_{mate}.fastq.gz"
    samples.to_csv(folder / "samples.csv")
    truth.loc[annotated].to_csv(folder / "truth.tsv", sep="\t")


def hexaploid(triads, rng, spacing):
    ancestor = simulate_genome([f"g{number}" for number in range(triads)], rng, spacing)
    genome = Genome({}, [])
    for letter in "ABD":
        for name, bases in ancestor.chromosomes.items():
            copy = bases.copy()
            changed = rng.integers(len(copy), size=int(REDRAWN * len(copy)))
            copy[changed] = rng.integers(4, size=len(changed))
            genome.chromosomes[name + letter] = copy
        for gene in ancestor.genes:
            moved = replace(gene, name=gene.name + letter, chromosome=gene.chromosome + letter)
            genome.genes.append(with_exons(moved, gene.exons, genome))
    return genome


def with_exons(gene, exons, genome):
    bases = np.concatenate([genome.chromosomes[gene.chromosome][start - 1 : end] for start, end in exons])
    return Gene(gene.name, gene.chromosome, gene.strand, exons, bases if gene.strand == "+" else 3 - bases[::-1])


def isoforms_of(gene, genome, rng):
    if len(gene.exons) < 3 or rng.random() > WITH_ISOFORM:
        return [gene]
    return [gene, with_exons(gene, [gene.exons[0], *gene.exons[2:]], genome)]


def write_gff(isoforms, path):
    rows = []
    for name, own in isoforms.items():
        span = (own[0].exons[0][0], own[0].exons[-1][1])
        features = [("gene", span, f"ID={name}")]
        for number, isoform in enumerate(own, 1):
            features.append(("mRNA", span, f"ID={name}.{number};Parent={name}"))
            features += [("exon", exon, f"Parent={name}.{number}") for exon in isoform.exons]
        rows += [
            (own[0].chromosome, "simulated", kind, *ends, ".", own[0].strand, ".", ids) for kind, ends, ids in features
        ]
    pd.DataFrame(rows).to_csv(path, sep="\t", header=False, index=False)


def errors(counts, truth):
    """The share of fragments that are wrong or lost, and the correlation of the logs."""
    counts = counts.loc[truth.index, truth.columns]
    wrong = (counts - truth).abs().sum(axis=None) / truth.sum(axis=None)
    return wrong, np.corrcoef(np.log1p(counts).to_numpy().ravel(), np.log1p(truth).to_numpy().ravel())[0, 1]
