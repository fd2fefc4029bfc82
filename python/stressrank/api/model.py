"""`stressrank.load_model`."""

import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from stressrank.api.arguments import FilePath, Sequences, as_file
from stressrank.io.proteins import read_proteins
from stressrank.saved.model import SavedModel, quality
from stressrank.saved.proteins import ProteinScorer


class Model:
    """A saved model.

    Attributes
    ----------
    stresses : Those that it ranks for.
    """

    def __init__(self, saved: SavedModel, cpus: int) -> None:
        self._saved = saved
        self._cpus = cpus
        self.stresses: list[str] = list(saved.stresses)

    @cached_property
    def _scorer(self) -> ProteinScorer:
        return ProteinScorer(self._saved, self._cpus)

    @property
    def quality(self) -> dict[str, dict[str, Any]]:
        """By stress: the threshold for a new protein, and the figures on the training run's held-out genes."""
        return {stress: quality(scorer) for stress, scorer in self._scorer.scorers.items()}

    def predict(self, proteins: Sequences, reasons: bool = False) -> pd.DataFrame:
        """Score proteins, as `stressrank predict` does.

        Parameters
        ----------
        proteins : A FASTA file, or a dictionary of sequences by name.
        reasons : Add each score's reasons and the nearest known gene.

        Returns
        -------
        A row a gene, with each stress's `_score`, `_predicted` and `_known`. Its `attrs["notes"]` says how far to
        trust them.
        """
        with tempfile.TemporaryDirectory() as folder:
            read = read_proteins(as_file("proteins", proteins, Path(folder) / "proteins"), self._saved.index)
        table = pd.concat(self._scorer.side_by_side(read.sequences, reasons)).set_index("gene_id")
        table.attrs["notes"] = read.notes + self._scorer.notes
        return table


def load_model(path: FilePath, cpus: int | None = None) -> Model:
    """Open a run's `model` folder.

    Examples
    --------
    >>> model = stressrank.load_model("results/model")
    >>> model.predict({"my_gene": "MSSGQQRREVLAAGIVGLLLAQW"})
    """
    return Model(SavedModel(Path(path).expanduser()), cpus or os.cpu_count() or 1)
