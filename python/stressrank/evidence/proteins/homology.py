"""Similarity of proteins to a reference set, by Smith-Waterman alignment.

The cost grows with queries times references, and no program is needed that pip does not install.
"""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopal
from scipy import sparse
from scoring_matrices import ScoringMatrix

from stressrank.io.proteins import AMINO_ACIDS

_BLOSUM = ScoringMatrix.from_name("BLOSUM62")
_SELF_SCORES = {letter: _BLOSUM[letter, letter] for letter in AMINO_ACIDS}
# Karlin and Altschul's constants for BLOSUM62 with gaps of 11 and 1.
_LAMBDA, _K = 0.267, 0.041
MIN_BITS = 25
_WINDOW = 12
_MIN_ENTROPY = 2.2


def bits(raw_scores: np.ndarray) -> np.ndarray:
    return (_LAMBDA * raw_scores - np.log(_K)) / np.log(2)


def self_bits(sequences: Sequence[str]) -> np.ndarray:
    masked = map(mask_repeats, sequences)
    return bits(np.array([sum(letters.count(a) * score for a, score in _SELF_SCORES.items()) for letters in masked]))


def mask_repeats(sequence: str) -> str:
    """X for unusual residues and for stretches of few kinds of residue, which match without being related."""
    letters = np.frombuffer(sequence.encode(), np.uint8)
    kinds = letters[:, None] == np.frombuffer(AMINO_ACIDS.encode(), np.uint8)
    masked = ~kinds.any(axis=1)
    if len(letters) >= _WINDOW:
        running = np.cumsum(np.vstack([np.zeros(20, np.int32), kinds]), axis=0)
        shares = np.arange(1, _WINDOW + 1) / _WINDOW
        entropy = np.append(0, -shares * np.log2(shares))[running[_WINDOW:] - running[:-_WINDOW]].sum(axis=1)
        masked |= np.convolve(entropy < _MIN_ENTROPY, np.ones(_WINDOW)) > 0
    # A long masked stretch parts two matches as well as a longer one, and costs less to align.
    return re.sub("X{11,}", "X" * 10, np.where(masked, ord("X"), letters).astype(np.uint8).tobytes().decode())


class Searcher:
    def __init__(self, references: Sequence[str]) -> None:
        masked = [mask_repeats(letters) for letters in references]
        # Sequences are aligned side by side, which wastes least when the longest go first.
        order = np.argsort([-len(letters) for letters in masked], kind="stable")
        self._database = pyopal.Database([masked[reference] for reference in order])
        self._aligner = pyopal.Aligner(_BLOSUM, gap_open=12, gap_extend=1)
        self._restore = np.argsort(order)

    def search(self, queries: Sequence[str], cpus: int = 1) -> sparse.csr_array:
        """Bit scores of at least MIN_BITS, queries by references."""
        with ThreadPoolExecutor(cpus) as pool:
            rows = [sparse.csr_array((0, len(self._restore)), dtype=np.float32), *pool.map(self._row, queries)]
        return sparse.vstack(rows, format="csr")

    def _row(self, query: str) -> sparse.csr_array:
        results = self._aligner.align(
            mask_repeats(query), self._database, mode="score", overflow="simple", algorithm="sw"
        )
        scores = bits(np.array([result.score for result in results]))[self._restore].astype(np.float32)
        return sparse.csr_array(np.where(scores >= MIN_BITS, scores, 0)[None])
