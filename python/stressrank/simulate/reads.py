"""Illumina-like reads from known fragment counts, with errors, poor tails and adapter read-through."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
from xopen import xopen

from stressrank.simulate.genome import BASES, Genome

_ADAPTERS = (b"AGATCGGAAGAGCACACGTCTGAACTCCAGTCA", b"AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGT")
# Current instruments report four levels of quality.
_QUALITIES = np.array([37, 25, 11, 2], np.uint8)
_BATCH = 50_000


def write_reads(
    genome: Genome,
    counts: np.ndarray,
    paths: list[Path],
    strandedness: str,
    rng: np.random.Generator,
    length: int = 100,
) -> None:
    """One file for single-end reads and two for paired."""
    transcripts = np.concatenate([gene.transcript for gene in genome.genes])
    sizes = np.array([len(gene.transcript) for gene in genome.genes])
    offsets = np.cumsum(sizes) - sizes
    origins = rng.permutation(np.repeat(np.arange(len(sizes)), counts))
    antisense_share = {"forward": 0.02, "reverse": 0.98, "unstranded": 0.5}[strandedness]
    cycle = np.arange(length)
    with ExitStack() as stack:
        files = [stack.enter_context(xopen(path, "wb", compresslevel=1, threads=0)) for path in paths]
        for first in range(0, len(origins), _BATCH):
            genes = origins[first : first + _BATCH]
            insert = np.clip(rng.normal(220, 70, len(genes)).astype(int), 50, sizes[genes])[:, None]
            start = offsets[genes, None] + rng.integers(sizes[genes, None] - insert + 1)
            antisense = rng.random((len(genes), 1)) < antisense_share
            for mate, file in enumerate(files):
                flipped = antisense ^ bool(mate)
                bases = transcripts.take(np.where(flipped, start + insert - 1 - cycle, start + cycle), mode="clip")
                adapter = np.searchsorted(BASES, np.frombuffer(_ADAPTERS[mate].ljust(length, b"A"), np.uint8))
                bases = np.where(flipped, 3 - bases, bases)
                bases = np.where(cycle < insert, bases, adapter.astype(np.uint8).take(cycle - insert, mode="clip"))
                file.write(_records(bases, first, mate, rng))


def _records(bases: np.ndarray, first: int, mate: int, rng: np.random.Generator) -> bytes:
    reads, length = bases.shape
    poor = rng.lognormal(0, 0.8, (reads, 1)) * np.linspace(0.02, 0.1, length)
    draw = rng.random(bases.shape, np.float32)
    level = (draw < poor).astype(np.uint8) + (draw < poor / 4) + (draw < poor / 200)
    wrong = rng.random(bases.shape, np.float32) < np.minimum(10 ** (_QUALITIES / -10), 0.5)[level]
    bases = np.where(wrong, (bases + rng.integers(1, 4, bases.shape, np.uint8)) % 4, bases)
    letters = BASES[bases].view(f"S{length}")[:, 0].tolist()
    qualities = (_QUALITIES[level] + 33).view(f"S{length}")[:, 0].tolist()
    return b"".join(
        b"@simulated.%d/%d\n%s\n+\n%s\n" % (number, mate + 1, read, quality)
        for number, (read, quality) in enumerate(zip(letters, qualities, strict=True), first + 1)
    )
