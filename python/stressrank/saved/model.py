"""A saved model, opened: its genes' rankings, and its scorers for new evidence."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.ids import GeneIndex, read_id_map
from stressrank.io.labels import Labels
from stressrank.io.layers import Layer
from stressrank.io.model_folder import open_manifest
from stressrank.io.proteins import read_numbered
from stressrank.learn.default.views import Lens
from stressrank.learn.evidence import NEW, Evidence
from stressrank.learn.scorer import Scorer
from stressrank.protocol.plan import SEQUENCE_LAYERS
from stressrank.saved.packing import load_scorer


class SavedModel:
    def __init__(self, folder: Path, id_map: Path | None = None) -> None:
        self.folder, self.manifest = folder, open_manifest(folder)
        self._id_maps = [folder / "id_map.tsv" if self.has("id_map.tsv") else None, id_map]
        self.stresses = list(self.manifest.stresses)
        self.labels = Labels.load(folder / "labels.json")
        self._scorers: dict[tuple[str, str], Scorer] = {}
        self._lenses: dict[str, Lens] = {}

    def has(self, name: str) -> bool:
        """Goes by the manifest, since a file that it does not list was not checked."""
        return name in self.manifest.checksums

    @cached_property
    def index(self) -> GeneIndex:
        return GeneIndex(self.labels.gene_ids, [row for path in self._id_maps for row in read_id_map(path)])

    @cached_property
    def references(self) -> dict[int, str]:
        return read_numbered(self.folder / "references.faa") if self.has("references.faa") else {}

    @cached_property
    def _position_of_sequence(self) -> dict[str, int]:
        return {letters: position for position, letters in self.references.items()}

    def ranking(self, stress: str) -> pd.DataFrame:
        """In the order of the genes."""
        return pd.read_parquet(self.folder / self.manifest.stresses[stress] / "ranking.parquet").sort_index()

    def scorer(self, stress: str, kind: str = "full") -> Scorer:
        if (stress, kind) not in self._scorers:
            self._scorers[stress, kind] = load_scorer(self.folder / self.manifest.stresses[stress] / kind, self._lenses)
        return self._scorers[stress, kind]

    def sequence_scorer(self, stress: str) -> Scorer | None:
        if set(self.manifest.layers) <= SEQUENCE_LAYERS:
            return self.scorer(stress)
        return self.scorer(stress, "sequence") if self.has(f"{self.manifest.stresses[stress]}/sequence.json") else None

    def evidence(self, layers: Sequence[Layer], gene_ids: Sequence[str]) -> Evidence:
        """A gene is the model's own by its ID, unless its protein is unrelated, or as a labelled protein's copy."""
        positions = np.array([next(iter(self.index.find(name)), NEW) for name in gene_ids], int)
        for layer in layers:
            if layer.name == "proteins" and layer.links:
                hits = layer.links.matrix.tocoo()
                related = np.isin(np.arange(len(positions)), hits.row[hits.col == positions[hits.row]])
                for row, letters in enumerate(layer.aside["sequence"].tolist()):
                    if positions[row] == NEW or (letters and not related[row] and positions[row] in self.references):
                        positions[row] = self._position_of_sequence.get(letters, NEW)
        return Evidence([layer for layer in layers if layer.name in self.manifest.layers] or layers, positions)

    def choose_scorer(self, stress: str, evidence: Evidence) -> tuple[Scorer, list[str]]:
        """The full one if the evidence allows it, and otherwise that for sequences, with a note that says so."""
        if not (lacking := self.scorer(stress).lacking(evidence)):
            return self.scorer(stress), []
        if (scorer := self.sequence_scorer(stress)) is None or scorer.lacking(evidence):
            raise InputError(f"The model needs evidence that was not given: {examples(lacking, 12)}.")
        return scorer, [f"The sequence-only model was used, since the full one needs {examples(lacking, 12)}."]

    def score(
        self, stress: str, scorer: Scorer, evidence: Evidence, gene_ids: Sequence[str], cpus: int = 1
    ) -> pd.DataFrame:
        table = scorer.score(evidence, cpus)
        table.insert(0, "gene_id", gene_ids)
        table.insert(2, "known", np.isin(evidence.positions, self.labels.known[stress]) * 1)
        return with_calls(table, scorer)


def with_calls(table: pd.DataFrame, scorer: Scorer) -> pd.DataFrame:
    table.insert(
        table.columns.get_loc("known") + 1, "predicted", np.where(table["score"] >= scorer.threshold, "yes", "no")
    )
    return table


def quality(scorer: Scorer) -> dict[str, Any]:
    """How the scorer did on held-out genes, at thresholds chosen without them."""
    own = {row["folds"]: row for row in scorer.metrics if row["method"] == scorer.summary["model"]}
    family = own.get("family", {}).get("auroc", np.nan)
    return {
        "threshold": scorer.threshold,
        **{name: own["random"][name] for name in ("precision", "recall", "auroc")},
        "family_auroc": None if np.isnan(family) else family,
        "family_background": own.get("family", {}).get("background"),
        **{name: scorer.summary[name] for name in ("background", "positives", "compared")},
        "evidence": list(scorer.needs),
    }
