"""A second simulated species, with an orthologue of each of the study's genes."""

import numpy as np
import pandas as pd

from stressrank.io.proteins import AMINO_ACIDS, read_proteins, write_fasta
from stressrank.io.tables import write_table
from support.peers import read


def diverged(letters, share, rng):
    own = np.array(list(letters))
    return "".join(np.where(rng.random(len(own)) < share, rng.choice(list(AMINO_ACIDS), len(own)), own))


def write_reference(study, folder, seed=0, divergence=0.2):
    """Most orthologues of the planted genes are known for drought, and every ninth gene for cold."""
    rng = np.random.default_rng(seed)
    proteins = read_proteins(study / "proteins.faa").sequences
    genes = read(study / "families.tsv").index
    theirs = pd.Series([f"Ref{seed}g{number:04d}" for number in range(len(genes))], genes)
    is_planted = genes.isin(read(study / "planted.tsv").index)

    drought = pd.DataFrame({"gene_id": theirs[is_planted & (rng.random(len(genes)) < 0.7)], "stress": "drought"})
    cold = pd.DataFrame({"gene_id": theirs[::9], "stress": "cold"})
    labels = pd.concat([drought, cold])
    labels["year"] = rng.integers(2000, 2020, len(labels))
    labels["evidence"] = rng.choice(["genetic", "expression"], len(labels))
    terms = read(study / "terms.tsv")["term"]
    tables = {
        "labels": labels,
        "terms": pd.DataFrame({"gene_id": theirs[terms.index].to_numpy(), "term": terms.to_numpy()}),
        "features": pd.DataFrame({"gene_id": theirs, "drought_response": rng.normal(is_planted).round(2)}),
        "gene_names": pd.DataFrame({"gene_id": theirs, "symbol": [f"SYM{n}" for n in range(len(genes))]}),
    }
    for name, table in tables.items():
        write_table(table, folder / f"{name}.tsv")
    sequences = (diverged(letters, divergence, rng) for letters in proteins.values())
    write_fasta(dict(zip(theirs, sequences, strict=True)), folder / "proteins.faa")
    write_table(theirs.rename("theirs").rename_axis("ours").reset_index(), folder.parent / f"{folder.name}_pairs.tsv")
    return folder
