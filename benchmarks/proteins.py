"""Descriptors beside iFeatureOmega, homology, and embeddings beside transformers.

Usage: benchmarks/run proteins [descriptors|homology|embeddings ...]
The proteome is 40,000 of the cabbage proteins, drawn again and again with a tenth of their residues changed.
"""

from pathlib import Path

import numpy as np
from discovery import diamond
from timing import run_steps, stressrank, timed

from stressrank.io.proteins import AMINO_ACIDS, read_proteins, write_fasta
from stressrank.launch.environment import python_environment
from stressrank.sources.proteins.descriptors import DESCRIPTORS, describe
from support.machine import DATA, sh
from support.peers import ifeature_name, ifeature_omega

PROTEOME = 40_000
PEERS_SHARE = 1 / 800
KNOWN = list(read_proteins(DATA / "cabbage" / "proteins.faa").sequences.values())


def proteome(folder, size):
    rng = np.random.default_rng(0)
    residues = np.frombuffer(AMINO_ACIDS.encode(), np.uint8)
    drawn = [np.frombuffer(KNOWN[number].encode(), np.uint8) for number in rng.integers(len(KNOWN), size=size)]
    changed = [np.where(rng.random(len(own)) < 0.1, rng.choice(residues, len(own)), own) for own in drawn]
    write_fasta({number: own.tobytes().decode() for number, own in enumerate(changed)}, folder / f"{size}.faa")
    return folder / f"{size}.faa"


def descriptors(folder):
    whole = proteome(folder, PROTEOME)
    part = proteome(folder, int(PROTEOME * PEERS_SHARE))
    for kind in DESCRIPTORS:
        ours, memory = stressrank("descriptors", "--proteins", whole, "--kind", kind, "-o", folder / "out.parquet")
        theirs = ifeature_omega(part, ifeature_name(kind, False), folder / "theirs.npy")[1] / PEERS_SHARE
        sequences = list(read_proteins(whole).sequences.values())
        alone, _ = timed(describe, sequences, kind)
        print(
            f"{kind}: iFeatureOmega {theirs:.0f} s; ours {alone:.2f} s ({theirs / alone:.0f}x), "
            f"or {ours:.1f} s and {memory:.1f} GB from file to file ({theirs / ours:.0f}x)"
        )


def homology(folder):
    queries = read_proteins(DATA / "arabidopsis_sources/chromosome_1.faa.gz").sequences.values()
    write_fasta(dict(enumerate(queries)), folder / "queries.faa")
    write_fasta(dict(enumerate(KNOWN)), folder / "known.faa")
    inputs = ["--proteins", folder / "queries.faa", "--references", folder / "known.faa"]
    seconds, memory = stressrank("homology", *inputs, "--cpus", 2, "-o", folder / "hits.parquet")
    theirs, _ = timed(diamond, folder, folder / "queries.faa", folder / "known.faa")
    print(f"homology, {len(queries):,} x {len(KNOWN):,}: {seconds:.0f} s, {memory:.1f} GB; DIAMOND {theirs:.0f} s")


def embeddings(folder):
    """On proteins that fit the model whole, since transformers has no rule for longer ones."""
    chosen = [letters for letters in KNOWN[::2] if len(letters) <= 1022]
    model = folder / "esm"
    write_fasta(dict(enumerate(chosen)), fasta := folder / "some.faa")
    stressrank("fetch-esm", "--name", "facebook/esm2_t6_8M_UR50D", "--outdir", model)
    ours, memory = stressrank("embed", "--proteins", fasta, "--model", model, "--cpus", 2, "--outdir", folder)
    peer = [python_environment("transformers") / "python", Path(__file__).with_name("esm_reference.py")]
    theirs, _ = timed(sh, *peer, "facebook/esm2_t6_8M_UR50D", fasta, folder / "theirs.npy")
    pairs = zip(np.load(folder / "embeddings.npz")["vectors"], np.load(folder / "theirs.npy"), strict=True)
    print(
        f"embeddings of {len(chosen)} proteins, mean length {np.mean([*map(len, chosen)]):.0f}: "
        f"{len(chosen) / ours:.1f} a second in {memory:.1f} GB, against {len(chosen) / theirs:.1f}; "
        f"least correlation {min(np.corrcoef(*pair)[0, 1] for pair in pairs):.6f}"
    )


if __name__ == "__main__":
    run_steps(descriptors, homology, embeddings)
