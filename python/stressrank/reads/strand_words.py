"""A library's strandedness from its first reads, since kallisto must be told it.

Transcripts and reads keep the same small share of all possible words, so the two can be compared without an aligner.
"""

from collections.abc import Iterable
from itertools import batched

import numpy as np

_ONE_IN = 32
_SEQUENCES_PER_BATCH = 1000
_CODE_OF = np.zeros(256, np.uint8)
_CODE_OF[list(b"CGTcgt")] = [1, 2, 3, 1, 2, 3]


def words_of_transcripts(transcripts: Iterable[str]) -> np.ndarray:
    """Distinct and sorted."""
    batches = batched(transcripts, _SEQUENCES_PER_BATCH, strict=False)
    return np.unique(np.concatenate([_words(codes_of("".join(batch).encode())) for batch in batches]))


def forward_share(reads: Iterable[bytes], known_words: np.ndarray) -> float:
    """Of the first mates' words that some transcript has, the share that it has the same way round."""
    codes = codes_of(b"".join(reads))
    forward = _count_known(_words(codes), known_words)
    reverse = _count_known(_words(3 - codes[::-1]), known_words)
    return forward / (forward + reverse) if forward + reverse else 0.5


def codes_of(bases: bytes) -> np.ndarray:
    """From 0 to 3, so that `3 - code` is the complement. An unknown base counts as A."""
    return _CODE_OF[np.frombuffer(bases, np.uint8)]


def _words(codes: np.ndarray) -> np.ndarray:
    """Words of 32 bases, each as one number. They are made by joining words of half the length."""
    words = codes.astype(np.uint64)
    for length in (1, 2, 4, 8, 16):
        words = (words[:-length] << np.uint64(2 * length)) | words[length:]
    scrambled = (words * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(40)
    # The word 0 is a run of A, or of unknown bases.
    return words[(scrambled % _ONE_IN == 0) & (words > 0)]


def _count_known(words: np.ndarray, known_words: np.ndarray) -> int:
    return int(np.sum(known_words.searchsorted(words, "right") > known_words.searchsorted(words, "left")))
