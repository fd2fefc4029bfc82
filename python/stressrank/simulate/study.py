"""The demo: every kind of input, with the planted genes showing faintly in each."""

from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.io.files import write_lines
from stressrank.io.proteins import AMINO_ACIDS, write_fasta
from stressrank.io.tables import write_table
from stressrank.simulate.counts import balanced_samples, simulate_counts
from stressrank.simulate.genome import simulate_genome
from stressrank.simulate.reads import write_reads

_GENOMIC_FEATURES = 27
_TAXON = "99999"


def write_study(folder: Path, seed: int, *, genes: int = 600, replicates: int = 2, reads: bool = True) -> None:
    """Two studies of tolerant and sensitive plants. A third of the planted genes are left unlabelled."""
    rng = np.random.default_rng(seed)
    names = np.array([f"Sim{10 * number:06d}" for number in range(1, genes + 1)])
    family = rng.integers(genes // 5, size=genes)
    planted = rng.random(genes) < np.where(family % 8 == 0, 0.7, 0.07)
    known = planted & (rng.random(genes) < 2 / 3)
    other = ~planted & (rng.random(genes) < 0.15)

    def write(name: str, **columns: object) -> None:
        write_table(pd.DataFrame(columns), folder / name)

    write("labels.tsv", gene_id=names[known | other], stress=np.where(known, "drought", "other")[known | other])
    write("planted.tsv", gene_id=names[planted], known=known[planted].astype(int))
    write("families.tsv", gene_id=names, family=[f"F{number}" for number in family])

    annotated = rng.random(genes) < 0.8
    process = np.where(planted & (rng.random(genes) < 0.3), 0, rng.integers(30, size=genes))
    terms = [f"DOMAIN{n}" for n in family[annotated]] + [f"PROCESS{n}" for n in process[annotated]]
    write("terms.tsv", gene_id=np.tile(names[annotated], 2), term=terms)

    _write_ontology(names[annotated], process[annotated], folder)
    write_lines(
        [f"{name}\t{part}" for part, own in {"qtl_a": names[10:50], "qtl_b": names[200:230]}.items() for name in own],
        folder / "qtl_genes.tsv",
    )

    values = rng.normal(size=(_GENOMIC_FEATURES, genes))
    values[:3] += 0.5 * planted
    write("features.tsv", gene_id=names, **{f"feature_{n}": row.round(3) for n, row in enumerate(values, 1)})
    write_lines(names[rng.random(genes) < np.where(planted, 0.35, 0.1)], folder / "eqtl.txt")
    _write_network(names, planted, rng, folder)

    samples = balanced_samples(2, replicates)
    responds = rng.random(genes) < np.where(planted, 0.75, 0.12)
    response = responds * rng.normal(2, 0.6, genes) * np.where(rng.random(genes) < np.where(planted, 0.9, 0.4), 1, -1)
    counts = simulate_counts(samples, response, rng, mean_count=30, spread=0.9, modules=3)
    write_table(pd.DataFrame(counts, names, samples.index).reset_index(names="gene_id"), folder / "counts.tsv")
    write_table(samples.reset_index(), folder / "samples_for_counts.csv")
    _write_proteins(names, family, np.random.default_rng([seed, 1]), folder)
    if reads:
        _write_sequencing(names, samples, counts, rng, folder)


def _write_ontology(names: np.ndarray, process: np.ndarray, folder: Path) -> None:
    """Made-up processes, five to a parent, under IDs that the real ontology does not use."""
    lines = ["format-version: 1.2"]
    for number in range(37):
        lines += [
            "",
            "[Term]",
            f"id: GO:99{number:05d}",
            f"name: simulated process {number}",
            "namespace: biological_process",
        ]
        if number < 36:
            lines.append(f"is_a: GO:99{min(30 + number // 5, 36):05d}")
    write_lines(lines, folder / "go.obo")
    write_table(
        pd.DataFrame({"gene_id": names, "term": [f"GO:99{n:05d}" for n in process]}), folder / "go_annotations.tsv"
    )


def _write_network(names: np.ndarray, planted: np.ndarray, rng: np.random.Generator, folder: Path) -> None:
    """In STRING's layout: protein IDs with a taxon, both directions, and a file of aliases."""
    anywhere = rng.integers(len(names), size=(4 * len(names), 2))
    among_planted = rng.choice(np.flatnonzero(planted), size=(planted.sum(), 2))
    edges = np.unique(np.sort(np.vstack([anywhere, among_planted]), axis=1), axis=0)
    scores = rng.integers(150, 1000, len(edges))
    links = [
        f"{_TAXON}.P{a} {_TAXON}.P{b} {score}"
        for (first, second), score in zip(edges, scores, strict=True)
        for a, b in ((first, second), (second, first))
    ]
    write_lines(["protein1 protein2 combined_score", *links], folder / "string_links.txt")
    aliases = [f"{_TAXON}.P{number}\t{name}\tsimulated" for number, name in enumerate(names)]
    write_lines(["#string_protein_id\talias\tsource", *aliases], folder / "string_aliases.txt")


def _write_proteins(names: np.ndarray, family: np.ndarray, rng: np.random.Generator, folder: Path) -> None:
    """Each family's members keep two thirds of their ancestor's residues."""
    residues = np.array(list(AMINO_ACIDS))
    ancestors = [rng.choice(residues, rng.integers(60, 140)) for _ in range(family.max() + 1)]
    members = (
        np.where(rng.random(len(a)) < 1 / 3, rng.choice(residues, len(a)), a) for a in (ancestors[f] for f in family)
    )
    write_fasta(
        {f"{name}.1": f"M{''.join(m)}*" for name, m in zip(names, members, strict=True)}, folder / "proteins.faa"
    )


def _write_sequencing(
    names: np.ndarray, samples: pd.DataFrame, counts: np.ndarray, rng: np.random.Generator, folder: Path
) -> None:
    """The first study is paired and reverse-stranded, and the second single-end and unstranded."""
    genome = simulate_genome(names.tolist(), rng)
    genome.write_fasta(folder / "genome.fa")
    genome.write_gff(folder / "genes.gff3")
    write_lines(["chr1\t20000\t90000\tqtl_a", "chr2\t0\t50000\tqtl_b"], folder / "qtl.bed")
    (folder / "reads").mkdir(exist_ok=True)
    files = []
    for (sample, study), fragments in zip(samples["study"].items(), counts.T, strict=True):
        paired = study == samples["study"].iloc[0]
        mates = [f"reads/{sample}_{mate}.fastq.gz" for mate in (1, 2)[: 1 + paired]]
        write_reads(genome, fragments, [folder / m for m in mates], "reverse" if paired else "unstranded", rng, 75)
        files.append([*mates, ""][:2])
    sheet = samples.join(pd.DataFrame(files, samples.index, ["fastq_1", "fastq_2"]))
    write_table(sheet.reset_index(), folder / "samples.csv")
