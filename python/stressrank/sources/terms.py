"""Domains and other annotation terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from stressrank.core.blocks import Baseline, Block, Columns, Sets
from stressrank.core.parameters import several_files
from stressrank.errors import InputError, Problems
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.terms import read_terms
from stressrank.sources.joining import SURELY_CONSTANT, join_to_genes
from stressrank.sources.source import Source


@dataclass(frozen=True)
class Terms(Source):
    name = "terms"
    description = "domains and other annotation terms"

    terms: Sequence[Path] = several_files(
        "Domains, GO or other annotation: tables of gene_id and term, or an annotation tool's output."
    )

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        rows = pd.concat([_read(path, genes, findings) for path in self.terms])
        sets = Sets.from_pairs(rows["gene_id"], rows["term"], len(genes))
        counts = sets.counts()
        return [
            sets,
            Columns(
                pd.DataFrame({"term_count": counts}), counts_sets=True, subjects={"term_count": "number of annotations"}
            ),
            Baseline("amount of annotation", counts.to_numpy()),
        ]

    def parts_to_check(self) -> list[Self]:
        return [replace(self, terms=[path]) for path in self.terms]

    def check_alone(self, problems: Problems) -> None:
        for path in self.terms:
            with problems.collect():
                read_terms(path, GeneIndex([]))


def _read(path: Path, genes: GeneIndex, findings: Findings) -> pd.DataFrame:
    rows = read_terms(path, genes)[["gene_id", "term"]]
    rows = join_to_genes(rows, "gene_id", genes, path.name, findings).drop_duplicates()
    if len(genes) >= SURELY_CONSTANT and len(rows) == len(genes) * rows["term"].nunique():
        raise InputError(f"{path.name} gives every gene the same terms, so it is no evidence. Leave it out.")
    return rows
