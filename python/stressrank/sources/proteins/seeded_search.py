"""Each protein's closest relatives in a whole proteome.

Aligning every pair would take hours. So shared short words pick the likeliest references, and only those are aligned.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from stressrank.core.compiled import compiled
from stressrank.sources.proteins.alignment import Aligner
from stressrank.sources.proteins.repeats import mask_repeats
from stressrank.sources.proteins.scoring import GAP_EXTEND, GAP_OPEN, SUBSTITUTIONS, bits
from stressrank.sources.proteins.words import NO_WORD, WordIndex, codes_of, words_of

# Chance hits grow with the reference, so the limit is on how many chance would give.
MAX_E_VALUE = 1e-5
_CANDIDATES = 32
_QUERIES_PER_BATCH = 200
# With gaps, neighbouring words fail less often together.
_SHAPES = np.array([[0, 1, 2, 4, 5, 7], [0, 1, 3, 6, 8, 9]])
# Two shared words count as one stretch if they lie on diagonals this close.
_BAND = 16


class SeededSearcher:
    def __init__(self, references: dict[int, str]) -> None:
        self._rows = np.array(list(references))
        self._references = [mask_repeats(letters) for letters in references.values()]
        self._residues = sum(map(len, references.values()))
        self._index = WordIndex.of(self._references, _SHAPES)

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
        candidates = _candidates(words_of(codes_of(masked), _SHAPES), self._index, len(self._references))
        if not len(candidates):
            return []
        scores = bits(Aligner([self._references[number] for number in candidates]).scores(masked))
        is_significant = len(query) * self._residues * np.exp2(-scores) <= MAX_E_VALUE
        return list(zip(self._rows[candidates[is_significant]].tolist(), scores[is_significant].tolist(), strict=True))


def identity(first: str, second: str) -> float:
    """The share of identical residues in the two proteins' best local alignment."""
    return _identity(codes_of(first), codes_of(second), SUBSTITUTIONS)


@compiled
def _candidates(query: np.ndarray, index: WordIndex, references: int) -> np.ndarray:
    """The references that share the most words with the query along one diagonal. Chance scatters its words."""
    in_line = np.zeros(references, np.int32)
    last_diagonal = np.full(references, -2 * len(query) - _BAND, np.int32)
    last_start = np.zeros(references, np.int32)
    for start in range(len(query)):
        for word in query[start]:
            if word == NO_WORD:
                continue
            for place in index.places[index.first_place[word] : index.first_place[word + 1]]:
                reference = index.owner[place]
                if abs(place - start - last_diagonal[reference]) < _BAND:
                    # Words that overlap are hardly two pieces of evidence.
                    in_line[reference] += min(start - last_start[reference], 4)
                last_diagonal[reference] = place - start
                last_start[reference] = start
    found = np.flatnonzero(in_line)
    return found[np.argsort(-in_line[found], kind="mergesort")[:_CANDIDATES]]


@compiled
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
