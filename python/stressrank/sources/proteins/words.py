"""Spaced words of residues, which lead a search to the few references that are worth aligning."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from stressrank.sources.proteins.scoring import LETTERS

# Residues that often replace each other count as one letter of a word.
_GROUPS = ("KR", "EQ", "DN", "ST", "ILVM", "FY", "A", "C", "G", "H", "P", "W", "X")
_GROUP_OF_CODE = np.array([next(n for n, group in enumerate(_GROUPS) if letter in group) for letter in LETTERS])
_MASKED = len(_GROUPS) - 1
_CODE_OF = bytes.maketrans(LETTERS.encode(), bytes(range(len(LETTERS))))
NO_WORD = -1


class WordIndex(NamedTuple):
    """All references end to end. The word `w` occurs at `places[first_place[w] : first_place[w + 1]]`."""

    codes: np.ndarray
    # The reference that each place belongs to.
    owner: np.ndarray
    first_place: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, masked: Sequence[str], shapes: np.ndarray) -> Self:
        # A masked letter parts each protein from the next.
        codes = codes_of("X".join(masked) + "X")
        owner = np.repeat(np.arange(len(masked), dtype=np.int32), [len(letters) + 1 for letters in masked])
        words = words_of(codes, shapes).ravel()
        present = np.flatnonzero(words != NO_WORD)
        order = present[np.argsort(words[present], kind="stable")]
        counts = np.bincount(words[present], minlength=len(shapes) * _MASKED ** shapes.shape[1])
        return cls(codes, owner, np.append(0, np.cumsum(counts)), (order // len(shapes)).astype(np.int32))


def codes_of(letters: str) -> np.ndarray:
    """Places in `LETTERS`, with X for any other."""
    return np.frombuffer(letters.encode().translate(_CODE_OF), np.uint8).clip(max=LETTERS.index("X"))


def words_of(codes: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Places by shapes, where a shape is the offsets that a word reads. A word that meets a masked letter is none."""
    groups = np.append(_GROUP_OF_CODE[codes], np.full(shapes.max(), _MASKED)).astype(np.int32)
    words = np.empty((len(codes), len(shapes)), np.int32)
    for number, shape in enumerate(shapes):
        word = np.full(len(codes), number, np.int32)
        is_masked = np.zeros(len(codes), bool)
        for offset in shape:
            letters = groups[offset : offset + len(codes)]
            word = word * _MASKED + letters
            is_masked |= letters == _MASKED
        words[:, number] = np.where(is_masked, NO_WORD, word)
    return words
