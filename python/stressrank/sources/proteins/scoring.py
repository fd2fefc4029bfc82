"""How alignments of proteins are scored."""

from collections.abc import Sequence

import numpy as np
from scoring_matrices import ScoringMatrix

from stressrank.io.proteins import AMINO_ACIDS

LETTERS = AMINO_ACIDS + "X"
SUBSTITUTIONS = np.array(ScoringMatrix.from_name("BLOSUM62").shuffle(LETTERS), int)
# What a gap's first residue costs, and each further one.
GAP_OPEN = 12
GAP_EXTEND = 1
_SELF_SCORES = dict(zip(AMINO_ACIDS, SUBSTITUTIONS.diagonal().tolist(), strict=False))
# Karlin and Altschul's constants for BLOSUM62 with gaps of 11 and 1.
_LAMBDA = 0.267
_K = 0.041
MIN_BITS = 25


def bits(raw_scores: np.ndarray) -> np.ndarray:
    return (_LAMBDA * raw_scores - np.log(_K)) / np.log(2)


def self_bits(sequences: Sequence[str]) -> np.ndarray:
    # Numba is slow to import, which the input check need not wait for.
    from stressrank.sources.proteins.repeats import mask_repeats

    masked = map(mask_repeats, sequences)
    scores = [sum(letters.count(residue) * score for residue, score in _SELF_SCORES.items()) for letters in masked]
    return bits(np.array(scores))
