"""The migration from format 1. It only rearranges data, so today's code does all the scoring.

Format 1 gave meaning to the names of layers and columns, and did not save its constants. Both are spelt out here.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import Block, Columns, Hits, Network, Sequences, Sets, Vectors, own_references
from stressrank.core.layers import Layer
from stressrank.io.files import read_json
from stressrank.io.id_map import read_id_map
from stressrank.io.ids import GeneIndex
from stressrank.protocol import Proteins, Protocol
from stressrank.saved.folder import FULL, ModelFolder, Packed

_SETS = "terms"
_NETWORK = "interactions"
_HITS = "proteins"
_VECTOR_WEIGHTS = {"proteins": 0.2, "embeddings": 2.0}
_VECTOR_REASONS = {"proteins": "its amino-acid composition", "embeddings": "its ESM-2 embedding"}
_EXPRESSION_MEASURE = "^(log2_fold_change|base_mean|wald|up|down|difference)_"

_Node = dict[str, Any]


class Format1Folder(ModelFolder):
    notes = (
        "This model is in format 1. Its precision and recall count the proteins that now get no call, and a gene's "
        "score by ID differs from that of its protein. Run the pipeline again to renew it.",
    )

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        sequence_layers = [name for name in manifest["layers"] if name in _VECTOR_WEIGHTS]
        super().__init__(path, manifest | {"sequence_layers": sequence_layers})

    def index(self, further_id_map: Path | None) -> GeneIndex:
        return GeneIndex(self.labels().gene_ids, [*read_id_map(self.id_map), *read_id_map(further_id_map)])

    def protocol(self) -> Protocol:
        """It gave every comparison its own columns."""
        protocol = super().protocol()
        expression = protocol.expression.model_copy(update={"summarise": False})
        return protocol.model_copy(update={"expression": expression, "proteins": Proteins(every_pair=True)})

    def proteins_with_answers(self) -> dict[int, str]:
        """It scored every protein anew."""
        return {}

    def ranking(self, stress: str) -> pd.DataFrame:
        """It stored no calls."""
        members = super().scorer(stress, FULL).tree["fields"]["members"]
        threshold = np.mean([member["fields"]["fitted"]["fields"]["threshold"] for member in members])
        table = super().ranking(stress)
        calls = np.where(table["score"] >= threshold, "yes", "no")
        table.insert(table.columns.get_loc("known") + 1, "predicted", calls)
        return table

    def layer(self, name: str, only: type[Block] = Block) -> Layer:
        folder = self.layer_folder(name)
        about = read_json(folder / "layer.json")
        blocks: list[Block] = [_columns(folder, about)]
        if name in _VECTOR_WEIGHTS:
            blocks.append(Vectors(np.load(folder / "vectors.npy"), _VECTOR_REASONS[name], _VECTOR_WEIGHTS[name]))
        if name == _HITS:
            blocks.append(Sequences(pd.read_parquet(folder / "aside.parquet")))
        if about["links"] is not None:
            blocks.append(self._links(sparse.load_npz(folder / "links.npz"), about))
        wanted = [block for block in blocks if isinstance(block, only)]
        return Layer(name, about["genes"], wanted, from_sequence=name in _VECTOR_WEIGHTS)

    def scorer(self, stress: str, kind: str) -> Packed:
        tree, arrays = super().scorer(stress, kind)
        old = tree["fields"]
        # It had one repeat, as a plain list of genes.
        arrays["model_of_gene"] = np.atleast_2d(arrays[old["member_of"]["array"]])
        scorer = _part(
            "scorer",
            needs=old["needs"],
            fold_models=[_fold_model(one["fields"], old["needs"]["map"], stress, arrays) for one in old["members"]],
            model_of_gene={"array": "model_of_gene"},
            reasons=_reasons(old["wording"]["fields"], stress),
            summary=old["summary"],
            metrics=old["metrics"],
        )
        return Packed(scorer, arrays)

    def _links(self, matrix: sparse.csr_array, about: _Node) -> Block:
        if about["name"] == _SETS:
            return Sets(matrix, about["links"])
        if about["name"] == _NETWORK:
            return Network(matrix)
        rows = list(self.references())
        return Hits(matrix[:, rows], matrix[:, rows] > 0, own_references(rows))


def _columns(folder: Path, about: _Node) -> Columns:
    table = pd.read_parquet(folder / "columns.parquet").reindex(range(about["genes"]))
    if about["name"] == "expression":
        file_names = {name: re.sub(_EXPRESSION_MEASURE, "", name) for name in table}
        means = [name for name in table if name.startswith("base_mean_")]
        return Columns(table, file_names=file_names, depth_dependent=means)
    lists = about["lists"]
    return Columns(table, lists, file_names={name: name for name in lists}, counts_sets=about["name"] == _SETS)


def _part(kind: str, /, **state: Any) -> _Node:
    """Always the first version of a kind. A later one upgrades it, as it does any other."""
    return {"kind": kind, "version": 1, "state": state}


def _fold_model(old: _Node, layers: _Node, stress: str, arrays: dict[str, np.ndarray]) -> _Node:
    leaks = old["leaks"]["fields"]
    fitted = old["fitted"]["fields"]
    by_fold = [trees["fields"] for trees in fitted["trees"]]

    trees = [_part("trees", **own["forest"]["fields"], floor_divisor=5) for own in by_fold]
    members = [_kernel(fitted["kernel"]["fields"]), _part("forest", by_fold=trees)]
    boosters = [own["booster_bytes"] for own in by_fold]
    if arrays[boosters[0]["array"]].size:
        members.append(_part("booster", by_fold=boosters))
    if _NETWORK in layers and _NETWORK not in leaks["layers"]["set"]:
        members.append(_part("closeness", layer=_NETWORK, steps=5, damping=0.7))
    if len(members) < len(arrays[fitted["slopes"]["array"]]):
        members.append(_part("homologue vote", layer=_HITS))

    blend = _part(
        "blend",
        encoding=_encoding(fitted["lens"]["fields"]),
        votes=_votes(fitted["votes"]["fields"], stress),
        tree_components=4,
        members=members,
        slopes=fitted["slopes"],
        intercept=fitted["intercept"],
        threshold=fitted["threshold"],
    )
    left_out = _part("left out", columns=leaks["columns"], sets=leaks["terms"], layers=leaks["layers"])
    return _part("fold model", blend=blend, left_out=left_out)


def _kernel(old: _Node) -> _Node:
    old_anchors = old["anchors"]["fields"]
    vector_points = dict(old_anchors["points"]["map"])
    table_points = vector_points.pop("table")
    anchors = _part(
        "anchors",
        positions=old_anchors["positions"],
        table_points=table_points,
        vector_points={"map": vector_points},
        vector_weights={"map": _VECTOR_WEIGHTS},
        weighted_sets={"map": {_SETS: old_anchors["weighted_terms"]}},
        uses_hits=old_anchors["use_homology"],
        sharpness=1.5,
        full_table_columns=10,
        gain_from_table=2,
        hits_weight=5,
        hits_power=0.7,
    )
    return _part("kernel ridge", anchors=anchors, coefficients=old["weights"], mean=old["mean"])


def _encoding(old: _Node) -> _Node:
    profiles = _part(
        "set profiles",
        layer=_SETS,
        names=old["term_names"],
        sizes=old["term_sizes"],
        rarity=old["term_weights"],
        sums=old["term_sums"],
        scales=_part("scales", **old["context_scales"]["fields"]),
    )
    projections = [
        _part("projection", layer=layer, mean=mean, matrix=matrix)
        for layer, (mean, matrix) in old["projections"]["map"].items()
    ]
    return _part(
        "encoding",
        scales=_part("scales", **old["scales"]["fields"]),
        layers_of_columns=old["layers_of_columns"],
        measurements=old["measures"],
        set_profiles=[profiles],
        table_weights=old["table_weights"],
        projections=projections,
    )


def _votes(old: _Node, stress: str) -> _Node:
    return _part(
        "votes",
        stress=stress,
        of_genes=old["marks"],
        of_sets={"map": {_SETS: old["by_term"]}},
        prior_genes=2,
        prior_likeness=0.01,
        likeness_power=1.5,
    )


def _reasons(old: _Node, stress: str) -> _Node:
    return _part(
        "reasons",
        scales=_part("scales", **old["scales"]["fields"]),
        votes=_votes(old["votes"]["fields"], stress),
        known_rows=old["known"],
        known_ids=old["known_ids"],
        set_names={"map": {_SETS: old["term_names"]}},
        known_sets={"map": {_SETS: old["known_terms"]}},
    )
