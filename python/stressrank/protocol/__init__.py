"""A protocol: the YAML file that picks among the pipeline's methods. docs/protocols.md lists the keys."""

from pathlib import Path
from typing import Literal

from pydantic import Field, model_validator

from stressrank.protocol.learning import DESCRIPTOR_NAMES, Learning, Study
from stressrank.protocol.section import Section, read_yaml


class Reads(Section):
    trimmer: Literal["fastp", "trimmomatic"] = "fastp"
    fastqc: bool = False
    sort_alignments: bool = False

    @property
    def needs_alignments(self) -> bool:
        return self.sort_alignments or self.trimmer != "fastp"


class Expression(Section):
    test_corrected_counts: bool = False
    extended_features: bool = True
    summarise: bool = True
    keep_uncorrected_genes: bool = False
    min_network_samples: int = Field(default=15, ge=6)


class Interactions(Section):
    text_mining: bool = False


class Proteins(Section):
    every_pair: bool = False


class KnownGenes(Section):
    single_stress: bool = False
    # CD-HIT goes no lower.
    max_identity: float | None = Field(default=None, ge=0.4, le=1)


class Protocol(Section):
    reads: Reads = Reads()
    expression: Expression = Expression()
    interactions: Interactions = Interactions()
    proteins: Proteins = Proteins()
    labels: KnownGenes = KnownGenes()
    learning: Learning = Learning()
    study: Study = Study()

    @model_validator(mode="before")
    @classmethod
    def _in_any_letter_case(cls, given: object) -> object:
        return _respelt(given)


def _respelt(given: object) -> object:
    if isinstance(given, str):
        return given.upper() if given.upper() in DESCRIPTOR_NAMES else given.lower()
    if isinstance(given, dict):
        return {key: _respelt(value) for key, value in given.items()}
    return [*map(_respelt, given)] if isinstance(given, list) else given


def read_protocol(path: Path | None) -> Protocol:
    return Protocol() if path is None else read_yaml(path, Protocol)
