"""A command's options, made from declared parameters."""

from collections.abc import Callable
from typing import Any

import click

from stressrank.cli import options
from stressrank.core.parameters import Kind, Parameter

_BY_KIND: dict[Kind, dict[str, Any]] = {
    Kind.FILE: {"type": options.FILE},
    Kind.FILES: {"type": options.FILE, "multiple": True},
    Kind.FOLDER: {"type": options.FOLDER},
    Kind.FOLDERS: {"type": options.FOLDER, "multiple": True},
    Kind.FILE_OR_TEXT: {"type": options.FILE},
    Kind.TEXT: {"type": str},
    Kind.TEXTS: {"multiple": True},
    Kind.NAMES: {"callback": options.comma_list},
    Kind.WHOLE_NUMBER: {"type": int},
    Kind.NUMBER: {"type": float},
    Kind.SWITCH: {"type": bool},
}


def declared_options(parameters: dict[str, Parameter]) -> Callable[[Callable], Callable]:
    def decorate(command: Callable) -> Callable:
        for name, parameter in reversed(parameters.items()):
            command = click.option(f"--{name}", help=parameter.description, **_settings(parameter))(command)
        return command

    return decorate


def _settings(parameter: Parameter) -> dict[str, Any]:
    settings = dict(_BY_KIND[parameter.kind])
    if parameter.choices:
        settings["type"] = click.Choice(parameter.choices)
    if not parameter.is_path and parameter.default not in (None, ()):
        settings["default"] = parameter.default
    return settings
