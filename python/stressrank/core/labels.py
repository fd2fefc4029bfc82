"""The known stress genes, joined to the genes to rank."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from stressrank.io.files import read_json, write_json

# A gene's class for one stress.
UNLABELLED = 0
POSITIVE = 1
OTHER_STRESS = 2


@dataclass(frozen=True)
class Labels:
    """`known` gives each stress's genes as rows of `gene_ids`."""

    gene_ids: list[str]
    known: dict[str, list[int]]
    to_rank: list[str]
    # Genes that one ID names, in the labels or the ID map, share labels and evidence, so they share a fold.
    twins: list[list[int]]
    # Known genes that the protocol keeps out of training and testing.
    set_aside: list[int] = field(default_factory=list)
    # Each gene as the labels spell it, or empty. There are none if the labels use the genes' own IDs.
    given_ids: list[str] = field(default_factory=list)
    # By stress: a sentence on the known genes that matched no gene.
    unmatched: dict[str, str] = field(default_factory=dict)
    # For the test on later discoveries: its year, and by stress the genes that became known after it.
    cut_year: int | None = None
    later: dict[str, list[int]] = field(default_factory=dict)

    def until_cut(self) -> Labels:
        known = {stress: sorted(set(genes) - set(self.later.get(stress, []))) for stress, genes in self.known.items()}
        return replace(self, known=known, cut_year=None, later={})

    def classes(self, stress: str | None) -> np.ndarray:
        """Each gene's class for a stress: UNLABELLED, POSITIVE or OTHER_STRESS."""
        classes = np.full(len(self.gene_ids), UNLABELLED)
        for genes in self.known.values():
            classes[genes] = OTHER_STRESS
        if stress is not None:
            classes[self.known[stress]] = POSITIVE
        return classes

    def save(self, path: Path) -> None:
        write_json(asdict(self), path)

    @classmethod
    def load(cls, path: Path) -> Labels:
        return cls(**read_json(path))
