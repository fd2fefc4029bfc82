"""Stretches of few kinds of residue, which match each other without being related."""

import re

import numpy as np

from stressrank.core.compiled import compiled
from stressrank.io.proteins import AMINO_ACIDS

_WINDOW = 12
_MIN_ENTROPY = 2.2
_X = ord("X")
_UNUSUAL_TO_X = bytes(letter if chr(letter) in AMINO_ACIDS else _X for letter in range(256))
# What a kind of residue adds to a window's entropy, by how many of it the window has.
_SHARES = np.arange(1, _WINDOW + 1) / _WINDOW
_ENTROPY_OF_COUNT = np.append(0, -_SHARES * np.log2(_SHARES))
_LONG_MASK = re.compile("X{11,}")


def mask_repeats(sequence: str) -> str:
    """With X for those stretches, and for unusual residues."""
    letters = np.frombuffer(sequence.encode().translate(_UNUSUAL_TO_X), np.uint8)
    masked = letters.copy()
    _mask_windows(letters, masked, np.zeros(256, np.uint8))
    # A long masked stretch parts two matches as well as a longer one, and costs less to align.
    return _LONG_MASK.sub("X" * 10, masked.tobytes().decode())


@compiled
def _mask_windows(letters: np.ndarray, masked: np.ndarray, counts: np.ndarray) -> None:
    """The window slides, so its `counts` of each letter and its entropy change by one residue at a time."""
    entropy = 0.0
    for end in range(len(letters)):
        start = end + 1 - _WINDOW
        if start > 0 and letters[start - 1] != _X:
            leaving = letters[start - 1]
            entropy += _ENTROPY_OF_COUNT[counts[leaving] - 1] - _ENTROPY_OF_COUNT[counts[leaving]]
            counts[leaving] -= 1
        entering = letters[end]
        if entering != _X:
            entropy += _ENTROPY_OF_COUNT[counts[entering] + 1] - _ENTROPY_OF_COUNT[counts[entering]]
            counts[entering] += 1
        if start >= 0 and entropy < _MIN_ENTROPY:
            for place in range(start, end + 1):
                masked[place] = _X
