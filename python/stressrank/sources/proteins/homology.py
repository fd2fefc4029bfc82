"""Similarity of proteins to a reference set, by Smith-Waterman alignment.

The cost grows with queries times references, and no program is needed that pip does not install.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from stressrank.sources.proteins.alignment import Aligner
from stressrank.sources.proteins.scoring import MIN_BITS, bits, mask_repeats

_MAX_BLOCK = 10


class Searcher:
    def __init__(self, references: Sequence[str]) -> None:
        self._references = len(references)
        self._aligner = Aligner([mask_repeats(letters) for letters in references])

    def search(self, queries: Sequence[str], cpus: int = 1) -> sparse.csr_array:
        """Bit scores of at least MIN_BITS, queries by references."""
        size = min(len(queries) // (4 * cpus) + 1, _MAX_BLOCK)
        blocks = (queries[start : start + size] for start in range(0, len(queries), size))
        with ThreadPoolExecutor(cpus) as pool:
            rows = [sparse.csr_array((0, self._references), dtype=np.float32), *pool.map(self._rows, blocks)]
        return sparse.vstack(rows, format="csr")

    def _rows(self, queries: Sequence[str]) -> sparse.csr_array:
        scores = bits(np.array([self._aligner.scores(mask_repeats(query)) for query in queries])).astype(np.float32)
        return sparse.csr_array(np.where(scores >= MIN_BITS, scores, 0))
