"""The layers made from proteins, whose homology and embeddings arrive in shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.evidence.proteins.descriptors import describe
from stressrank.evidence.proteins.scoring import MIN_BITS, self_bits
from stressrank.io.layers import Layer, Links

# About E = 1e-5 for a protein of usual length against a few thousand others.
_FAMILY_BITS = 45


@dataclass(frozen=True)
class Homology:
    """Bit scores of all genes against the reference genes, which are the labelled ones."""

    bits: sparse.csr_array
    references: np.ndarray
    # What each reference scores against itself.
    own_bits: np.ndarray

    @classmethod
    def of(cls, bits: sparse.csr_array, references: dict[int, str]) -> "Homology":
        return cls(bits, np.array(list(references)), self_bits(list(references.values())))

    @classmethod
    def from_shards(cls, paths: Sequence[Path], references: dict[int, str], genes: int) -> "Homology":
        hits = pd.concat(map(pd.read_parquet, paths))
        matrix = sparse.csr_array((hits["bits"], (hits["gene"], hits["reference"])), shape=(genes, len(references)))
        return cls.of(matrix, references)

    def families(self) -> pd.DataFrame:
        """Rows of gene and family, for the references alone: other genes were not compared with one another."""
        hits = self.bits[self.references].tocoo()
        strong, own = hits.data >= _FAMILY_BITS, np.arange(len(self.references))
        genes, families = self.references[np.append(own, hits.row[strong])], np.append(own, hits.col[strong])
        return pd.DataFrame({"gene": genes, "family": families, "labelled_only": 1})


def proteins_layer(sequences: dict[int, str], genes: int, homology: Homology | None) -> Layer:
    """Length and composition as columns, other descriptors as vectors, and homology as links."""
    letters = list(sequences.values())
    table = pd.DataFrame({"protein_length": [len(sequence) for sequence in letters]}, list(sequences))
    described = np.hstack([describe(letters, "AAC"), describe(letters, "CTD"), np.sqrt(describe(letters, "DPC"))])
    links = None
    if homology:
        # Bits above the noise, as a share of what the two proteins score against themselves.
        own = np.ones(genes)
        own[list(sequences)] = np.maximum(self_bits(letters) - MIN_BITS, 1)
        hits = homology.bits.tocoo()
        shares = (hits.data - MIN_BITS) / np.sqrt(own[hits.row] * np.maximum(homology.own_bits - MIN_BITS, 1)[hits.col])
        shape = (genes, homology.references.max() + 1)
        links = Links(sparse.csr_array((shares.clip(0, 1), (hits.row, homology.references[hits.col])), shape, "f4"), [])
    vectors, aside = _laid_out(described, list(sequences), genes), pd.DataFrame({"sequence": sequences}, range(genes))
    return Layer("proteins", table.reindex(range(genes)), links, vectors=vectors, aside=aside.fillna(""))


def read_embeddings(paths: Sequence[Path]) -> tuple[np.ndarray, np.ndarray]:
    shards = [np.load(path) for path in paths]
    return np.concatenate([shard["genes"] for shard in shards]), np.vstack([shard["vectors"] for shard in shards])


def embeddings_layer(rows: np.ndarray, vectors: np.ndarray, genes: int) -> Layer:
    return Layer("embeddings", pd.DataFrame(index=range(genes)), vectors=_laid_out(vectors, rows, genes))


def _laid_out(vectors: np.ndarray, rows: Sequence[int] | np.ndarray, genes: int) -> np.ndarray:
    everyone = np.full((genes, vectors.shape[1]), np.nan, np.float32)
    everyone[rows] = vectors
    return everyone
