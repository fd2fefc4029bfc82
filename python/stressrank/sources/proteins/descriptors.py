"""Composition descriptors, as iFeatureOmega defines them, for all proteins at once.

Letters other than the twenty amino acids are deleted first. A protein too short for a descriptor gets zeros.
"""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from stressrank.io.proteins import AMINO_ACIDS

MAX_GAP = 3
_CODONS = np.array([4, 2, 2, 2, 2, 4, 2, 3, 2, 6, 1, 2, 4, 2, 6, 6, 4, 4, 1, 2]) / 61
# Each property's first two groups; the other residues make the third.
_PROPERTIES = {
    "hydrophobicity_PRAM900101": ("RKEDQN", "GASTPHY"),
    "hydrophobicity_ARGP820101": ("QSTNGDE", "RAHCKMV"),
    "hydrophobicity_ZIMJ680101": ("QNGSWTDERA", "HMCKV"),
    "hydrophobicity_PONP930101": ("KPDESNQT", "GRHA"),
    "hydrophobicity_CASG920101": ("KDEQPSRNTG", "AHYMLV"),
    "hydrophobicity_ENGD860101": ("RDKENQHYP", "SGTAW"),
    "hydrophobicity_FASG890101": ("KERSQD", "NTPG"),
    "volume": ("GASTPDC", "NVEQIL"),
    "polarity": ("LIFWCMVY", "PATGS"),
    "polarisability": ("GASDT", "CPNVEQIL"),
    "charge": ("KR", "ANCQGHILMFPSTWYV"),
    "secondary_structure": ("EALMQKRH", "VIYCWFT"),
    "solvent_access": ("ALFCGIVW", "RKQEND"),
}
_GROUPS = np.array(
    [[0 if a in first else 1 if a in second else 2 for a in AMINO_ACIDS] for first, second in _PROPERTIES.values()],
    np.uint8,
)
_TO_CODE = bytes(max(AMINO_ACIDS.find(chr(byte)), 0) for byte in range(256))
_NOT_RESIDUES = bytes(byte for byte in range(256) if chr(byte) not in AMINO_ACIDS)
# Small enough that a block's counts stay in the processor's cache.
_PROTEINS_PER_BLOCK = 128


class Residues:
    """Proteins end to end, as numbers from 0 to 19."""

    def __init__(self, sequences: Sequence[str]) -> None:
        coded = [letters.upper().encode().translate(_TO_CODE, _NOT_RESIDUES) for letters in sequences]
        self.codes = np.frombuffer(b"".join(coded), np.uint8)
        self.lengths = np.array([len(codes) for codes in coded], int)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.owner = np.repeat(np.arange(len(coded)), self.lengths)

    def words(self, offsets: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Where each word of residues at these offsets starts, and the word as a number in base 20."""
        reach = offsets[-1]
        places = np.flatnonzero(self.owner[: max(len(self.owner) - reach, 0)] == self.owner[reach:])
        words = np.zeros(len(places), np.int64)
        for offset in offsets:
            words = 20 * words + self.codes[places + offset]
        return places, words

    def tally(self, offsets: Sequence[int], counts: bool) -> np.ndarray:
        places, words = self.words(offsets)
        kinds = 20 ** len(offsets)
        found = np.bincount(self.owner[places] * kinds + words, minlength=len(self.lengths) * kinds).reshape(-1, kinds)
        return found if counts else found / np.maximum(self.lengths - offsets[-1], 1)[:, None]


def _dde(residues: Residues, _counts: bool) -> np.ndarray:
    expected = np.outer(_CODONS, _CODONS).ravel()
    pairs = np.maximum(residues.lengths - 1, 0)[:, None]
    return (residues.tally((0, 1), False) - expected) * np.sqrt(pairs / (expected * (1 - expected)))


def _ctd(residues: Residues, _counts: bool) -> np.ndarray:
    member = (_GROUPS[:, None, :] == np.arange(3)[:, None]).astype(float)
    sizes = np.rint(residues.tally((0,), True) @ member.reshape(-1, 20).T).astype(int)
    one_way = np.einsum("pga,pgb->pgab", member[:, [0, 0, 1]], member[:, [1, 2, 2]])
    transitions = residues.tally((0, 1), False) @ (one_way + one_way.swapaxes(2, 3)).reshape(-1, 400).T
    lengths = np.maximum(residues.lengths, 1)[:, None]
    distributions = []
    for groups, own_sizes in zip(_GROUPS, sizes.T.reshape(len(_GROUPS), 3, -1), strict=True):
        grouped = groups[residues.codes]
        for group, size in enumerate(own_sizes):
            places = np.append(np.flatnonzero(grouped == group), 0)
            ranks = np.maximum(size[:, None] * np.arange(5) // 4, 1)
            positions = places[(np.cumsum(size) - size)[:, None] + ranks - 1] - residues.starts[:, None] + 1
            distributions.append(np.where(size[:, None] > 0, 100 * positions / lengths, 0))
    return np.hstack([sizes / lengths, transitions, *distributions])


def _words(length: int) -> list[str]:
    return ["".join(word) for word in product(AMINO_ACIDS, repeat=length)]


def _ctd_names() -> list[str]:
    places = [f"group{group}_at_{percent}" for group in "123" for percent in (0, 25, 50, 75, 100)]
    parts = (["group1", "group2", "group3"], ["cross12", "cross13", "cross23"], places)
    return [f"{name}_{part}" for own in parts for name in _PROPERTIES for part in own]


DESCRIPTORS: dict[str, tuple[Callable[[Residues, bool], np.ndarray], Callable[[], list[str]]]] = {
    "AAC": (lambda residues, counts: residues.tally((0,), counts), lambda: _words(1)),
    "DPC": (lambda residues, counts: residues.tally((0, 1), counts), lambda: _words(2)),
    "TPC": (lambda residues, counts: residues.tally((0, 1, 2), counts), lambda: _words(3)),
    "CKSAAP": (
        lambda residues, counts: np.hstack([residues.tally((0, gap + 1), counts) for gap in range(MAX_GAP + 1)]),
        lambda: [f"{pair}_gap{gap}" for gap in range(MAX_GAP + 1) for pair in _words(2)],
    ),
    "DDE": (_dde, lambda: _words(2)),
    "CTD": (_ctd, _ctd_names),
}


def descriptor_names(kind: str) -> list[str]:
    return [f"{kind}_{name}" for name in DESCRIPTORS[kind][1]()]


def describe(sequences: Sequence[str], kind: str, *, counts: bool = False) -> np.ndarray:
    """Proteins by descriptors. DDE and CTD have no form as counts."""
    values = np.empty((len(sequences), len(descriptor_names(kind))), np.float32)
    for start in range(0, len(sequences), _PROTEINS_PER_BLOCK):
        block = slice(start, start + _PROTEINS_PER_BLOCK)
        values[block] = DESCRIPTORS[kind][0](Residues(sequences[block]), counts)
    return values
