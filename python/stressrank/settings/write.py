"""Writes the files that follow from the parameters' declarations."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from stressrank.core.parameters import Group, Kind, Origin, Parameter
from stressrank.settings.inputs import checked_parameters
from stressrank.settings.pipeline import pipeline_parameters

_MADE_BY = "`./update-parameters` makes this file from the parameters' declarations."
_SCHEMA_TYPES: dict[Kind, dict[str, Any]] = {
    Kind.FILE: {"type": "string", "format": "file-path", "exists": True},
    Kind.FILES: {"type": "string", "format": "file-path-pattern", "exists": True},
    Kind.FOLDER: {"type": "string", "format": "path", "exists": True},
    Kind.NEW_FOLDER: {"type": "string", "format": "directory-path"},
    Kind.WHOLE_NUMBER: {"type": "integer"},
    Kind.NUMBER: {"type": "number"},
    Kind.SWITCH: {"type": "boolean"},
}
_PYTHON_TYPES = {
    Kind.FILE: "OneFile | None",
    Kind.FILES: "Tables",
    Kind.FOLDER: "FilePath | None",
    Kind.FOLDERS: "Folders",
    Kind.FILE_OR_TEXT: "OneFile | None",
    Kind.TEXT: "FilePath | None",
    Kind.NAMES: "Names",
    Kind.WHOLE_NUMBER: "int",
    Kind.NUMBER: "float",
    Kind.SWITCH: "bool",
}


def derived_files() -> dict[str, str]:
    """Their contents, by path in the repository."""
    return {
        "nextflow_schema.json": json.dumps(_schema(), indent=2) + "\n",
        "conf/parameters.config": _defaults(),
        "assets/help.txt": _help(),
        "docs/parameters.md": _manual_page(),
        "python/stressrank/api/parameters.py": _python_types(),
    }


def _in_group(group: Group) -> dict[str, Parameter]:
    return {name: parameter for name, parameter in pipeline_parameters().items() if parameter.group is group}


def _has_default(parameter: Parameter) -> bool:
    return parameter.kind is not Kind.SWITCH and parameter.default not in (None, ())


def _schema() -> dict[str, Any]:
    groups = {}
    for group in Group:
        properties = {name: _schema_entry(name, parameter) for name, parameter in _in_group(group).items()}
        groups[group.name.lower()] = {"title": group.value, "type": "object", "properties": properties}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": "stressrank/nextflow_schema.json",
        "$comment": _MADE_BY,
        "title": "stressrank pipeline parameters",
        "description": "Rank a plant's genes for drought, salt, cold or heat tolerance",
        "type": "object",
        "$defs": groups,
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
    }


def _schema_entry(name: str, parameter: Parameter) -> dict[str, Any]:
    entry = _SCHEMA_TYPES.get(parameter.kind, {"type": "string"}) | {"description": parameter.description}
    if _has_default(parameter):
        entry["default"] = parameter.default
    if parameter.choices:
        entry["enum"] = list(parameter.choices)
    if parameter.minimum is not None:
        entry["minimum"] = parameter.minimum
    # Our own keyword: the pipeline passes these to the input check.
    if name in checked_parameters():
        entry["checked"] = True
    return entry


def _defaults() -> str:
    lines = [f"// {_MADE_BY}", "params {"]
    for name, parameter in pipeline_parameters().items():
        default = None if parameter.default == () else parameter.default
        value = f"'{default}'" if isinstance(default, str) else json.dumps(default)
        lines.append(f"    {name} = {value}")
    return "\n".join([*lines, "}", ""])


def _help() -> str:
    lines = ["stressrank: rank a plant's genes for drought, salt, cold or heat tolerance"]
    for group in Group:
        lines += ["", group.value]
        for name, parameter in _in_group(group).items():
            default = f" Default: {parameter.default}." if _has_default(parameter) else ""
            lines.append(f"  --{name:20} {_meaning(parameter)}{default}")
    return "\n".join([*lines, ""])


def _meaning(parameter: Parameter) -> str:
    return parameter.description + (f" One of: {', '.join(parameter.choices)}." if parameter.choices else "")


def _manual_page() -> str:
    lines = [f"<!-- {_MADE_BY} -->", "# Parameters"]
    for group in Group:
        lines += ["", f"## {group.value}", "", "| Parameter | Meaning | Default |", "|---|---|---|"]
        for name, parameter in _in_group(group).items():
            default = parameter.default if _has_default(parameter) else ""
            lines.append(f"| `--{name}` | {_meaning(parameter)} | {default} |")
    return "\n".join([*lines, ""])


def _python_types() -> str:
    offered = {
        name: parameter
        for name, parameter in checked_parameters().items()
        if parameter.origin is Origin.USER and parameter.in_python
    }
    lines = [
        f'"""{_MADE_BY}"""',
        "",
        "from typing import TypedDict",
        "",
        "from stressrank.api.arguments import FilePath, Folders, Names, OneFile, Tables",
        "",
        "",
        "class Parameters(TypedDict, total=False):",
        '    """What `stressrank.rank` takes.',
        "",
    ]
    for name, parameter in offered.items():
        entry = f"{name} : {parameter.description}"
        lines += textwrap.wrap(entry, 116, initial_indent=" " * 4, subsequent_indent=" " * 8)
    lines += ['    """', ""]
    lines += [f"    {name}: {_PYTHON_TYPES[parameter.kind]}" for name, parameter in offered.items()]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    for path, content in derived_files().items():
        Path(sys.argv[1], path).write_text(content, encoding="utf-8")
