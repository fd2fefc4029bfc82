"""The command line, read as Nextflow will read it."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import yaml


@dataclass
class Arguments:
    # Nextflow's own, under their names with the dash.
    options: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    repeated: list[str] = field(default_factory=list)
    stray_words: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, words: list[str]) -> Self:
        given = cls()
        waiting = list(words)
        while waiting:
            word = waiting.pop(0)
            if not word.startswith("-"):
                given.stray_words.append(word)
                continue
            name, has_value, value = word.partition("=")
            if not has_value:
                value = waiting.pop(0) if waiting and _is_value(waiting[0]) else "true"
            if name.startswith("--"):
                given._add(name[2:], value)
            else:
                given.options[name] = value
        given.parameters = given._from_file() | given.parameters
        return given

    @property
    def profiles(self) -> list[str]:
        return [name for name in self.options.get("-profile", "").split(",") if name]

    def is_on(self, name: str) -> bool:
        return self.parameters.get(name, "").lower() == "true"

    def _add(self, name: str, value: str) -> None:
        if name in self.parameters:
            self.repeated.append(name)
        self.parameters[name] = value

    def _from_file(self) -> dict[str, str]:
        """Nextflow names a faulty file's faults."""
        with suppress(KeyError, OSError, AttributeError, yaml.YAMLError):
            listed = yaml.safe_load(Path(self.options["-params-file"]).read_text()).items()
            return {name: _as_typed(value) for name, value in listed if value is not None}
        return {}


def _is_value(word: str) -> bool:
    return not word.startswith("-") or word[1:2].isdigit()


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
