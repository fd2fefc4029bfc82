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
# A hit is clear where chance would give one as good to no more than this share of proteins.
_CLEAR_E_VALUE = 0.01


@dataclass(frozen=True)
class Homology:
    """Bit scores of all genes against the reference genes, which are the labelled ones."""

    bits: sparse.csr_array
    references: np.ndarray
    # What each reference scores against itself.
    own_bits: np.ndarray
    residues: int

    @classmethod
    def of(cls, bits: sparse.csr_array, references: dict[int, str]) -> "Homology":
        sequences = list(references.values())
        return cls(bits, np.array(list(references)), self_bits(sequences), sum(map(len, sequences)))

    @classmethod
    def from_shards(cls, paths: Sequence[Path], references: dict[int, str], genes: int) -> "Homology":
        hits = pd.concat(map(pd.read_parquet, paths))
        matrix = sparse.csr_array((hits["bits"], (hits["gene"], hits["reference"])), shape=(genes, len(references)))
        return cls.of(matrix, references)

    def families(self) -> pd.DataFrame:
        """Rows of gene and family. Related references are one family, and any other gene joins its best hit's."""
        hits = self.bits.tocoo()
        rows = pd.DataFrame({"gene": hits.row, "family": hits.col, "bits": hits.data})
        rows = rows[rows["bits"] >= _FAMILY_BITS].sort_values("bits", ascending=False, kind="stable")
        kept = rows["gene"].isin(self.references) | ~rows["gene"].duplicated()
        own = pd.DataFrame({"gene": self.references, "family": np.arange(len(self.references))})
        return pd.concat([own, rows.loc[kept, ["gene", "family"]]]).drop_duplicates()

    def links(self, sequences: dict[int, str], genes: int) -> Links:
        """Bits above the noise, as a share of what the two proteins score against themselves."""
        own_bits, lengths = np.ones(genes), np.ones(genes)
        own_bits[list(sequences)] = np.maximum(self_bits(list(sequences.values())) - MIN_BITS, 1)
        lengths[list(sequences)] = [len(letters) for letters in sequences.values()]
        hits = self.bits.tocoo()
        most = np.sqrt(own_bits[hits.row] * np.maximum(self.own_bits - MIN_BITS, 1)[hits.col])
        shares = ((hits.data - MIN_BITS) / most).clip(0, 1)
        e_values = lengths[hits.row] * self.residues * np.exp2(-hits.data.astype(float))

        places = (hits.row, self.references[hits.col])
        shape = (genes, self.references.max() + 1)
        clear = sparse.csr_array((e_values <= _CLEAR_E_VALUE, places), shape)
        clear.eliminate_zeros()
        return Links(sparse.csr_array((shares, places), shape, "f4"), [], clear)


def proteins_layer(sequences: dict[int, str], genes: int, homology: Homology | None) -> Layer:
    """Length and composition as columns, other descriptors as vectors, and homology as links."""
    letters = list(sequences.values())
    table = pd.DataFrame({"protein_length": [len(sequence) for sequence in letters]}, list(sequences))
    described = np.hstack([describe(letters, "AAC"), describe(letters, "CTD"), np.sqrt(describe(letters, "DPC"))])
    links = homology.links(sequences, genes) if homology else None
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
