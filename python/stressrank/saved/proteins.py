"""Scoring bare proteins with a saved model, by the same steps as the pipeline."""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stressrank.core.layers import Layer
from stressrank.errors import InputError, examples
from stressrank.saved.folder import ModelFolder
from stressrank.saved.model import SavedModel
from stressrank.sources.proteins.embeddings import Embeddings, embedding_vectors
from stressrank.sources.proteins.hits import ReferenceProteins
from stressrank.sources.proteins.homology import Searcher
from stressrank.sources.proteins.seeded_search import SeededSearcher
from stressrank.sources.proteins.source import Proteins, describe_proteins
from stressrank.sources.references.source import BY_PROTEINS, References, Search

if TYPE_CHECKING:
    from stressrank.sources.proteins.esm import Esm

PROTEINS_PER_PART = 2000


class ProteinScorer:
    def __init__(self, model: SavedModel, cpus: int) -> None:
        self.model = model
        self.cpus = cpus
        found = {stress: model.sequence_scorer(stress) for stress in model.stresses}
        self.scorers = {stress: scorer for stress, scorer in found.items() if scorer}
        if not self.scorers:
            raise InputError(
                "This model cannot score proteins: it was made without --proteins, or with too few of them."
            )
        self.notes = self._notes()
        self._searcher = Searcher(list(model.references.values()), model.folder.protocol().proteins.every_pair)
        self._references = ReferenceProteins.of(model.references) if model.references else None
        searches_species = {References.name, BY_PROTEINS} & set(model.manifest.sequence_layers)
        self._species = SpeciesSearch(model.folder) if searches_species else None
        self._esm = _open_esm(model.folder.esm, cpus) if model.folder.esm else None

    def score(self, sequences: dict[str, str]) -> dict[str, pd.DataFrame]:
        """A table per stress. A protein's scores do not depend on the others."""
        names = list(sequences)
        evidence, _ = self.model.evidence(self._layers(list(sequences.values())), names)
        return {stress: self.model.score(stress, scorer, evidence, names) for stress, scorer in self.scorers.items()}

    def _layers(self, proteins: list[str]) -> list[Layer]:
        genes = len(proteins)
        layers = []
        if self._esm:
            vectors = embedding_vectors(np.arange(genes), self._esm.embed(proteins), genes)
            layers.append(Layer(Embeddings.name, genes, [vectors], from_sequence=True))
        by_row = dict(enumerate(proteins))
        blocks = describe_proteins(by_row, genes)
        if self._references:
            blocks.append(self._references.hits(self._searcher.search(proteins, self.cpus), by_row))
        layers.append(Layer(Proteins.name, genes, blocks, from_sequence=True))
        if self._species:
            layers.append(self._species.layer(by_row, self.cpus))
        return layers

    def _notes(self) -> list[str]:
        manifest = self.model.manifest
        notes = self.model.notes(self.scorers)
        beyond_sequence = [name for name in manifest.layers if name not in manifest.sequence_layers]
        if BY_PROTEINS in manifest.sequence_layers:
            beyond_sequence[beyond_sequence.index(References.name)] = "domain or orthologue-table"
        if beyond_sequence:
            notes.append(
                "New proteins are scored by the sequence-only model: they have no "
                f"{examples(beyond_sequence, 9)} evidence."
            )
        unscored = [stress for stress in self.model.stresses if stress not in self.scorers]
        if unscored:
            notes.append(f"Not scored, having too few known proteins: {examples(unscored)}.")
        return notes

    def in_parts(self, sequences: dict[str, str], size: int) -> Iterator[dict[str, pd.DataFrame]]:
        items = iter(sequences.items())
        while part := dict(islice(items, size)):
            yield self.score(part)

    def side_by_side(self, sequences: dict[str, str], reasons: bool) -> Iterator[pd.DataFrame]:
        """One table of all stresses, a part at a time."""
        return (side_by_side(tables, reasons) for tables in self.in_parts(sequences, PROTEINS_PER_PART))


class SpeciesSearch:
    """A saved model's reference species, ready to be searched."""

    def __init__(self, folder: ModelFolder) -> None:
        self._references = [one for one in folder.species() if one.proteins]
        self._learnt = folder.learnt_from_species()
        self._searchers = {reference.species: SeededSearcher(reference.proteins) for reference in self._references}

    def layer(self, proteins: dict[int, str], cpus: int) -> Layer:
        hits = {species: searcher.search(proteins, cpus) for species, searcher in self._searchers.items()}
        return Search(self._references, hits, proteins, len(proteins)).apply(self._learnt)


def _open_esm(folder: Path, cpus: int) -> Esm:
    if not find_spec("tensorflow"):
        raise InputError("This model uses embeddings, which need TensorFlow: install stressrank with its `deep` extra.")
    from stressrank.sources.proteins.esm import Esm

    return Esm(folder, cpus)


def side_by_side(tables: dict[str, pd.DataFrame], reasons: bool = False) -> pd.DataFrame:
    """One row per gene: `gene_id`, then each stress's columns."""
    brief = ["score", "predicted", "known"]
    blocks = [
        (table.iloc[:, 1:] if reasons else table[brief]).add_prefix(f"{stress}_") for stress, table in tables.items()
    ]
    return pd.concat([next(iter(tables.values()))["gene_id"], *blocks], axis=1)
