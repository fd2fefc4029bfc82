"""Similarity of proteins to the labelled ones, by Smith-Waterman alignment.

Even a faint likeness counts here. So one short word is enough to try a reference, and it is aligned if the stretch
round that word scores well. No program is needed that pip does not install.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from stressrank.core.compiled import compiled
from stressrank.sources.proteins.alignment import Aligner
from stressrank.sources.proteins.repeats import mask_repeats
from stressrank.sources.proteins.scoring import MIN_BITS, SUBSTITUTIONS, bits
from stressrank.sources.proteins.words import NO_WORD, WordIndex, codes_of, words_of

_MAX_BLOCK = 10
# Up to this, aligning every pair is as quick.
_FEW_RESIDUES = 60_000
_SHAPES = np.array([[0, 1, 2, 4, 5, 7], [0, 1, 3, 6, 8, 9], [0, 1, 2, 3, 7, 10], [0, 3, 4, 8, 10, 11]])
# In raw scores: a stretch ends where it has fallen this far from its best, and leads to an alignment from the second.
_DROP = 16
_LEAST_STRETCH = 54


class Searcher:
    def __init__(self, references: Sequence[str], every_pair: bool = False) -> None:
        self._references = [mask_repeats(letters) for letters in references]
        self._lookup: Aligner | WordIndex
        if every_pair or sum(map(len, references)) <= _FEW_RESIDUES:
            self._lookup = Aligner(self._references)
        else:
            self._lookup = WordIndex.of(self._references, _SHAPES)

    def search(self, queries: Sequence[str], cpus: int = 1) -> sparse.csr_array:
        """Bit scores of at least MIN_BITS, queries by references."""
        size = min(len(queries) // (4 * cpus) + 1, _MAX_BLOCK)
        blocks = (queries[start : start + size] for start in range(0, len(queries), size))
        with ThreadPoolExecutor(cpus) as pool:
            rows = [sparse.csr_array((0, len(self._references)), dtype=np.float32), *pool.map(self._rows, blocks)]
        return sparse.vstack(rows, format="csr")

    def _rows(self, queries: Sequence[str]) -> sparse.csr_array:
        scores = bits(np.array([self._scores(mask_repeats(query)) for query in queries])).astype(np.float32)
        return sparse.csr_array(np.where(scores >= MIN_BITS, scores, 0))

    def _scores(self, masked: str) -> np.ndarray:
        if isinstance(self._lookup, Aligner):
            return self._lookup.scores(masked)
        codes = codes_of(masked)
        scores = np.zeros(len(self._references))
        _score_stretches(codes, words_of(codes, _SHAPES), self._lookup, SUBSTITUTIONS, scores)
        likely = np.flatnonzero(scores >= _LEAST_STRETCH)
        if len(likely):
            scores[likely] = Aligner([self._references[number] for number in likely]).scores(masked)
        return scores


@compiled
def _score_stretches(
    query: np.ndarray, words: np.ndarray, index: WordIndex, substitutions: np.ndarray, best: np.ndarray
) -> None:
    """Fills in each reference's best stretch without gaps, round a word that it shares with the query."""
    codes, owner, first_place, places = index
    for start in range(len(query)):
        for word in words[start]:
            if word == NO_WORD:
                continue
            for entry in range(first_place[word], first_place[word + 1]):
                place = places[entry]
                ahead = min(len(query) - start, len(codes) - place)
                score = _extend(query, start, codes, place, 1, ahead, substitutions)
                score += _extend(query, start - 1, codes, place - 1, -1, min(start, place), substitutions)
                best[owner[place]] = max(best[owner[place]], score)


@compiled
def _extend(
    query: np.ndarray, start: int, codes: np.ndarray, place: int, step: int, room: int, substitutions: np.ndarray
) -> int:
    score = 0
    best = 0
    for distance in range(room):
        score += substitutions[query[start + step * distance], codes[place + step * distance]]
        best = max(best, score)
        if score < best - _DROP:
            break
    return best
