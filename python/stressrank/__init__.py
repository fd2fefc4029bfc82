"""Rank a plant's genes for stress tolerance. From Python, start with `rank` or `load_model`."""

import importlib

from stressrank.version import __version__ as __version__

# Imported on first use, so that commands start quickly.
_PUBLIC = {
    "rank": "stressrank.api.ranking",
    "Parameters": "stressrank.api.parameters",
    "Result": "stressrank.api.result",
    "StressResult": "stressrank.api.result",
    "load_model": "stressrank.api.model",
    "Model": "stressrank.api.model",
    "InputError": "stressrank.errors",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'stressrank' has no attribute '{name}'")
    return getattr(importlib.import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
