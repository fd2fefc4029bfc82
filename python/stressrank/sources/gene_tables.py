"""The user's tables of numbers, and her lists of genes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.core.blocks import Block, Columns
from stressrank.core.parameters import names, several_files
from stressrank.errors import InputError, Problems, examples
from stressrank.io.features import read_features
from stressrank.io.files import stem
from stressrank.io.findings import Findings
from stressrank.io.identity import Listing
from stressrank.io.ids import GeneIndex
from stressrank.io.layout import heading_key
from stressrank.sources.joining import per_gene, says_nothing
from stressrank.sources.source import ColumnChooser, Source


@dataclass(frozen=True)
class GeneTables(Source):
    name = "genomic"
    description = "gene tables and lists"
    lists_genes = True

    features: Sequence[Path] = several_files("Gene tables of numbers, or gene lists such as eQTL genes.")
    drop_features: Sequence[str] = names("Columns of the gene tables to leave out, comma separated.", needs="features")

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        columns: dict[str, pd.Series] = {}
        lists = []
        all_headings: set[str] = set()
        for path in self.features:
            values, headings = read_features(path, self.drop_features)
            all_headings.update(map(heading_key, headings))
            for name, column in _by_gene(values, path, genes, findings).items():
                while name in columns:
                    name = f"{stem(path)}_{name}"
                columns[name] = column
                if _is_list(values):
                    lists.append(name)

        unknown = [name for name in self.drop_features if heading_key(name) not in all_headings]
        if unknown:
            raise InputError(
                f"--drop_features names {examples(unknown)}, which no gene table has. "
                f"Their columns are {examples(columns, 40)}."
            )
        constant = [name for name, column in columns.items() if column.nunique() < 2]
        if constant:
            findings.notes.append(f"These columns of --features have one value or none: {examples(constant, 12)}.")
        subjects = {name: f"on the list {name}" for name in lists}
        return [Columns(pd.DataFrame(columns), lists, {name: name for name in lists}, subjects=subjects)]

    def check_alone(self, problems: Problems) -> None:
        for path in self.features:
            with problems.collect():
                read_features(path, self.drop_features)

    def listings(self, choose_column: ColumnChooser, problems: Problems) -> list[Listing]:
        """A list adds no genes."""
        listings = []
        for path in self.features:
            with problems.collect():
                values, _ = read_features(path, self.drop_features)
                if not _is_list(values):
                    listings.append(Listing(path.name, values.index.tolist(), "genes"))
        return listings


def _is_list(values: pd.DataFrame) -> bool:
    return values.columns.empty


def _by_gene(values: pd.DataFrame, path: Path, genes: GeneIndex, findings: Findings) -> pd.DataFrame:
    pairs, match = genes.join(values.index.to_series(), path.name)
    findings.matches.append(match)
    if _is_list(values):
        # A list speaks of every gene: those off it are known to be off it.
        is_listed = np.isin(np.arange(len(genes)), pairs["gene"])
        table = pd.DataFrame({stem(path): is_listed.astype(float)})
    else:
        table = per_gene(values, pairs, len(genes))
    if says_nothing(table.nunique().max(), match.genes):
        raise InputError(
            f"{path.name} says the same of all its genes, or nothing, so it is no evidence. Leave it out or, to "
            "flag those genes, give just their IDs."
        )
    return table
