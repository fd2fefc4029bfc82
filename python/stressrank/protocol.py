"""A protocol: the YAML file that picks among the pipeline's methods. docs/protocols.md lists the keys."""

from difflib import get_close_matches
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from stressrank.errors import InputError
from stressrank.io.files import open_text


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return {} if given is None else given
        unknown = [
            f"'{key}' is not a key; did you mean '{get_close_matches(str(key), cls.model_fields, 1, 0)[0]}'?"
            for key in given
            if key not in cls.model_fields
        ]
        if unknown:
            raise ValueError(" ".join(unknown))
        return given


class Reads(Section):
    trimmer: Literal["fastp", "trimmomatic"] = "fastp"
    fastqc: bool = False
    sort_alignments: bool = False


class Expression(Section):
    test_corrected_counts: bool = False
    extended_features: bool = True
    keep_uncorrected_genes: bool = False
    min_network_samples: int = Field(default=15, ge=6)


class Interactions(Section):
    text_mining: bool = False


class Learning(Section):
    model: Literal["default", "forest", "xgboost"] = "default"
    background: Literal["genome", "labelled"] | None = None
    leave_out_leaks: bool = True
    folds: int = Field(default=5, ge=2, le=10)
    repeats: int = Field(default=3, ge=1, le=100)


class Protocol(Section):
    reads: Reads = Reads()
    expression: Expression = Expression()
    interactions: Interactions = Interactions()
    learning: Learning = Learning()


def read_protocol(path: Path | None) -> Protocol:
    if path is None:
        return Protocol()
    try:
        with open_text(path) as text:
            return Protocol.model_validate(yaml.safe_load(text))
    except yaml.YAMLError as error:
        raise InputError(f"{path.name} is not valid YAML: {error}") from error
    except ValidationError as error:
        faults = [
            f"{path.name}, {'.'.join(map(str, fault['loc'])) or 'top level'}: "
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        raise InputError(*faults) from error
