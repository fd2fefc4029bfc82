"""Everything the user gave, and what the run will do with it."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.labels import Labels
from stressrank.io.samples import Sheet
from stressrank.protocol import Protocol


@dataclass(frozen=True)
class Inputs:
    """Named as the pipeline's parameters are."""

    labels: Path | None = None
    stress: list[str] = field(default_factory=list)
    background: str | None = None
    input: Path | None = None
    counts: tuple[Path, ...] = ()
    # The folders that `counts` came from, where they have been moved since.
    counts_folder: tuple[str, ...] = ()
    de_table: tuple[Path, ...] = ()
    control: str = "control"
    covariates: list[str] = field(default_factory=list)
    trust_samples: list[str] = field(default_factory=list)
    fasta: Path | None = None
    gff: Path | None = None
    chromosome_aliases: Path | None = None
    has_hisat2_index: bool = False
    features: tuple[Path, ...] = ()
    drop_features: list[str] = field(default_factory=list)
    ppi: Path | None = None
    ppi_aliases: Path | None = None
    terms: tuple[Path, ...] = ()
    proteins: Path | None = None
    families: Path | None = None
    id_map: Path | None = None
    protocol: Path | None = None
    has_embeddings: bool = False
    go_annotations: Path | None = None
    go_obo: Path | None = None
    regions: Path | None = None
    model: Path | None = None


@dataclass
class Checked:
    """Filled in as far as the inputs allow."""

    protocol: Protocol = field(default_factory=Protocol)
    sheet: Sheet | None = None
    index: GeneIndex | None = None
    counts: pd.DataFrame | None = None
    labels: Labels | None = None
    families: pd.DataFrame | None = None
    proteins: dict[int, str] = field(default_factory=dict)
    references: dict[int, str] = field(default_factory=dict)
    exons: pd.DataFrame | None = None
    regions: pd.DataFrame | None = None
    # For each source of evidence, the genes that it may know something about.
    coverage: list[np.ndarray] = field(default_factory=list)
    stresses: list[str] = field(default_factory=list)
    fits: int = 0
    correct_batches: bool = False
    network_groups: list[str] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
