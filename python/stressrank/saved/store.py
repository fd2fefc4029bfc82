"""A scorer as JSON and NumPy arrays, with no pickle. Each stored part is written as its kind, version and state."""

import hashlib
import json
from dataclasses import fields
from typing import Any

import numpy as np
from scipy import sparse

# Importing the members makes their kinds known.
import stressrank.model.members.registry  # noqa: F401
from stressrank.core.stored import Stored
from stressrank.errors import InputError
from stressrank.model.encoding import Encoding
from stressrank.model.scorer import Scorer
from stressrank.saved.folder import Packed


def pack(scorer: Scorer) -> Packed:
    arrays: dict[str, np.ndarray] = {}
    return Packed(_pack(scorer, arrays), arrays)


def _pack(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    match value:
        case Stored():
            names = [field.name for field in fields(value)]  # type: ignore[arg-type]
            state = {name: _pack(getattr(value, name), arrays) for name in names}
            return {"kind": value.kind, "version": value.version, "state": state}
        case np.ndarray():
            # Keyed by content, so that what the folds share is stored once.
            key = hashlib.sha256(f"{value.dtype}{value.shape}".encode() + value.tobytes()).hexdigest()[:20]
            arrays[key] = value
            return {"array": key}
        case sparse.csr_array():
            return {"sparse": _pack([value.data, value.indices, value.indptr], arrays), "shape": list(value.shape)}
        case dict():
            return {"map": {key: _pack(item, arrays) for key, item in value.items()}}
        case frozenset():
            return {"set": sorted(value)}
        case list():
            return [_pack(item, arrays) for item in value]
        case np.generic():
            return value.item()
    return value


class Unpacker:
    """Equal encodings become one, so that new genes are encoded once for all of a model's folds and stresses."""

    def __init__(self) -> None:
        self._encodings: dict[str, Stored] = {}

    def unpack(self, packed: Packed) -> Scorer:
        return self._unpack(packed.tree, packed.arrays)

    def _unpack(self, value: Any, arrays: dict[str, np.ndarray]) -> Any:
        match value:
            case {"kind": Encoding.kind}:
                key = json.dumps(value)
                if key not in self._encodings:
                    self._encodings[key] = self._part(value, arrays)
                return self._encodings[key]
            case {"kind": _}:
                return self._part(value, arrays)
            case {"array": key}:
                return arrays[key]
            case {"sparse": parts, "shape": shape}:
                return sparse.csr_array(tuple(self._unpack(parts, arrays)), tuple(shape))
            case {"map": items}:
                return {key: self._unpack(item, arrays) for key, item in items.items()}
            case {"set": items}:
                return frozenset(items)
            case list():
                return [self._unpack(item, arrays) for item in value]
        return value

    def _part(self, saved: dict[str, Any], arrays: dict[str, np.ndarray]) -> Stored:
        kind = Stored.kinds.get(saved["kind"])
        if kind is None or saved["version"] > kind.version:
            raise InputError(f"The model's part '{saved['kind']}' is from a newer stressrank than this: upgrade it.")
        state = {name: self._unpack(item, arrays) for name, item in saved["state"].items()}
        if saved["version"] < kind.version:
            state = kind.upgrade(state, saved["version"])
        return kind(**state)
