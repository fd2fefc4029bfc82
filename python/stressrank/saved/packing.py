"""A scorer as JSON and NumPy arrays, with no pickle.

The names of these classes and of their fields are the format. Changing one needs a new format and a migration.
"""

import hashlib
import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from stressrank.io.files import read_json, write_json
from stressrank.learn.default.fitted import Fitted
from stressrank.learn.default.kernel import Anchors, KernelRidge
from stressrank.learn.default.trees import Forest, Trees
from stressrank.learn.default.views import Lens
from stressrank.learn.default.votes import Votes
from stressrank.learn.leaks import Leaks
from stressrank.learn.reasons import Wording
from stressrank.learn.scales import Scales
from stressrank.learn.scorer import Member, Scorer

_KINDS = {
    kind.__name__: kind
    for kind in (Anchors, Fitted, Forest, KernelRidge, Leaks, Lens, Member, Scales, Scorer, Trees, Votes, Wording)
}


def save_scorer(scorer: Scorer, stem: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def pack(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            key = hashlib.sha256(f"{value.dtype}{value.shape}".encode() + value.tobytes()).hexdigest()[:20]
            arrays[key] = value
            return {"array": key}
        if isinstance(value, sparse.csr_array):
            return {"sparse": pack([value.data, value.indices, value.indptr]), "shape": list(value.shape)}
        if type(value).__name__ in _KINDS:
            return {
                "kind": type(value).__name__,
                "fields": {f.name: pack(getattr(value, f.name)) for f in fields(value)},
            }
        if isinstance(value, dict):
            return {"map": {key: pack(item) for key, item in value.items()}}
        if isinstance(value, frozenset):
            return {"set": sorted(value)}
        if isinstance(value, list):
            return [*map(pack, value)]
        return value.item() if isinstance(value, np.generic) else value

    write_json(pack(scorer), stem.with_suffix(".json"), indent=None)
    np.savez_compressed(stem.with_suffix(".npz"), allow_pickle=False, **arrays)


def load_scorer(stem: Path, lenses: dict[str, Lens]) -> Scorer:
    """Equal lenses become one, in `lenses`, so that new genes are looked at once for all folds and stresses."""
    with np.load(stem.with_suffix(".npz"), allow_pickle=False) as stored:
        arrays = dict(stored)

    def unpack(value: Any) -> Any:
        match value:
            case list():
                return [*map(unpack, value)]
            case {"array": key}:
                return arrays[key]
            case {"sparse": parts, "shape": shape}:
                return sparse.csr_array(tuple(unpack(parts)), tuple(shape))
            case {"kind": kind, "fields": given}:
                made = _KINDS[kind](**{name: unpack(item) for name, item in given.items()})
                return lenses.setdefault(json.dumps(given), made) if isinstance(made, Lens) else made
            case {"map": items}:
                return {key: unpack(item) for key, item in items.items()}
            case {"set": items}:
                return frozenset(items)
        return value

    scorer = unpack(read_json(stem.with_suffix(".json")))
    # Format 1 held one repeat, as a plain list of genes.
    return replace(scorer, member_of=np.atleast_2d(scorer.member_of))
