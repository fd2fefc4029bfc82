"""The stretches of a genome that are like some transcript, which are all that kallisto needs as decoys.

kallisto looks up every word of its decoys, which for wheat's genome would take hours. It keeps only the words that
border on a transcript's, so these stretches give it the same index.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from stressrank.core.compiled import compiled
from stressrank.reads.strand_words import codes_of

# Each of kallisto's words of 31 bases holds one of these shorter words that starts at a multiple of the step.
_WORD = 24
_STEP = 8
# Enough for the rest of kallisto's word, and the word beyond it.
_FLANK = 40
_BITS_PER_WORD = 32
_BASES_PER_PIECE = 1 << 24


def decoy_stretches(chromosomes: Iterable[str], transcripts: Sequence[str]) -> Iterator[str]:
    """A Bloom filter holds the transcripts' words. Its few false matches only add needless stretches."""
    bits = _BITS_PER_WORD * sum(map(len, transcripts))
    known_words = np.zeros(bits // 64 + 1, np.uint64)
    for bases in transcripts:
        _add_words(_words(codes_of(bases.encode()), 1), known_words)

    for bases in chromosomes:
        for first in range(0, len(bases), _BASES_PER_PIECE):
            piece = bases[first : first + _BASES_PER_PIECE + 4 * _FLANK]
            is_known = _are_known(_words(codes_of(piece.encode()), _STEP), known_words)
            for start, end in _around(np.flatnonzero(is_known) * _STEP):
                yield piece[start:end]


def _around(places: np.ndarray) -> Iterator[tuple[int, int]]:
    """The starts and ends of stretches that hold these words and their flanks. Those that overlap are joined."""
    starts = np.maximum(places - _FLANK, 0)
    ends = places + _WORD + _FLANK
    is_first = np.append(True, starts[1:] > ends[:-1])[: len(places)]
    is_last = np.roll(is_first, -1)
    return zip(starts[is_first].tolist(), ends[is_last].tolist(), strict=True)


@compiled
def _words(codes: np.ndarray, step: int) -> np.ndarray:
    """Those that start at a multiple of `step`, each as a scrambled number that is the same on both strands."""
    words = np.empty(max((len(codes) - _WORD) // step + 1, 0), np.uint64)
    forward = 0
    reverse = 0
    found = 0
    for place in range(len(codes)):
        forward = (forward << 2 | codes[place]) & (4**_WORD - 1)
        reverse = reverse >> 2 | (3 - codes[place]) << (2 * _WORD - 2)
        if place == found * step + _WORD - 1:
            words[found] = np.uint64(min(forward, reverse)) * np.uint64(0x9E3779B97F4A7C15)
            found += 1
    return words


@compiled
def _cell_and_bits(word: np.uint64, cells: int) -> tuple[np.uint64, np.uint64]:
    """A word sets three bits, all in one cell, so that looking it up costs one read of memory."""
    cell = (word >> np.uint64(32)) * np.uint64(cells) >> np.uint64(32)
    bits = np.uint64(0)
    for shift in (14, 20, 26):
        bits |= np.uint64(1) << (word >> np.uint64(shift) & np.uint64(63))
    return cell, bits


@compiled
def _add_words(words: np.ndarray, known_words: np.ndarray) -> None:
    for word in words:
        cell, bits = _cell_and_bits(word, len(known_words))
        known_words[cell] |= bits


@compiled
def _are_known(words: np.ndarray, known_words: np.ndarray) -> np.ndarray:
    is_known = np.empty(len(words), np.bool_)
    for number in range(len(words)):
        cell, bits = _cell_and_bits(words[number], len(known_words))
        is_known[number] = known_words[cell] & bits == bits
    return is_known
