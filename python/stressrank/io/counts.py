"""Gene-by-sample count tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.ids import Match, gene_ids, union_of
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import GENE_HEADINGS, Table, heading_key, read_table, read_table_parts

_SUMMARY_ROWS = r"__.*|N_(?:unmapped|multimapping|noFeature|ambiguous)|total|sum"
_NOT_SAMPLES = {"chr", "start", "end", "strand", "length", "gene_name", "gene_id", "symbol", "description"}


@dataclass
class Counts:
    """Whole numbers indexed by gene ID. NaN where a sample's file lacks the gene."""

    values: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)


def read_counts(path: Path, samples: Sequence[str]) -> Counts:
    """The columns of these samples that the file has."""
    table = read_table(path)
    ids = gene_ids(table, unique=True)
    headings = [name for name in table.cells if name != ids.name]
    sample_of = _sample_columns(table, headings, samples)
    is_gene = ~ids.str.fullmatch(_SUMMARY_ROWS, case=False)
    cells = table.cells.loc[is_gene, list(sample_of)]
    if (empty := (cells == "").any(axis=1)).any():
        raise table.error(empty.idxmax(), "a count is empty. The file may be cut short.")
    values = to_numbers(table, cells, counts=True).rename(columns=sample_of).set_axis(ids[is_gene])

    notes = []
    if unused := [name for name in headings if name not in sample_of and heading_key(name) not in _NOT_SAMPLES]:
        notes.append(f"{path.name}: columns not in the sample sheet were left out: {examples(unused)}.")
    if (values < 0).any(axis=None) or (values % 1 > 0).any(axis=None):
        if kind := _normalised_kind(values):
            raise InputError(f"{path.name} holds {kind}, not read counts. Give the raw or estimated counts.")
        notes.append(f"{path.name}: estimated counts were rounded to whole numbers.")
    if empty_samples := values.columns[values.sum() == 0].tolist():
        raise InputError(f"{path.name}: every count is zero in {examples(empty_samples)}. Remove it from the sheet.")
    return Counts(values.round().rename_axis("gene_id"), notes)


def merge_counts(tables: Sequence[tuple[str, Counts]], id_map: Sequence[list[list[str]]]) -> Counts:
    """Several tables side by side, under the gene IDs of the first."""
    index = union_of([(name, counts.values.index.to_series()) for name, counts in tables], id_map)
    merged = Counts(pd.DataFrame(index=range(len(index))))
    for name, counts in tables:
        if repeated := merged.values.columns.intersection(counts.values.columns).tolist():
            raise InputError(f"{name}: {examples(repeated)} already has counts from another file. Keep one.")
        pairs, match = index.join(counts.values.index.to_series(), name)
        summed = counts.values.iloc[pairs["row"]].groupby(pairs["gene"].to_numpy()).sum(min_count=1)
        merged.values = merged.values.join(summed)
        merged.notes += counts.notes
        merged.matches.append(match)
    merged.values.index = pd.Index(index.genes, name="gene_id")
    if partial := int(merged.values.isna().any(axis=1).sum()):
        merged.notes.append(
            f"{partial:,} genes are missing from some count tables. They are tested only in groups whose "
            "samples all have them."
        )
    return merged


def read_all_counts(path: Path, samples: Sequence[str]) -> pd.DataFrame:
    """One file's counts for every one of the samples, in their order."""
    values = read_counts(path, samples).values
    if missing := [name for name in samples if name not in values]:
        raise InputError(f"{path.name} has no column for {examples(missing)}.")
    return values[list(samples)]


def _sample_columns(table: Table, headings: list[str], samples: Sequence[str]) -> dict[str, str]:
    by_key = {heading_key(name): name for name in samples}
    sample_of = {heading: heading for heading in headings if heading in samples}
    exact = set(sample_of)
    for heading in headings:
        # featureCounts heads each column with the path of its alignments.
        bare = re.sub(r"^.*[/\\]|([._]sorted)?\.[bs]am$", "", heading)
        if (sample := by_key.get(heading_key(bare))) and sample not in exact and heading not in exact:
            if sample in sample_of.values():
                raise InputError(f"{table.name}: more than one column could be sample {sample}. Rename them.")
            sample_of[heading] = sample
    if not sample_of:
        raise InputError(
            f"{table.name}: no column is named after a sample in the sheet. It has {examples(headings)}; "
            f"the sheet has {examples(samples)}."
        )
    return sample_of


def _normalised_kind(values: pd.DataFrame) -> str | None:
    if values.min(axis=None) < 0 or (values.max(axis=None) < 30 and len(values) > 100):
        return "log-scale values"
    if np.allclose(values.sum(), 1e6, rtol=0.01):
        return "TPM or CPM values (each sample adds up to a million)"
    # Counts vary at least as much as a Poisson variable, and FPKM far less.
    faint = values[values.mean(axis=1).between(0.5, 5)]
    if values.shape[1] >= 3 and len(faint) >= 100 and (faint.var(axis=1) / faint.mean(axis=1)).median() < 0.3:
        return "normalised values such as FPKM or TPM (they vary less than counts can)"
    return None


def without_genes(counts: pd.DataFrame, listed: Path | None) -> pd.DataFrame:
    """Less the genes in a table's first column, which may be empty, and those that some sample lacks."""
    unwanted = [] if listed is None else next(read_table_parts(listed, GENE_HEADINGS, header=False)).cells.iloc[:, 0]
    return counts[~counts.index.isin(unwanted)].dropna()
