"""Faults in the parameters, found before Nextflow starts. For plain `nextflow run`, see workflows/parameters.nf."""

import difflib
import glob
from pathlib import Path
from typing import Any

from stressrank.io.files import read_json
from stressrank.launch.arguments import Arguments
from stressrank.launch.environment import PIPELINE

type Schema = dict[str, Any]


def parameter_schemas() -> dict[str, Schema]:
    groups = read_json(PIPELINE / "nextflow_schema.json")["$defs"].values()
    return {name: schema for group in groups for name, schema in group["properties"].items()}


def typing_errors(given: Arguments) -> list[str]:
    schemas = parameter_schemas()
    # Nextflow would take these for options of its own, and only say that it does not know them.
    faults = [
        f"Write -{option}: the pipeline's parameters take two dashes, and Nextflow's options one."
        for option in given.options
        if option[1:] in schemas and option != "-help"
    ]
    for name, value in given.parameters.items():
        if name in schemas:
            faults += [f"--{name}{fault}" for fault in _faults(value, schemas[name])]
        else:
            closest = difflib.get_close_matches(name.lower(), schemas, n=1, cutoff=0)[0]
            faults.append(f"--{name} is not a parameter. Did you mean --{closest}?")
    if given.stray_words:
        faults.append(
            f"'{' '.join(given.stray_words)}' belongs to no parameter. Separate several values with commas, and quote "
            "patterns and names with spaces."
        )
    faults += [f"--{name} is given twice. Give it once, with commas between several values." for name in given.repeated]
    return faults


def local_paths(value: str, schema: Schema) -> list[Path] | None:
    """None where only Nextflow can tell: for an address, or a pattern with braces."""
    if "://" in value or "{" in value or "$" in value:
        return None
    if schema["format"] != "file-path-pattern" or Path(value).exists():
        return [Path(value).expanduser().absolute()]
    paths = []
    for pattern in value.split(","):
        literal = Path(pattern.strip()).expanduser().absolute()
        if "**" in pattern:
            return None
        matches = [] if literal.exists() else sorted(glob.glob(str(literal)))  # noqa: PTH207
        paths += [Path(match) for match in matches] or [literal]
    return paths


def _faults(value: str, schema: Schema) -> list[str]:
    if schema["type"] == "boolean":
        return [] if value.lower() in ("true", "false") else [f" takes true or false, not '{value}'."]
    if value in ("true", ""):
        return [" needs a value."]
    if schema["type"] in ("integer", "number"):
        return _faults_of_number(value, schema)
    if value not in schema.get("enum", [value]):
        return [f" is one of {', '.join(schema['enum'])}, not '{value}'."]
    paths = local_paths(value, schema) if schema.get("exists") else None
    missing = [f": there is no {path}." for path in paths or [] if not path.exists()]
    folders = [path for path in paths or [] if path.is_dir() and schema["format"] != "path"]
    return missing + [f": {path} is a folder, not a file." for path in folders]


def _faults_of_number(value: str, schema: Schema) -> list[str]:
    is_whole = schema["type"] == "integer"
    least = schema.get("minimum")
    try:
        number = int(value) if is_whole else float(value)
        if least is None or number >= least:
            return []
    except ValueError:
        pass
    wanted = "a whole number" if is_whole else "a number"
    return [f" takes {wanted}{'' if least is None else f' of at least {least}'}, not '{value}'."]
