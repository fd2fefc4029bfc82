"""From the proteins' bit scores against the known genes' to hits and families."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import Families, Hits, own_references
from stressrank.sources.proteins.scoring import MIN_BITS, self_bits

# About E = 1e-5 for a protein of usual length against a few thousand others.
_FAMILY_BITS = 45
# A hit is clear where chance would give one as good to no more than this share of proteins.
_CLEAR_E_VALUE = 0.01


@dataclass(frozen=True)
class ReferenceProteins:
    """The known genes' proteins. The bit scores that its methods take are genes by these."""

    rows: np.ndarray
    # What each scores against itself.
    own_bits: np.ndarray
    residues: int

    @classmethod
    def of(cls, by_row: dict[int, str]) -> Self:
        sequences = list(by_row.values())
        return cls(np.array(list(by_row)), self_bits(sequences), sum(map(len, sequences)))

    def read_bits(self, shards: Sequence[Path], genes: int) -> sparse.csr_array:
        found = pd.concat([pd.read_parquet(path) for path in shards])
        places = (found["gene"], found["reference"])
        return sparse.csr_array((found["bits"], places), shape=(genes, len(self.rows)))

    def hits(self, bits: sparse.csr_array, sequences: dict[int, str]) -> Hits:
        """Likeness is the bits above the noise, as a share of what the two proteins score against themselves."""
        rows = list(sequences)
        own_bits = np.ones(bits.shape[0])
        own_bits[rows] = _above_noise(self_bits(list(sequences.values())))
        lengths = np.ones(bits.shape[0])
        lengths[rows] = [len(letters) for letters in sequences.values()]

        found = bits.tocoo()
        most_possible = np.sqrt(own_bits[found.row] * _above_noise(self.own_bits)[found.col])
        likeness = ((found.data - MIN_BITS) / most_possible).clip(0, 1)
        e_values = lengths[found.row] * self.residues * np.exp2(-found.data.astype(float))
        clear = sparse.csr_array((e_values <= _CLEAR_E_VALUE, found.coords), bits.shape)
        clear.eliminate_zeros()
        return Hits(
            sparse.csr_array((likeness, found.coords), bits.shape, np.float32), clear, own_references(self.rows)
        )

    def families(self, bits: sparse.csr_array) -> Families:
        """Related references are one family, and any other gene joins that of its best hit."""
        found = bits.tocoo()
        strong = pd.DataFrame({"gene": found.row, "family": found.col, "bits": found.data})
        strong = strong[strong["bits"] >= _FAMILY_BITS].sort_values("bits", ascending=False, kind="stable")
        is_reference = strong["gene"].isin(self.rows)
        is_best_hit = ~strong["gene"].duplicated()

        founders = pd.DataFrame({"gene": self.rows, "family": np.arange(len(self.rows))})
        members = strong.loc[is_reference | is_best_hit, ["gene", "family"]]
        memberships = pd.concat([founders, members]).drop_duplicates()
        return Families(memberships.sort_values(["gene", "family"], ignore_index=True))


def _above_noise(bits: np.ndarray) -> np.ndarray:
    return np.maximum(bits - MIN_BITS, 1)
