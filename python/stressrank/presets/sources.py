"""What a preset may say."""

import re
from typing import Annotated, Self

from pydantic import Field, HttpUrl, field_validator, model_validator

from stressrank.core.parameters import Kind
from stressrank.protocol.section import ONE_OR_MORE, Section
from stressrank.settings.inputs import checked_parameters

_FILE_PARAMETERS = {
    name: parameter for name, parameter in checked_parameters().items() if parameter.kind in (Kind.FILE, Kind.FILES)
}
_Names = Annotated[list[str], ONE_OR_MORE]


class Extract(Section):
    """Rows of gene and value from a wide table: each match of `pattern`, or each stress whose `words` appear."""

    gene: str
    columns: _Names
    pattern: re.Pattern[str] | None = None
    words: dict[str, _Names] = Field(default={})
    # A column whose first name is shown in reasons.
    symbol: str | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.pattern) == bool(self.words):
            raise ValueError("give either `pattern` or `words`.")
        return self


class Experiments(Section):
    """Labels from a GAF file: a pattern that finds the gene among a protein's names, and each stress's GO terms."""

    gene: re.Pattern[str]
    terms: dict[str, _Names]


class Source(Section):
    # They are tried in turn.
    url: Annotated[list[HttpUrl], ONE_OR_MORE, Field(min_length=1)]
    sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")
    # An archive's FASTA files by stress. They give the labels or the proteins.
    members: dict[str, str] = Field(default={})
    extract: Extract | None = None
    experiments: Experiments | None = None
    # The file is stored as UTF-8, whatever this is.
    encoding: str = "utf-8"

    @field_validator("encoding")
    @classmethod
    def _known(cls, encoding: str) -> str:
        try:
            "".encode(encoding)
        except LookupError:
            raise ValueError(f"'{encoding}' is no encoding. Write one such as latin-1.") from None
        return encoding


class Preset(Section):
    files: dict[str, Annotated[list[Source], ONE_OR_MORE, Field(min_length=1)]]
    drop_features: str = ""
    gene_link: str = ""

    @field_validator("files")
    @classmethod
    def _joinable(cls, files: dict[str, list[Source]]) -> dict[str, list[Source]]:
        for name, sources in files.items():
            if name not in _FILE_PARAMETERS:
                raise ValueError(f"'{name}' should be one of {', '.join(_FILE_PARAMETERS)}.")
            if len(sources) > 1 and _FILE_PARAMETERS[name].kind is Kind.FILE and name != "proteins":
                raise ValueError(f"{name} takes one source.")
            if name not in ("labels", "proteins") and any(source.members for source in sources):
                raise ValueError(f"only labels and proteins can come from an archive's members, not {name}.")
        return files
