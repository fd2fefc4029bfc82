"""How alignments of proteins are scored."""

import re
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
_WINDOW = 12
_MIN_ENTROPY = 2.2


def bits(raw_scores: np.ndarray) -> np.ndarray:
    return (_LAMBDA * raw_scores - np.log(_K)) / np.log(2)


def self_bits(sequences: Sequence[str]) -> np.ndarray:
    masked = map(mask_repeats, sequences)
    scores = [sum(letters.count(residue) * score for residue, score in _SELF_SCORES.items()) for letters in masked]
    return bits(np.array(scores))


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
