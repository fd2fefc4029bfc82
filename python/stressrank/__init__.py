"""Rank a plant's genes for stress tolerance. From Python, start with `rank` or `load_model`."""

import importlib

__version__ = "0.1.0"

# Imported on first use, so that commands start quickly and the pipeline's tasks do not carry them.
_PUBLIC = {
    "rank": "stressrank.api.ranking",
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
