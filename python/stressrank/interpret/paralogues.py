"""Genes whose proteins are nearly the same. One can stand in for another, and so mask its knock-out."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from stressrank.core.blocks import ones_at

# Two proteins that are 90 % identical share about this much of their words of this length.
_WORD = 8
_SHARE_OF_WORDS = 0.4
_MIN_SHARED = 5
# Every protein keeps the same quarter of all possible words, so shares are as for all of them.
_ONE_IN = 4
_MAX_PROTEINS_PER_WORD = 60


def near_identical(sequences: Sequence[str]) -> sparse.csr_array:
    """Genes by genes, with ones for the pairs."""
    words = [_words(letters) for letters in sequences]
    sizes = np.array([len(own) for own in words])
    _, columns, uses = np.unique(np.concatenate(words), return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(words)), sizes)
    is_telling = (uses[columns] > 1) & (uses[columns] <= _MAX_PROTEINS_PER_WORD)
    holds = ones_at(rows[is_telling], columns[is_telling], (len(words), len(uses)))

    shared = (holds @ holds.T).tocoo()
    needed = np.maximum(_SHARE_OF_WORDS * np.maximum(sizes[shared.row], sizes[shared.col]), _MIN_SHARED)
    is_pair = (shared.data >= needed) & (shared.row != shared.col)
    return ones_at(shared.row[is_pair], shared.col[is_pair], shared.shape)


def _words(letters: str) -> np.ndarray:
    if len(letters) < _WORD:
        return np.empty(0, np.uint64)
    # Eight letters are the bytes of one number.
    words = sliding_window_view(np.frombuffer(letters.encode(), np.uint8), _WORD).copy().view(np.uint64).ravel()
    scrambled = (words * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(40)
    return np.unique(words[scrambled % _ONE_IN == 0])
