"""A saved model, opened: its genes' rankings, and its scorers for new evidence."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stressrank.core.background import LABELLED
from stressrank.core.blocks import NO_ROW, Hits, Sequences
from stressrank.core.catalogue import Catalogue
from stressrank.core.evidence import Evidence
from stressrank.core.layers import Layer
from stressrank.errors import InputError, examples
from stressrank.evaluate.folds import FAMILY, RANDOM
from stressrank.evaluate.verdict import UNTESTED
from stressrank.io.ids import GeneIndex
from stressrank.model.scorer import CONTRIBUTION, Scorer
from stressrank.saved.folder import FULL, SEQUENCE
from stressrank.saved.new_layers import like_the_models
from stressrank.saved.opening import open_folder
from stressrank.saved.own_genes import OwnProteins
from stressrank.saved.store import Unpacker

_OF_A_RANKING = ["rank", "best_rank", "worst_rank"]


class SavedModel:
    def __init__(self, path: Path, id_map: Path | None = None) -> None:
        self.folder = open_folder(path)
        self.manifest = self.folder.manifest
        self.stresses = list(self.manifest.stresses)
        self.labels = self.folder.labels()
        self._id_map = id_map
        self._unpacker = Unpacker()
        self._scorers: dict[tuple[str, str], Scorer] = {}
        self._rankings: dict[str, pd.DataFrame] = {}

    @cached_property
    def index(self) -> GeneIndex:
        return self.folder.index(self._id_map)

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.folder.catalogue()

    @cached_property
    def references(self) -> dict[int, str]:
        return self.folder.references()

    @cached_property
    def _own_proteins(self) -> OwnProteins:
        return OwnProteins(self.folder.proteins_with_answers(), self.references)

    def notes(self, scorers: Mapping[str, Scorer]) -> list[str]:
        """What to tell whoever gets answers from these of its scorers."""
        notes = []
        among_labelled = [stress for stress, scorer in scorers.items() if scorer.summary["background"] == LABELLED]
        if among_labelled:
            notes.append(
                f"For {examples(among_labelled, 12)}, the model learnt among stress genes only. It tells which stress "
                "a stress gene answers to, not whether a gene is a stress gene at all."
            )
        borrowing = [stress for stress, scorer in scorers.items() if not scorer.metrics]
        if borrowing:
            notes.append(
                f"For {examples(borrowing, 12)}, the model learnt from other species and was not tested in this one. "
                "So it gives scores, and no yes or no."
            )
        return [*notes, *self.folder.notes]

    def ranking(self, stress: str) -> pd.DataFrame:
        """In the order of the genes, with their calls."""
        if stress not in self._rankings:
            self._rankings[stress] = self.folder.ranking(stress)
        return self._rankings[stress]

    def scorer(self, stress: str, kind: str = FULL) -> Scorer:
        if (stress, kind) not in self._scorers:
            self._scorers[stress, kind] = self._unpacker.unpack(self.folder.scorer(stress, kind))
        return self._scorers[stress, kind]

    def sequence_scorer(self, stress: str) -> Scorer | None:
        """The one that needs nothing but a protein."""
        if self.manifest.layers == self.manifest.sequence_layers:
            return self.scorer(stress)
        return self.scorer(stress, SEQUENCE) if self.folder.has_scorer(stress, SEQUENCE) else None

    def evidence(self, layers: Sequence[Layer], gene_ids: Sequence[str]) -> tuple[Evidence, list[str]]:
        """These layers as the model's scorers take them, and notes on what was changed."""
        positions = self._positions(layers, gene_ids)
        used = []
        notes = []
        for layer in [*layers, *(one.stand_in for one in layers if one.stand_in)]:
            if layer.name in (*self.manifest.layers, *self.manifest.sequence_layers):
                comparable, on_layer = like_the_models(layer, self.folder, positions)
                used.append(comparable)
                notes += on_layer
        return Evidence(used or layers, positions), notes

    def choose_scorer(self, stress: str, evidence: Evidence) -> tuple[Scorer, list[str]]:
        """The full one if the evidence allows it, and otherwise that for sequences, with a note that says so."""
        lacking = self.scorer(stress).lacking(evidence)
        if not lacking:
            return self.scorer(stress), []
        scorer = self.sequence_scorer(stress)
        if scorer is None or scorer.lacking(evidence):
            raise InputError(f"The model needs evidence that was not given: {examples(lacking, 12)}.")
        note = f"The sequence-only model was used for new proteins, since the full one needs {examples(lacking, 12)}."
        return scorer, [note]

    def score(
        self, stress: str, scorer: Scorer, evidence: Evidence, gene_ids: Sequence[str], cpus: int = 1
    ) -> pd.DataFrame:
        table = scorer.score(evidence, cpus)
        table.insert(0, "gene_id", gene_ids)
        table.insert(2, "known", np.isin(evidence.positions, self.labels.known[stress]).astype(int))
        from_sequence_alone = set(scorer.needs) <= set(self.manifest.sequence_layers)
        if from_sequence_alone and self._own_proteins.with_answers:
            return self._with_stored_answers(stress, table, evidence)
        return table

    def _positions(self, layers: Sequence[Layer], gene_ids: Sequence[str]) -> np.ndarray:
        """Each gene's row among the model's own, or NO_ROW."""
        rows = np.array([next(iter(self.index.find(name)), NO_ROW) for name in gene_ids], int)
        for layer in layers:
            if layer.block(Sequences):
                rows = self._own_proteins.rows(rows, Evidence([layer]).sequences, layer.block(Hits))
        return rows

    def _with_stored_answers(self, stress: str, table: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
        """The protein of one of the model's own genes gets that gene's answer, from all its evidence."""
        is_own = self._own_proteins.have_answers(evidence.positions, evidence.sequences)
        stored = self.ranking(stress).take(evidence.positions[is_own]).drop(columns=_OF_A_RANKING)
        stored.index = table.index[is_own]
        stored["gene_id"] = table["gene_id"][is_own]

        unused_layers = [name for name in stored if name.startswith(CONTRIBUTION) and name not in table]
        new = table[~is_own].assign(**dict.fromkeys(unused_layers, 0.0))
        answers = pd.concat([stored, new]).sort_index()
        if unused_layers:
            answers["scored_from"] = np.where(is_own, "all evidence", "sequence")
        return answers


def quality(scorer: Scorer) -> dict[str, Any]:
    """How the scorer did on its own run's held-out genes, at thresholds chosen without them."""
    by_folds = {row["folds"]: row for row in scorer.metrics if row["method"] == scorer.summary["model"]}
    on_families = by_folds.get(FAMILY, {})
    family_auroc = on_families.get("auroc", np.nan)
    return {
        "threshold": scorer.threshold,
        **{name: by_folds.get(RANDOM, {}).get(name) for name in ("precision", "recall", "auroc")},
        "family_auroc": None if np.isnan(family_auroc) else family_auroc,
        "family_background": on_families.get("background"),
        **{name: scorer.summary[name] for name in ("background", "positives", "compared")},
        "verdict": scorer.summary.get("verdict", UNTESTED),
        "evidence": list(scorer.needs),
    }
