"""Smith-Waterman scores of one protein against many, compiled by Numba.

References lie side by side in lanes, so that the processor aligns a vector of them at once. The table is filled in
tiles of four by four residues, which stay in its registers.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numba import njit
from numpy import int16, uint64

from stressrank.sources.proteins.scoring import GAP_EXTEND, GAP_OPEN, LETTERS, SUBSTITUTIONS

_LANES = 32
_TILE = 4
# Scores are 16-bit. Only near-identical proteins of over 6,000 residues reach this.
MAX_SCORE = 32_000
_PADDING = len(LETTERS)
_SCORES = np.pad(SUBSTITUTIONS, (0, 1), constant_values=-100).astype(np.int8)
_SCORES_BY_CODE = [row.tobytes().ljust(256) for row in _SCORES]
_TO_CODE = bytes.maketrans(LETTERS.encode(), bytes(range(_PADDING)))


class Aligner:
    """Sequences hold only `LETTERS`."""

    def __init__(self, references: Sequence[str]) -> None:
        # Lanes of like length waste least.
        self._order = np.argsort([len(letters) for letters in references])
        groups = [self._order[start : start + _LANES] for start in range(0, len(references), _LANES)]
        codes = [np.empty(0, np.uint8), *(_laid_out([references[n] for n in own], _LANES) for own in groups)]
        laid_out = np.concatenate(codes).tobytes()
        self._profile = np.array([np.frombuffer(laid_out.translate(row), np.int8) for row in _SCORES_BY_CODE])
        self._starts = np.cumsum([*map(len, codes)])

    def scores(self, query: str) -> np.ndarray:
        scores = np.empty(len(self._order))
        scores[self._order] = _align(_laid_out([query], 1), self._profile, self._starts)[: len(scores)]
        return scores


def _laid_out(sequences: Sequence[str], lanes: int) -> np.ndarray:
    """Every lane's first residue, then every lane's second, and so on, padded to whole tiles."""
    codes = np.full((-(-max(map(len, sequences)) // _TILE) * _TILE, lanes), _PADDING, np.uint8)
    for lane, letters in enumerate(sequences):
        codes[: len(letters), lane] = np.frombuffer(letters.encode().translate(_TO_CODE), np.uint8)
    return codes.ravel()


@njit(forceinline=True)
def _cell(diagonal: int16, substitution: int16, across: int16, down: int16) -> tuple[int16, int16, int16]:
    """A cell's score, and those of the gaps that leave it across and down."""
    score = max(int16(diagonal + substitution), int16(0), across, down)
    opened = int16(score - GAP_OPEN)
    return score, max(opened, int16(across - GAP_EXTEND)), max(opened, int16(down - GAP_EXTEND))


@njit(forceinline=True)
def _column(left: tuple, substitutions: tuple, above: int16, down: int16) -> tuple[tuple, int16, int16]:
    """`left` has each row's diagonal neighbour, each row's gap across, and the best score so far."""
    first, across_1, down = _cell(left[0], substitutions[0], left[4], down)
    second, across_2, down = _cell(left[1], substitutions[1], left[5], down)
    third, across_3, down = _cell(left[2], substitutions[2], left[6], down)
    last, across_4, down = _cell(left[3], substitutions[3], left[7], down)
    right = (
        above,
        first,
        second,
        third,
        across_1,
        across_2,
        across_3,
        across_4,
        max(left[8], first, second, third, last),
    )
    return right, min(last, int16(MAX_SCORE)), min(down, int16(MAX_SCORE))


# A task's code is in a zip, where nothing can be cached.
@njit(nogil=True, cache=os.access(Path(__file__).parent, os.W_OK))
def _align(query: np.ndarray, profile: np.ndarray, starts: np.ndarray) -> np.ndarray:
    best = np.zeros((len(starts) - 1) * _LANES, int16)
    for group in range(len(starts) - 1):
        kept = _align_lanes(query, profile, starts[group], starts[group + 1] - starts[group])
        for lane in range(_LANES):
            best[group * _LANES + lane] = min(kept[8 * _LANES + lane], MAX_SCORE)
    return best


@njit
def _align_lanes(query: np.ndarray, profile: np.ndarray, first: int, size: int) -> np.ndarray:
    """Unsigned places and fixed strides are what lets the compiler turn the loop over lanes into vector code."""
    edge = np.zeros(2 * size, int16)
    kept = np.zeros(9 * _LANES, int16)
    for row in range(0, len(query), _TILE):
        kept[: 8 * _LANES] = 0
        a = query[row]
        b = query[row + 1]
        c = query[row + 2]
        d = query[row + 3]
        for tile in range(0, size, _TILE * _LANES):
            for lane in range(_LANES):
                left = _read(kept, lane)
                for column in range(_TILE):
                    start = tile + column * _LANES
                    at = uint64(first + start + lane)
                    score = uint64(2 * start + lane)
                    gap = uint64(2 * start + _LANES + lane)
                    substitutions = (profile[a, at], profile[b, at], profile[c, at], profile[d, at])
                    left, edge[score], edge[gap] = _column(left, substitutions, edge[score], edge[gap])
                for part in range(9):
                    kept[part * _LANES + lane] = left[part]
    return kept


@njit(forceinline=True)
def _read(kept: np.ndarray, lane: int) -> tuple:
    n = _LANES
    scores = (kept[lane], kept[n + lane], kept[2 * n + lane], kept[3 * n + lane])
    return (*scores, kept[4 * n + lane], kept[5 * n + lane], kept[6 * n + lane], kept[7 * n + lane], kept[8 * n + lane])
