"""The proteins' embeddings by the language model ESM-2."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stressrank.core.blocks import Block, Vectors
from stressrank.core.parameters import from_pipeline, text
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.sources.source import Source

_WEIGHT = 2.0


@dataclass(frozen=True)
class Embeddings(Source):
    name = "embeddings"
    description = "protein embeddings"
    from_sequence = True

    embeddings: str | None = text(
        "An ESM-2 model's name, such as facebook/esm2_t12_35M_UR50D, or its folder.", needs="proteins"
    )
    embedded: Sequence[Path] = from_pipeline("The shards from `stressrank embed`.")

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        shards = [np.load(path) for path in self.embedded]
        rows = np.concatenate([shard["genes"] for shard in shards])
        vectors = np.vstack([shard["vectors"] for shard in shards])
        return [embedding_vectors(rows, vectors, len(genes))]


def embedding_vectors(rows: np.ndarray, vectors: np.ndarray, genes: int) -> Vectors:
    return Vectors.from_rows(rows, vectors, genes, "its ESM-2 embedding", _WEIGHT)
