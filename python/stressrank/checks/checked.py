"""What the check has found that the run will do."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stressrank.core.labels import Labels
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.samples import Sheet
from stressrank.protocol import Protocol
from stressrank.saved.folder import ModelFolder
from stressrank.sources.references.reference import Reference
from stressrank.sources.source import Source


@dataclass
class Checked:
    """Filled in as far as the inputs allow."""

    protocol: Protocol = field(default_factory=Protocol)
    model: ModelFolder | None = None
    sheet: Sheet | None = None
    index: GeneIndex | None = None
    counts: pd.DataFrame | None = None
    labels: Labels | None = None
    # The reference species, and the labels of those that proved to be the user's own.
    species: list[Reference] = field(default_factory=list)
    labels_of_references: list[pd.DataFrame] = field(default_factory=list)
    # Rows of `gene` and `term`, from each file of terms.
    terms: list[pd.DataFrame] = field(default_factory=list)
    families: pd.DataFrame | None = None
    proteins: dict[int, str] = field(default_factory=dict)
    references: dict[int, str] = field(default_factory=dict)
    quantifier: str | None = None
    # Rows of `transcript` and `gene_id`, for --transcripts.
    transcript_genes: pd.DataFrame | None = None
    exons: pd.DataFrame | None = None
    # Names as the annotation and the proteins' headers state them, and then a row for each gene, with its position.
    stated_names: list[pd.DataFrame] = field(default_factory=list)
    names: pd.DataFrame | None = None
    term_names: dict[str, str] = field(default_factory=dict)
    regions: pd.DataFrame | None = None
    markers: pd.DataFrame | None = None
    # The sources that will run.
    sources: list[Source] = field(default_factory=list)
    # For each file of evidence, the genes that it may know something about.
    coverage: list[np.ndarray] = field(default_factory=list)
    stresses: list[str] = field(default_factory=list)
    # Those with too few known genes of their own.
    borrowed_stresses: list[str] = field(default_factory=list)
    fits: int = 0
    correct_batches: bool = False
    network_groups: list[str] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
