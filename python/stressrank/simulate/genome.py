"""A random genome with spliced genes, some of them recent duplicates."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

BASES = np.frombuffer(b"ACGT", np.uint8)
_CHROMOSOMES = 3
_DUPLICATE_SHARE = 0.1


@dataclass(frozen=True)
class Gene:
    name: str
    chromosome: str
    strand: str
    exons: list[tuple[int, int]]
    transcript: np.ndarray


@dataclass(frozen=True)
class Genome:
    """Bases are 0 to 3, so that `3 - base` is the complement."""

    chromosomes: dict[str, np.ndarray]
    genes: list[Gene]

    def write_fasta(self, path: Path) -> None:
        with path.open("wb") as fasta:
            for name, bases in self.chromosomes.items():
                letters = BASES[bases].tobytes()
                fasta.write(f">{name} simulated\n".encode())
                fasta.writelines(letters[start : start + 80] + b"\n" for start in range(0, len(letters), 80))

    def write_gff(self, path: Path) -> None:
        with path.open("w") as gff:
            gff.write("##gff-version 3\n")
            for gene in self.genes:
                span = (gene.exons[0][0], gene.exons[-1][1])
                rows = [("gene", span, f"ID={gene.name}"), ("mRNA", span, f"ID={gene.name}.1;Parent={gene.name}")]
                for kind, (start, end), ids in rows + [("exon", e, f"Parent={gene.name}.1") for e in gene.exons]:
                    gff.write(f"{gene.chromosome}\tsimulated\t{kind}\t{start}\t{end}\t.\t{gene.strand}\t.\t{ids}\n")


def simulate_genome(names: list[str], rng: np.random.Generator, spacing: int = 300) -> Genome:
    chromosomes = {}
    genes = []
    for number, members in enumerate(np.array_split(np.array(names), _CHROMOSOMES), 1):
        chromosome = f"chr{number}"
        parts = []
        length = 0
        pieces: list[np.ndarray] = []
        for name in members.tolist():
            pieces = _diverged(pieces, rng) if pieces and rng.random() < _DUPLICATE_SHARE else _new_gene(rng)
            strand = "+-"[rng.integers(2)]
            laid = pieces if strand == "+" else [3 - piece[::-1] for piece in pieces[::-1]]
            parts += [_random_bases(spacing, rng), *laid]
            edges = length + spacing + np.cumsum([0, *map(len, laid)])
            exons = [(int(start) + 1, int(end)) for start, end in edges.reshape(-1, 2)]
            genes.append(Gene(name, chromosome, strand, exons, np.concatenate(pieces[::2])))
            length = int(edges[-1])
        chromosomes[chromosome] = np.concatenate([*parts, _random_bases(spacing, rng)])
    return Genome(chromosomes, genes)


def _random_bases(length: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(4, size=length, dtype=np.uint8)


def _new_gene(rng: np.random.Generator) -> list[np.ndarray]:
    """Exons and introns in turn."""
    pieces = [_random_bases(int(rng.integers(400, 700)), rng)]
    for _ in range(rng.integers(5)):
        intron = _random_bases(70 + int(rng.exponential(200)), rng)
        intron[:2] = (2, 3)
        intron[-2:] = (0, 2)
        pieces += [intron, _random_bases(int(rng.integers(80, 400)), rng)]
    return pieces


def _diverged(pieces: list[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
    copies = [piece.copy() for piece in pieces]
    for copy in copies:
        changed = 2 + np.flatnonzero(rng.random(len(copy) - 4) < 0.05)
        copy[changed] = _random_bases(len(changed), rng)
    return copies
