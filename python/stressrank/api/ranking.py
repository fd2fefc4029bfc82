"""`stressrank.rank`."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from stressrank.api.arguments import as_file, as_files, as_folders, as_names
from stressrank.api.parameters import Parameters
from stressrank.api.result import Result
from stressrank.api.steps import Steps
from stressrank.core.parameters import Kind, Parameter
from stressrank.errors import InputError
from stressrank.launch.environment import protocol_file
from stressrank.settings.inputs import Inputs, checked_parameters


def rank(*, seed: int = 1, cpus: int | None = None, **parameters: Unpack[Parameters]) -> Result:
    """Rank every gene for each stress, as the pipeline does from counts onward.

    Parameters
    ----------
    seed : The same seed gives the same ranking as the pipeline's.
    cpus : By default, all.
    **parameters : The pipeline's, such as `labels`, `counts` and `proteins`. `help(stressrank.Parameters)` lists them.
        A table is a path, or a data frame with the columns that its file would have. Gene IDs may be the index.
        Proteins are a path, or a dictionary of sequences by ID. Several files or names go in a list.

    Returns
    -------
    Each stress's ranking, figures and verdict, by the stress's name.

    Raises
    ------
    InputError : With every problem that the inputs have.

    Examples
    --------
    >>> result = stressrank.rank(labels="known_genes.tsv", proteins="proteins.faa")
    >>> result["drought"].verdict
    'useful'
    >>> result["drought"].ranking.query("known == 0").head(10)
    >>> result.save("results")
    """
    given: dict[str, Any] = {name: value for name, value in parameters.items() if value is not None}
    _check_names(given)
    protocol = str(given.get("protocol", "default"))
    given["protocol"] = protocol_file(protocol)

    work = tempfile.TemporaryDirectory(prefix="stressrank-")
    try:
        declared = checked_parameters()
        folder = Path(work.name) / "given"
        inputs = Inputs.of(**{name: _converted(name, value, declared[name], folder) for name, value in given.items()})
        steps = Steps(inputs, seed, cpus or os.cpu_count() or 1, Path(work.name))
        steps.check()
        steps.make_evidence()
        steps.rank()
    except BaseException:
        work.cleanup()
        raise
    return Result(steps, _as_recorded(inputs) | {"protocol": protocol, "seed": seed, "demo": False}, work)


def _check_names(given: Mapping[str, object]) -> None:
    for name in given:
        if name not in Parameters.__annotations__:
            raise TypeError(f"rank() got an unexpected keyword argument '{name}'")
    if "labels" not in given and "reference" not in given:
        raise TypeError("rank() needs the keyword argument 'labels' or 'reference'")


def _converted(name: str, value: Any, parameter: Parameter, folder: Path) -> Any:
    """As the pipeline would pass it. What is held in memory is written to `folder`."""
    if parameter.choices and value not in parameter.choices:
        raise InputError(f"{name} is {' or '.join(map(repr, parameter.choices))}, not '{value}'.")
    match parameter.kind:
        case Kind.FILE | Kind.FILE_OR_TEXT:
            return as_file(name, value, folder / name)
        case Kind.FILES:
            return as_files(name, value, folder)
        case Kind.FOLDER:
            return Path(value).expanduser().absolute()
        case Kind.FOLDERS:
            return as_folders(name, value)
        case Kind.NAMES:
            return as_names(value)
        case Kind.TEXT:
            return str(value)
    return value


def _as_recorded(inputs: Inputs) -> dict[str, Any]:
    """For parameters.json, where every file parameter is a list."""
    recorded = {}
    for name, value in inputs.values().items():
        listed = [value] if isinstance(value, Path) else value
        recorded[name] = [str(one) for one in listed] if isinstance(listed, list | tuple) else value
    return recorded
