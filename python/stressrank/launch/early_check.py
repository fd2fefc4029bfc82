"""The start of the input check, before Nextflow starts, so that a faulty file is named at once.

The pipeline's own check has the last word. This one gives up on inputs that are slow to read or not on this machine.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from stressrank.checks.check import check_inputs
from stressrank.checks.checked import Checked
from stressrank.core.parameters import Kind
from stressrank.errors import Problems
from stressrank.launch.arguments import Arguments
from stressrank.launch.environment import PIPELINE, protocol_file
from stressrank.launch.needs import PRESETS
from stressrank.launch.typing_errors import local_paths, parameter_schemas
from stressrank.settings.inputs import Inputs, checked_parameters

_SECONDS = 1.0


def early_problems(given: Arguments) -> list[str]:
    inputs = None if _has_parameters_from_elsewhere(given) else _inputs(given)
    if inputs is None:
        return []
    problems = Problems()

    def check() -> None:
        # A fault of our own is for the pipeline's check to show.
        with suppress(Exception):
            _check_reads_exist(inputs, check_inputs(inputs, problems), problems)

    thread = threading.Thread(target=check, daemon=True)
    thread.start()
    thread.join(_SECONDS)
    if not problems.messages:
        return []
    thread.join()
    return problems.messages


def _has_parameters_from_elsewhere(given: Arguments) -> bool:
    home = Path(os.environ.get("NXF_HOME") or Path.home() / ".nextflow")
    # In a clone, the folder's own is the pipeline's.
    configs = {Path("nextflow.config").resolve(), home / "config"} - {PIPELINE / "nextflow.config"}
    has_config = any(path.exists() for path in configs) or {"-c", "-config"} & given.options.keys()
    fills_in = {"preset", "demo", "fetch_only"} & given.parameters.keys() or {"test", *PRESETS} & set(given.profiles)
    return bool(has_config or fills_in or "NXF_PARAMS_FILE" in os.environ or "NXF_CONFIG_FILE" in os.environ)


def _inputs(given: Arguments) -> Inputs | None:
    """None if Nextflow must first fetch or make one of them."""
    schemas = parameter_schemas()
    values: dict[str, Any] = {"has_hisat2_index": "hisat2_index" in given.parameters}
    for name, parameter in checked_parameters().items():
        if name not in given.parameters:
            continue
        text = given.parameters[name]
        if parameter.is_path:
            paths = _paths(name, text, schemas[name])
            if not paths or not all(path.exists() for path in paths):
                return None
            values[name] = paths if parameter.kind in (Kind.FILES, Kind.FOLDERS) else paths[0]
        else:
            values[name] = _CONVERSIONS.get(parameter.kind, str)(text)
    return Inputs.of(**values)


def _paths(name: str, text: str, schema: dict[str, Any]) -> list[Path] | None:
    if name == "protocol":
        return [protocol_file(text)]
    if name == "reference":
        folders = [Path(part.strip()).absolute() for part in text.split(",")]
        is_preset = any(part.strip().lower() in PRESETS for part in text.split(","))
        return None if is_preset or not all(folder.is_dir() for folder in folders) else folders
    return local_paths(text, {"format": "file-path"} | schema)


def _check_reads_exist(inputs: Inputs, checked: Checked, problems: Problems) -> None:
    if not (inputs.input and checked.sheet):
        return
    for line, run in checked.sheet.runs.iterrows():
        for name in filter(None, run[["fastq_1", "fastq_2"]]):
            path = inputs.input.parent / name
            if "://" not in name and not path.exists():
                problems.add(f"{inputs.input.name}, line {line}: there is no {path}.")


_CONVERSIONS: dict[Kind, Any] = {
    Kind.NAMES: lambda text: [name.strip() for name in text.split(",") if name.strip()],
    Kind.WHOLE_NUMBER: int,
    Kind.NUMBER: float,
    Kind.SWITCH: lambda text: text.lower() == "true",
}
