"""Scoring bare proteins with a saved model, by the same steps as the pipeline."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.evidence.proteins.homology import Searcher
from stressrank.evidence.proteins.layer import Homology, embeddings_layer, proteins_layer
from stressrank.saved.model import SavedModel

PROTEINS_PER_PART = 2000


class ProteinScorer:
    def __init__(self, model: SavedModel, cpus: int) -> None:
        self.model, self.cpus = model, cpus
        self.scorers = {stress: scorer for stress in model.stresses if (scorer := model.sequence_scorer(stress))}
        if not self.scorers:
            raise InputError(
                "This model cannot score proteins: it was made without --proteins, or with too few of them."
            )
        self.notes = model.notes(self.scorers)
        if beyond := [name for name in model.manifest.layers if name not in next(iter(self.scorers.values())).needs]:
            self.notes.append(
                f"New proteins are scored by the sequence-only model: they have no {examples(beyond, 9)} evidence."
            )
        if unscored := [stress for stress in model.stresses if stress not in self.scorers]:
            self.notes.append(f"Not scored, having too few known proteins: {examples(unscored)}.")
        self._searcher = Searcher(list(model.references.values()))
        self._homology = Homology.of(self._searcher.search([]), model.references)
        self._esm = None
        if "embeddings" in model.manifest.layers:
            if not find_spec("tensorflow"):
                raise InputError(
                    "This model uses embeddings, which need TensorFlow: install stressrank with its `deep` extra."
                )
            from stressrank.evidence.proteins.esm import Esm

            self._esm = Esm(model.folder / "_esm", cpus)

    def score(self, sequences: dict[str, str]) -> dict[str, pd.DataFrame]:
        """A table per stress. A protein's scores do not depend on the others."""
        names, letters = list(sequences), list(sequences.values())
        homology = replace(self._homology, bits=self._searcher.search(letters, self.cpus))
        layers = [proteins_layer(dict(enumerate(letters)), len(names), homology)]
        if self._esm:
            layers.insert(0, embeddings_layer(np.arange(len(names)), self._esm.embed(letters), len(names)))
        evidence, _ = self.model.evidence(layers, names)
        return {stress: self.model.score(stress, scorer, evidence, names) for stress, scorer in self.scorers.items()}

    def in_parts(self, sequences: dict[str, str], size: int) -> Iterator[dict[str, pd.DataFrame]]:
        items = iter(sequences.items())
        while part := dict(islice(items, size)):
            yield self.score(part)

    def side_by_side(self, sequences: dict[str, str], reasons: bool) -> Iterator[pd.DataFrame]:
        """One table of all stresses, a part at a time."""
        return (side_by_side(tables, reasons) for tables in self.in_parts(sequences, PROTEINS_PER_PART))


def side_by_side(tables: dict[str, pd.DataFrame], reasons: bool = False) -> pd.DataFrame:
    """One row per gene: `gene_id`, then each stress's columns."""
    brief = ["score", "predicted", "known"]
    blocks = [
        (table.iloc[:, 1:] if reasons else table[brief]).add_prefix(f"{stress}_") for stress, table in tables.items()
    ]
    return pd.concat([next(iter(tables.values()))["gene_id"], *blocks], axis=1)
