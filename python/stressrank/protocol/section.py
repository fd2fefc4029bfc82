"""YAML files whose unknown keys and impossible values are refused by name."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from stressrank.errors import InputError
from stressrank.io.files import open_text

ONE_OR_MORE = BeforeValidator(lambda given: given if isinstance(given, list) else [given])


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return {} if given is None else given
        given = {str(key).lower(): value for key, value in given.items()}
        unknown = [
            f"'{key}' is not a key"
            + next((f"; did you mean '{close}'?" for close in get_close_matches(key, cls.model_fields, 1, 0)), ".")
            for key in given
            if key not in cls.model_fields
        ]
        if unknown:
            raise ValueError(" ".join(unknown))
        return given


class _Loader(yaml.SafeLoader):
    """PyYAML would silently keep the last of two equal keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [str(key.value).lower() for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if names[place] in names[:place]:
                raise yaml.YAMLError(f"'{key.value}' is given again on line {key.start_mark.line + 1}. Keep one.")
        return super().construct_mapping(node, deep)


def read_yaml[Kind: Section](path: Path, kind: type[Kind]) -> Kind:
    try:
        with open_text(path) as text:
            return kind.model_validate(yaml.load(text, _Loader))
    except yaml.YAMLError as error:
        raise InputError(f"{path.name} is not valid YAML: {error}") from error
    except ValidationError as error:
        faults = [
            f"{path.name}, {'.'.join(map(str, fault['loc'])) or 'top level'}: "
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        raise InputError(*faults) from error
