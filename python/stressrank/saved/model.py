"""A saved model, opened: its genes' rankings, and its scorers for new evidence."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.id_map import read_id_map
from stressrank.io.ids import GeneIndex, read_gene_index
from stressrank.io.labels import Labels
from stressrank.io.layers import Layer
from stressrank.io.model_folder import open_manifest
from stressrank.io.proteins import read_numbered
from stressrank.learn.default.views import Lens
from stressrank.learn.evidence import NEW, Evidence
from stressrank.learn.scorer import CONTRIBUTION, NO, YES, Scorer
from stressrank.learn.verdict import UNTESTED
from stressrank.protocol.plan import SEQUENCE_LAYERS
from stressrank.saved.new_layers import like_the_models
from stressrank.saved.packing import load_scorer

_OF_A_RANKING = ["rank", "best_rank", "worst_rank"]


class SavedModel:
    def __init__(self, folder: Path, id_map: Path | None = None) -> None:
        self.folder, self.manifest = folder, open_manifest(folder)
        self._id_maps = [folder / "id_map.tsv" if self.has("id_map.tsv") else None, id_map]
        self.stresses = list(self.manifest.stresses)
        self.labels = Labels.load(folder / "labels.json")
        self._scorers: dict[tuple[str, str], Scorer] = {}
        self._lenses: dict[str, Lens] = {}
        self._rankings: dict[str, pd.DataFrame] = {}

    def has(self, name: str) -> bool:
        """Goes by the manifest, since a file that it does not list was not checked."""
        return name in self.manifest.checksums

    @cached_property
    def index(self) -> GeneIndex:
        if self.has("genes.txt"):
            return read_gene_index(self.folder / "genes.txt", *self._id_maps)
        return GeneIndex(self.labels.gene_ids, [row for path in self._id_maps for row in read_id_map(path)])

    @cached_property
    def references(self) -> dict[int, str]:
        return read_numbered(self.folder / "references.faa") if self.has("references.faa") else {}

    @cached_property
    def _sequences(self) -> np.ndarray:
        """Each gene's protein, or nothing. Format 1 scores every protein anew, and so needs none."""
        if self.manifest.format == 1 or "proteins" not in self.manifest.layers:
            return np.full(len(self.labels.gene_ids), "", object)
        return pd.read_parquet(self.folder / "_evidence/proteins/aside.parquet")["sequence"].to_numpy(object)

    @cached_property
    def _position_of_sequence(self) -> dict[str, int]:
        unlabelled = {letters: position for position, letters in enumerate(self._sequences) if letters}
        return unlabelled | {letters: position for position, letters in self.references.items()}

    def notes(self, scorers: Mapping[str, Scorer]) -> list[str]:
        """What to tell whoever gets answers from these of its scorers."""
        notes = []
        if among := [stress for stress, scorer in scorers.items() if scorer.summary["background"] == "labelled"]:
            notes.append(
                f"For {examples(among, 12)}, the model learnt among stress genes only. It tells which stress a "
                "stress gene answers to, not whether a gene is a stress gene at all."
            )
        if self.manifest.format == 1:
            notes.append(
                "This model is in format 1. Its precision and recall count the proteins that now get no call, and "
                "a gene's score by ID differs from that of its protein. Run the pipeline again to renew it."
            )
        return notes

    def ranking(self, stress: str) -> pd.DataFrame:
        """In the order of the genes, with their calls."""
        if stress not in self._rankings:
            table = pd.read_parquet(self.folder / self.manifest.stresses[stress] / "ranking.parquet").sort_index()
            if "predicted" not in table:
                calls = np.where(table["score"] >= self.scorer(stress).threshold, YES, NO)
                table.insert(table.columns.get_loc("known") + 1, "predicted", calls)
            self._rankings[stress] = table
        return self._rankings[stress]

    def scorer(self, stress: str, kind: str = "full") -> Scorer:
        if (stress, kind) not in self._scorers:
            self._scorers[stress, kind] = load_scorer(self.folder / self.manifest.stresses[stress] / kind, self._lenses)
        return self._scorers[stress, kind]

    def sequence_scorer(self, stress: str) -> Scorer | None:
        if set(self.manifest.layers) <= SEQUENCE_LAYERS:
            return self.scorer(stress)
        return self.scorer(stress, "sequence") if self.has(f"{self.manifest.stresses[stress]}/sequence.json") else None

    def evidence(self, layers: Sequence[Layer], gene_ids: Sequence[str]) -> tuple[Evidence, list[str]]:
        """These layers as the model's scorers take them, and notes on what was changed."""
        positions = np.array([next(iter(self.index.find(name)), NEW) for name in gene_ids], int)
        for layer in layers:
            if layer.name == "proteins" and layer.links:
                positions = self._by_protein(positions, layer)
        fitted, notes = [], []
        for layer in layers:
            if layer.name in self.manifest.layers:
                own, said = like_the_models(layer, self.folder / "_evidence" / layer.name, positions)
                fitted.append(own)
                notes += said
        return Evidence(fitted or layers, positions), notes

    def _by_protein(self, by_id: np.ndarray, proteins: Layer) -> np.ndarray:
        """A gene is the model's own by its exact protein, or else by its ID, unless its protein is unrelated."""
        assert proteins.links
        hits = proteins.links.matrix.tocoo()
        related = np.isin(np.arange(len(by_id)), hits.row[hits.col == by_id[hits.row]])
        positions = by_id.copy()
        for row, letters in enumerate(proteins.aside["sequence"].tolist()):
            named = by_id[row]
            if named != NEW and letters in ("", self._sequences[named]):
                continue
            unrelated = named in self.references and not related[row]
            copies_another = self.manifest.format > 1 and letters in self._position_of_sequence
            if named == NEW or unrelated or copies_another:
                positions[row] = self._position_of_sequence.get(letters, NEW)
        return positions

    def choose_scorer(self, stress: str, evidence: Evidence) -> tuple[Scorer, list[str]]:
        """The full one if the evidence allows it, and otherwise that for sequences, with a note that says so."""
        if not (lacking := self.scorer(stress).lacking(evidence)):
            return self.scorer(stress), []
        if (scorer := self.sequence_scorer(stress)) is None or scorer.lacking(evidence):
            raise InputError(f"The model needs evidence that was not given: {examples(lacking, 12)}.")
        return scorer, [
            f"The sequence-only model was used for new proteins, since the full one needs {examples(lacking, 12)}."
        ]

    def score(
        self, stress: str, scorer: Scorer, evidence: Evidence, gene_ids: Sequence[str], cpus: int = 1
    ) -> pd.DataFrame:
        table = scorer.score(evidence, cpus)
        table.insert(0, "gene_id", gene_ids)
        table.insert(2, "known", np.isin(evidence.positions, self.labels.known[stress]) * 1)
        if not set(scorer.needs) <= SEQUENCE_LAYERS or self.manifest.format == 1:
            return table
        return self._with_stored_answers(stress, table, evidence)

    def _with_stored_answers(self, stress: str, table: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
        """The protein of one of the model's own genes gets that gene's answer, from all its evidence."""
        letters = evidence.layers["proteins"].aside["sequence"].to_numpy(object)
        is_own = (evidence.positions != NEW) & (letters != "") & (letters == self._sequences[evidence.positions])
        stored = self.ranking(stress).take(evidence.positions[is_own]).drop(columns=_OF_A_RANKING)
        stored = stored.set_axis(table.index[is_own]).assign(gene_id=table["gene_id"][is_own])
        unused_layers = {name: 0.0 for name in stored if name.startswith(CONTRIBUTION) and name not in table}
        answers = pd.concat([stored, table[~is_own].assign(**unused_layers)]).sort_index()
        if unused_layers:
            answers["scored_from"] = np.where(is_own, "all evidence", "sequence")
        return answers


def quality(scorer: Scorer) -> dict[str, Any]:
    """How the scorer did on its own run's held-out genes, at thresholds chosen without them."""
    own = {row["folds"]: row for row in scorer.metrics if row["method"] == scorer.summary["model"]}
    family = own.get("family", {}).get("auroc", np.nan)
    return {
        "threshold": scorer.threshold,
        **{name: own["random"][name] for name in ("precision", "recall", "auroc")},
        "family_auroc": None if np.isnan(family) else family,
        "family_background": own.get("family", {}).get("background"),
        **{name: scorer.summary[name] for name in ("background", "positives", "compared")},
        "verdict": scorer.summary.get("verdict", UNTESTED),
        "evidence": list(scorer.needs),
    }
