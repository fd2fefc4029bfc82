"""A saved model's folder: its manifest, format version and checksums."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from stressrank import __version__
from stressrank.errors import InputError, examples
from stressrank.io.files import read_json, sha256, write_json

FORMAT = 2
_MANIFEST = "model.json"


@dataclass(frozen=True)
class Manifest:
    """`stresses` gives each stress's folder, and `layers` the evidence that the model was made from."""

    stresses: dict[str, str]
    layers: list[str]
    simulated: bool
    checksums: dict[str, str]
    format: int = FORMAT
    stressrank: str = __version__


def seal(folder: Path, stresses: dict[str, str], layers: list[str], simulated: bool) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    checksums = {path.relative_to(folder).as_posix(): sha256(path) for path in files}
    write_json(asdict(Manifest(stresses, layers, simulated, checksums)), folder / _MANIFEST)


def open_manifest(folder: Path) -> Manifest:
    """Refuses a model that is damaged, or newer than this code."""
    if not (folder / _MANIFEST).is_file():
        raise InputError(f"{folder} is not a saved model: it has no {_MANIFEST}. Give a run's `model` folder.")
    damaged = f"The model in {folder} is damaged: {{}}. Copy it again, or run the pipeline again."
    try:
        saved = read_json(folder / _MANIFEST)
        if saved["format"] > FORMAT:
            raise InputError(
                f"The model in {folder} is in format {saved['format']}, from stressrank {saved.get('stressrank')}. "
                f"This is {__version__}, which reads up to format {FORMAT}: upgrade it."
            )
        manifest = Manifest(**saved)
        needed = ["labels.json", *(f"{name}/full.json" for name in manifest.stresses.values())]
        changed = [name for name in needed if name not in manifest.checksums]
        changed += [
            n for n, sum in manifest.checksums.items() if not (folder / n).is_file() or sha256(folder / n) != sum
        ]
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, AttributeError) as error:
        raise InputError(damaged.format(f"{_MANIFEST} cannot be read")) from error
    if changed:
        raise InputError(damaged.format(f"{examples(changed)} is missing or changed"))
    return manifest
