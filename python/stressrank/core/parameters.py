"""How a parameter is declared: as a field of a dataclass, made by one of the functions here.

The schema, the defaults, the commands' options, the Python API and the manual's page all follow from the fields.
"""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, TypedDict, Unpack


class Kind(Enum):
    FILE = auto()
    FILES = auto()
    FOLDER = auto()
    # Each may also be a name that the pipeline turns into a folder.
    FOLDERS = auto()
    NEW_FOLDER = auto()
    # A file, or a text that the pipeline turns into one.
    FILE_OR_TEXT = auto()
    TEXT = auto()
    TEXTS = auto()
    NAMES = auto()
    WHOLE_NUMBER = auto()
    NUMBER = auto()
    SWITCH = auto()


class Origin(Enum):
    USER = auto()
    # The pipeline fills it in: with an earlier step's files, or with what it has seen of the user's.
    PIPELINE = auto()
    PROTOCOL = auto()


class Group(Enum):
    """The headings of the help, in their order."""

    KNOWN_GENES = "Known genes"
    EXPRESSION = "Expression"
    READS = "Reads"
    EVIDENCE = "Other evidence"
    INTERPRETATION = "Using the ranking"
    PRESETS = "Presets"
    RUN = "The run"
    CONTAINERS = "Containers"


class Details(TypedDict, total=False):
    group: Group
    needs: str
    choices: tuple[str, ...]
    minimum: float
    in_python: bool


@dataclass(frozen=True)
class Parameter:
    kind: Kind
    description: str
    default: Any = None
    origin: Origin = Origin.USER
    group: Group = Group.EVIDENCE
    # Another parameter, without which this one makes no sense.
    needs: str | None = None
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    # Whether `stressrank.rank` takes it.
    in_python: bool = True
    # For a value from the protocol: its section there.
    section: str = ""

    @property
    def is_path(self) -> bool:
        return self.kind in (Kind.FILE, Kind.FILES, Kind.FOLDER, Kind.FOLDERS, Kind.FILE_OR_TEXT)

    def as_field(self) -> Any:
        return field(default=self.default, metadata={"parameter": self})


def parameters_of(declaring: Any) -> dict[str, Parameter]:
    """Those of a dataclass or of its instance, by name."""
    return {one.name: one.metadata["parameter"] for one in fields(declaring) if "parameter" in one.metadata}


def one_file(description: str, **details: Unpack[Details]) -> Any:
    """For a field of the type `Path | None`."""
    return Parameter(Kind.FILE, description, **details).as_field()


def several_files(description: str, **details: Unpack[Details]) -> Any:
    """For a field of the type `Sequence[Path]`."""
    return Parameter(Kind.FILES, description, (), **details).as_field()


def folder(description: str, **details: Unpack[Details]) -> Any:
    return Parameter(Kind.FOLDER, description, **details).as_field()


def folders(description: str, **details: Unpack[Details]) -> Any:
    return Parameter(Kind.FOLDERS, description, (), **details).as_field()


def file_or_text(description: str, default: str | None = None, **details: Unpack[Details]) -> Any:
    """The default is the user's text. Python only ever sees the file."""
    parameter = Parameter(Kind.FILE_OR_TEXT, description, default, **details)
    return field(default=None, metadata={"parameter": parameter})


def text(description: str, default: str | None = None, **details: Unpack[Details]) -> Any:
    return Parameter(Kind.TEXT, description, default, **details).as_field()


def names(description: str, **details: Unpack[Details]) -> Any:
    """For a field of the type `Sequence[str]`. The user puts commas between them."""
    return Parameter(Kind.NAMES, description, (), **details).as_field()


def whole_number(description: str, default: int | None, **details: Unpack[Details]) -> Any:
    return Parameter(Kind.WHOLE_NUMBER, description, default, **details).as_field()


def number(description: str, default: float | None, **details: Unpack[Details]) -> Any:
    return Parameter(Kind.NUMBER, description, default, **details).as_field()


def switch(description: str, **details: Unpack[Details]) -> Any:
    return Parameter(Kind.SWITCH, description, False, **details).as_field()


def from_pipeline(description: str, kind: Kind = Kind.FILES) -> Any:
    default = False if kind is Kind.SWITCH else ()
    return Parameter(kind, description, default, Origin.PIPELINE).as_field()


def from_protocol(section: str, default: bool) -> Any:
    """The protocol's switch of the same name as the field."""
    description = f"As in the protocol's `{section}`."
    return Parameter(Kind.SWITCH, description, default, Origin.PROTOCOL, section=section).as_field()
