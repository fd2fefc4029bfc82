"""A source of each type of block, written as docs/architecture.md describes. A test adds them to a checkout."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from scipy import sparse

from stressrank.core.blocks import Columns, Hits, Network, Sets, Vectors, other_references
from stressrank.core.parameters import number, one_file
from stressrank.sources.joining import join_to_genes, read_columns
from stressrank.sources.source import Source


def joined(path, genes, findings, texts=(), numbers=()):
    rows = read_columns(path, ["gene_id", *texts], numbers)
    return join_to_genes(rows, "gene_id", genes, path.name, findings)


@dataclass(frozen=True)
class ToyColumns(Source):
    name = "toy_columns"
    description = "toy numbers"

    toy_columns: Path | None = one_file("Table of gene_id and level.")
    toy_ceiling: float = number("The highest level that counts.", 100, needs="toy_columns", minimum=0)

    def build(self, genes, findings):
        rows = joined(self.toy_columns, genes, findings, numbers=["level"])
        levels = rows[["level"]].clip(upper=self.toy_ceiling)
        return [Columns.from_rows(rows["gene_id"], levels, len(genes))]


@dataclass(frozen=True)
class ToySets(Source):
    name = "toy_sets"
    description = "toy pathways"

    toy_sets: Path | None = one_file("Table of gene_id and pathway.")

    def build(self, genes, findings):
        rows = joined(self.toy_sets, genes, findings, ["pathway"])
        return [Sets.from_pairs(rows["gene_id"], rows["pathway"], len(genes))]


@dataclass(frozen=True)
class ToyNetwork(Source):
    name = "toy_network"
    description = "toy links"

    toy_network: Path | None = one_file("Table of gene_id and partner.")

    def build(self, genes, findings):
        rows = joined(self.toy_network, genes, findings, ["partner"])
        rows = join_to_genes(rows, "partner", genes, self.toy_network.name, findings)
        return [Network.from_pairs(rows["gene_id"], rows["partner"], len(genes))]


@dataclass(frozen=True)
class ToyVectors(Source):
    name = "toy_vectors"
    description = "toy vectors"

    toy_vectors: Path | None = one_file("Table of gene_id and numbers.")

    def build(self, genes, findings):
        rows = joined(self.toy_vectors, genes, findings, numbers=[f"v{n}" for n in range(12)]).set_index("gene_id")
        return [Vectors.from_rows(rows.index, rows.to_numpy(), len(genes), "its toy vector")]


@dataclass(frozen=True)
class ToyHits(Source):
    name = "toy_hits"
    description = "toy orthologues"

    toy_hits: Path | None = one_file("Table of gene_id, orthologue, stress and likeness.")

    def build(self, genes, findings):
        rows = joined(self.toy_hits, genes, findings, ["orthologue", "stress"], ["likeness"])
        known = rows.drop_duplicates("orthologue")
        columns = pd.Index(known["orthologue"]).get_indexer(rows["orthologue"])
        shape = (len(genes), len(known))
        likeness = sparse.csr_array((rows["likeness"], (rows["gene_id"], columns)), shape)
        references = other_references("toy plant", known["orthologue"], [[stress] for stress in known["stress"]])
        return [Hits(likeness, likeness > 0, references)]
