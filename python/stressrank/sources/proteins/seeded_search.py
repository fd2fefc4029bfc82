"""Each protein's closest relatives in a whole proteome.

Aligning every pair would take hours. So shared short words pick the likeliest references, and only those are aligned.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit

from stressrank.sources.proteins.alignment import Aligner
from stressrank.sources.proteins.scoring import GAP_EXTEND, GAP_OPEN, LETTERS, SUBSTITUTIONS, bits, mask_repeats

# Chance hits grow with the reference, so the limit is on how many chance would give.
MAX_E_VALUE = 1e-5
_CANDIDATES = 32
_QUERIES_PER_BATCH = 200
# Residues that often replace each other count as one letter of a word.
_GROUPS = ("KR", "EQ", "DN", "ST", "ILVM", "FY", "A", "C", "G", "H", "P", "W")
_MASKED = len(_GROUPS)
_GROUP_OF = bytes.maketrans(
    "".join(_GROUPS).encode() + b"X",
    bytes([number for number, group in enumerate(_GROUPS) for _ in group] + [_MASKED]),
)
# The places that a word reads. With gaps, neighbouring words fail less often together.
_SHAPES = np.array([[0, 1, 2, 4, 5, 7], [0, 1, 3, 6, 8, 9]])
_WORDS_PER_SHAPE = len(_GROUPS) ** _SHAPES.shape[1]
# Two shared words count as one stretch if they lie on diagonals this close.
_BAND = 16
_CODE_OF = bytes.maketrans(LETTERS.encode(), bytes(range(len(LETTERS))))
# A task's code is in a zip, where nothing can be cached.
_compiled = njit(nogil=True, cache=os.access(Path(__file__).parent, os.W_OK))


class SeededSearcher:
    def __init__(self, references: dict[int, str]) -> None:
        self._rows = np.array(list(references))
        self._references = [mask_repeats(letters) for letters in references.values()]
        self._residues = sum(map(len, references.values()))
        # A masked letter parts each protein from the next.
        joined = _groups("X".join(self._references))
        starts = np.cumsum([0, *(len(letters) + 1 for letters in self._references)])
        self._owner = np.repeat(np.arange(len(references), dtype=np.int32), np.diff(starts))
        self._first_place, self._places = _index_words(joined)

    def search(self, queries: dict[int, str], cpus: int = 1) -> pd.DataFrame:
        """Rows of the query's key as `gene`, the reference's as `row`, and `bits`. Queries are independent."""
        genes = list(queries)
        batches = [genes[start : start + _QUERIES_PER_BATCH] for start in range(0, len(genes), _QUERIES_PER_BATCH)]

        def search_batch(batch: list[int]) -> list[tuple[int, int, float]]:
            return [(gene, *hit) for gene in batch for hit in self._hits(queries[gene])]

        with ThreadPoolExecutor(cpus) as pool:
            rows = [row for found in pool.map(search_batch, batches) for row in found]
        table = pd.DataFrame(rows, columns=["gene", "row", "bits"]).astype({"gene": int, "row": int, "bits": float})
        return table.sort_values(["gene", "row"], ignore_index=True)

    def _hits(self, query: str) -> list[tuple[int, float]]:
        masked = mask_repeats(query)
        candidates = _candidates(_groups(masked), self._first_place, self._places, self._owner, len(self._references))
        if not len(candidates):
            return []
        scores = bits(Aligner([self._references[number] for number in candidates]).scores(masked))
        is_significant = len(query) * self._residues * np.exp2(-scores) <= MAX_E_VALUE
        return list(zip(self._rows[candidates[is_significant]].tolist(), scores[is_significant].tolist(), strict=True))


def identity(first: str, second: str) -> float:
    """The share of identical residues in the two proteins' best local alignment."""
    return _identity(_codes(first), _codes(second), SUBSTITUTIONS)


def _groups(masked: str) -> np.ndarray:
    return np.frombuffer(masked.encode().translate(_GROUP_OF), np.uint8)


def _codes(letters: str) -> np.ndarray:
    codes = np.frombuffer(letters.encode().translate(_CODE_OF), np.uint8)
    return codes.clip(max=LETTERS.index("X"))


@_compiled
def _word_at(groups: np.ndarray, place: int, shape: int) -> int:
    """Its number among the words of all shapes, or -1 where it is masked or runs past the end."""
    if place + _SHAPES[shape, -1] >= len(groups):
        return -1
    word = 0
    for offset in _SHAPES[shape]:
        if groups[place + offset] == _MASKED:
            return -1
        word = word * _MASKED + groups[place + offset]
    return shape * _WORDS_PER_SHAPE + word


@_compiled
def _index_words(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word `w` occurs at `places[first_place[w] : first_place[w + 1]]`."""
    counts = np.zeros(len(_SHAPES) * _WORDS_PER_SHAPE + 1, np.int64)
    for place in range(len(groups)):
        for shape in range(len(_SHAPES)):
            word = _word_at(groups, place, shape)
            if word >= 0:
                counts[word + 1] += 1
    first_place = np.cumsum(counts)

    places = np.empty(first_place[-1], np.int32)
    next_free = first_place.copy()
    for place in range(len(groups)):
        for shape in range(len(_SHAPES)):
            word = _word_at(groups, place, shape)
            if word >= 0:
                places[next_free[word]] = place
                next_free[word] += 1
    return first_place, places


@_compiled
def _candidates(
    query: np.ndarray, first_place: np.ndarray, places: np.ndarray, owner: np.ndarray, references: int
) -> np.ndarray:
    """The references that share the most words with the query along one diagonal. Chance scatters its words."""
    in_line = np.zeros(references, np.int32)
    last_diagonal = np.full(references, -2 * len(query) - _BAND, np.int32)
    last_start = np.zeros(references, np.int32)
    for start in range(len(query)):
        for shape in range(len(_SHAPES)):
            word = _word_at(query, start, shape)
            if word < 0:
                continue
            for place in places[first_place[word] : first_place[word + 1]]:
                reference = owner[place]
                if abs(place - start - last_diagonal[reference]) < _BAND:
                    # Words that overlap are hardly two pieces of evidence.
                    in_line[reference] += min(start - last_start[reference], 4)
                last_diagonal[reference] = place - start
                last_start[reference] = start
    found = np.flatnonzero(in_line)
    return found[np.argsort(-in_line[found], kind="mergesort")[:_CANDIDATES]]


@_compiled
def _identity(first: np.ndarray, second: np.ndarray, substitutions: np.ndarray) -> float:
    """Smith-Waterman, where each cell holds its score, identical residues and length in one number.

    The score is in the highest bits, so the greatest number is that of the best path.
    """
    per_score = 1 << 40
    per_match = 1 << 20
    opening = GAP_OPEN * per_score - 1
    extending = GAP_EXTEND * per_score - 1
    cells = np.zeros(len(second) + 1, np.int64)
    gaps_down = np.zeros(len(second) + 1, np.int64)
    best = 0
    for letter in first:
        diagonal = 0
        gap_across = 0
        for column in range(1, len(second) + 1):
            aligned = diagonal + substitutions[letter, second[column - 1]] * per_score + 1
            if letter == second[column - 1]:
                aligned += per_match
            gap_across = max(gap_across - extending, cells[column - 1] - opening)
            gaps_down[column] = max(gaps_down[column] - extending, cells[column] - opening)
            diagonal = cells[column]
            cell = max(aligned, gap_across, gaps_down[column])
            cells[column] = cell if cell >= per_score else 0
            best = max(best, cells[column])
    return (best % per_score // per_match) / max(best % per_match, 1)
