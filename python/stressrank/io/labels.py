"""Known stress genes."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import read_json, write_json
from stressrank.io.ids import gene_ids
from stressrank.io.stress_names import OTHER, stresses_of
from stressrank.io.tables import GENE_HEADINGS, read_table

UNLABELLED, POSITIVE, OTHER_STRESS = 0, 1, 2
_MEMBERSHIP = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}
_STRESS_HEADINGS = ("stress", "label", "trait")


@dataclass(frozen=True)
class Labels:
    """Labels joined to the genes to rank."""

    gene_ids: list[str]
    known: dict[str, list[int]]
    to_rank: list[str]
    # Genes that one ID names, in the labels or the ID map, share labels and evidence, so they share a fold.
    twins: list[list[int]]
    # Known genes that the protocol keeps out of training and testing.
    set_aside: list[int] = field(default_factory=list)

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
    def load(cls, path: Path) -> "Labels":
        return cls(**read_json(path))


def read_labels(path: Path, stresses: list[str]) -> pd.DataFrame:
    """Rows of `gene_id` and lower-case `stress`. A bare list takes the one stress in `stresses`."""
    table = read_table(path, GENE_HEADINGS + _STRESS_HEADINGS, header=False)
    ids = gene_ids(table)
    if table.cells.shape[1] > 1:
        column = table.column(*_STRESS_HEADINGS, position=1 if table.cells.shape[1] == 2 else None)
        stress = stresses_of(table.require_filled(column, "stress"), stresses)
        if column.str.lower().isin(_MEMBERSHIP).all():
            if len(stresses) != 1:
                raise InputError(f"{table.name} says yes or no for each gene, so name its one stress with --stress.")
            stress = column.str.lower().map(_MEMBERSHIP).map({True: stresses[0], False: OTHER})
    elif len(stresses) == 1:
        stress = stresses[0]
    else:
        raise InputError(f"{table.name} is a bare list of genes, so name its one stress with --stress.")
    labels = pd.DataFrame({"gene_id": ids, "stress": stress}).explode("stress")
    return labels.dropna().astype("str").drop_duplicates()
