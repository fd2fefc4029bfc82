"""Opening a model's folder, in any released format."""

import json
from pathlib import Path

from stressrank.errors import InputError, examples
from stressrank.io.files import read_json
from stressrank.saved.folder import FORMAT, MANIFEST, ModelFolder
from stressrank.saved.format_1 import Format1Folder
from stressrank.version import __version__

_FOLDERS = {1: Format1Folder, FORMAT: ModelFolder}


def open_folder(path: Path) -> ModelFolder:
    """Refuses a model that is damaged, or newer than this code."""
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} is not a saved model: it has no {MANIFEST}. Give a run's `model` folder.")
    try:
        manifest = read_json(path / MANIFEST)
        if manifest["format"] > FORMAT:
            raise InputError(
                f"The model in {path} is in format {manifest['format']}, from stressrank {manifest.get('stressrank')}. "
                f"This is {__version__}, which reads up to format {FORMAT}: upgrade it."
            )
        folder = _FOLDERS[manifest["format"]](path, manifest)
        damaged = folder.damaged_files()
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(path, f"{MANIFEST} cannot be read") from error
    if damaged:
        raise _damaged(path, f"{examples(damaged)} is missing or changed")
    return folder


def _damaged(path: Path, how: str) -> InputError:
    return InputError(f"The model in {path} is damaged: {how}. Copy it again, or run the pipeline again.")
