"""A saved model's folder. This is the only place that knows its layout, which docs/models.md describes."""

import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stressrank.core.blocks import Block, Learnt, Sequences
from stressrank.core.catalogue import Catalogue
from stressrank.core.evidence import Evidence
from stressrank.core.labels import Labels
from stressrank.core.layers import Layer, for_bare_proteins, load_layers
from stressrank.io.files import read_json, safe_name, sha256, write_json, write_lines
from stressrank.io.id_map import id_map_lines, read_id_map
from stressrank.io.ids import GeneIndex, read_gene_index
from stressrank.io.proteins import read_numbered
from stressrank.protocol import Protocol, read_protocol
from stressrank.sources.proteins.esm_files import ESM_FILES
from stressrank.sources.references.reference import Reference
from stressrank.sources.references.source import References
from stressrank.version import __version__

FORMAT = 2
MANIFEST = "model.json"
ESM = "_esm"
_LABELS = "labels.json"
_GENES = "genes.txt"
_ID_MAP = "id_map.tsv"
_REFERENCES = "references.faa"
_PROTOCOL = "evidence.json"
_CATALOGUE = "catalogue.parquet"
_LAYERS = "_evidence"
_SPECIES = "_species"
# A stress's folder cannot have one of these names.
TOP_FILES = {MANIFEST, _LABELS, _GENES, _ID_MAP, _REFERENCES, _PROTOCOL, _CATALOGUE}

# In each stress's folder: its ranking, and its scorers for all the evidence and for bare proteins.
_RANKING = "ranking.parquet"
FULL = "full"
SEQUENCE = "sequence"


class Packed(NamedTuple):
    """A scorer as plain data. `tree` can be written as JSON, and refers to `arrays` by key."""

    tree: Any
    arrays: dict[str, np.ndarray]


@dataclass(frozen=True)
class Manifest:
    # Each stress's folder.
    stresses: dict[str, str]
    # The evidence that the model was made from, and the part of it that a bare protein gives.
    layers: list[str]
    sequence_layers: list[str]
    simulated: bool
    checksums: dict[str, str]
    format: int = FORMAT
    stressrank: str = __version__


class ModelFolder:
    """Reads the current format. An older one has a subclass, which converts what it reads."""

    # What to tell whoever uses the model.
    notes: Sequence[str] = ()

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path = path
        self.manifest = Manifest(**manifest)

    def has(self, name: str) -> bool:
        """Goes by the manifest, since a file that it does not list was not checked."""
        return name in self.manifest.checksums

    def damaged_files(self) -> list[str]:
        needed = [_LABELS, *(f"{folder}/{FULL}.json" for folder in self.manifest.stresses.values())]
        damaged = [name for name in needed if not self.has(name)]
        for name, checksum in self.manifest.checksums.items():
            if not (self.path / name).is_file() or sha256(self.path / name) != checksum:
                damaged.append(name)
        return damaged

    @property
    def esm(self) -> Path | None:
        return self.path / ESM if self.has(f"{ESM}/{ESM_FILES[0]}") else None

    @property
    def id_map(self) -> Path | None:
        return self.path / _ID_MAP if self.has(_ID_MAP) else None

    def labels(self) -> Labels:
        return Labels.load(self.path / _LABELS)

    def index(self, further_id_map: Path | None) -> GeneIndex:
        return read_gene_index(self.path / _GENES, self.id_map, further_id_map)

    def references(self) -> dict[int, str]:
        """The known genes' proteins, by row."""
        return read_numbered(self.path / _REFERENCES) if self.has(_REFERENCES) else {}

    def protocol(self) -> Protocol:
        """It says how the model's evidence was made."""
        return read_protocol(self.path / _PROTOCOL)

    def catalogue(self) -> Catalogue:
        return Catalogue.load_or_bare(self.path / _CATALOGUE if self.has(_CATALOGUE) else None, self.labels().gene_ids)

    def species(self) -> list[Reference]:
        names = [name for name in self.manifest.checksums if name.startswith(f"{_SPECIES}/")]
        return [Reference.load(self.path / name).unlinked() for name in sorted(names)]

    def learnt_from_species(self) -> dict[str, Any]:
        learnt = self.layer(References.name, only=Learnt).block(Learnt)
        assert learnt
        return learnt.state

    def layer_folder(self, name: str) -> Path:
        return self.path / _LAYERS / name

    def layer(self, name: str, only: type[Block] = Block) -> Layer:
        return Layer.load(self.layer_folder(name), only)

    def proteins_with_answers(self) -> dict[int, str]:
        """By row, the proteins that get their gene's stored answer."""
        layers = [self.layer(name, only=Sequences) for name in self.manifest.layers]
        if not layers:
            return {}
        return {row: letters for row, letters in enumerate(Evidence(layers).sequences) if letters}

    def ranking(self, stress: str) -> pd.DataFrame:
        """In the order of the genes, with their calls."""
        return pd.read_parquet(self.path / self.manifest.stresses[stress] / _RANKING).sort_index()

    def has_scorer(self, stress: str, kind: str) -> bool:
        return self.has(f"{self.manifest.stresses[stress]}/{kind}.json")

    def scorer(self, stress: str, kind: str) -> Packed:
        folder = self.path / self.manifest.stresses[stress]
        with np.load(folder / f"{kind}.npz", allow_pickle=False) as arrays:
            return Packed(read_json(folder / f"{kind}.json"), dict(arrays))


def write_stress(folder: Path, scorers: dict[str, Packed], ranking: pd.DataFrame) -> None:
    """One stress's part of a model. `scorers` are by kind."""
    for kind, packed in scorers.items():
        write_json(packed.tree, folder / f"{kind}.json", indent=None)
        _write_arrays(packed.arrays, folder / f"{kind}.npz")
    ranking.to_parquet(folder / _RANKING, index=True)


def _write_arrays(arrays: dict[str, np.ndarray], path: Path) -> None:
    """As `np.savez_compressed`, which takes three times as long for a slightly smaller file."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


@dataclass(frozen=True)
class ModelParts:
    """The files of a run that go into its model."""

    # It holds each stress's folder from `write_stress`.
    stresses: Path
    labels: Path
    genes: Path
    protocol: Path
    layers: Sequence[Path]
    references: Path | None
    esm: Path | None
    id_map: Path | None
    species: Sequence[Path]
    catalogue: Path | None


def write_model(parts: ModelParts, folder: Path, simulated: bool) -> None:
    shutil.copytree(parts.stresses, folder)
    shutil.copyfile(parts.labels, folder / _LABELS)
    shutil.copyfile(parts.genes, folder / _GENES)
    shutil.copyfile(parts.protocol, folder / _PROTOCOL)
    for layer in parts.layers:
        shutil.copytree(layer, folder / _LAYERS / Layer.load(layer, only=Sequences).name)
    if parts.references:
        shutil.copyfile(parts.references, folder / _REFERENCES)
    for reference in parts.species:
        (folder / _SPECIES).mkdir(exist_ok=True)
        shutil.copyfile(reference, folder / _SPECIES / reference.name)
    if parts.catalogue:
        shutil.copyfile(parts.catalogue, folder / _CATALOGUE)
    if parts.id_map:
        write_lines(id_map_lines(read_id_map(parts.id_map)), folder / _ID_MAP)
    if parts.esm:
        (folder / ESM).mkdir()
        for name in ESM_FILES:
            shutil.copyfile(parts.esm / name, folder / ESM / name)

    layers = load_layers(parts.layers, only=Sequences)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    manifest = Manifest(
        stresses={stress: safe_name(stress) for stress in Labels.load(parts.labels).to_rank},
        layers=[layer.name for layer in layers],
        sequence_layers=[layer.name for layer in for_bare_proteins(layers)],
        simulated=simulated,
        checksums={path.relative_to(folder).as_posix(): sha256(path) for path in files},
    )
    write_json(asdict(manifest), folder / MANIFEST)
