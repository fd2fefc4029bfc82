"""Gene-by-sample count tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.ids import Match, gene_ids, union_of, without_isoform
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import GENE_HEADINGS, Table, heading_key, read_table, read_table_parts

_SUMMARY_ROWS = r"__.*|N_(?:unmapped|multimapping|noFeature|ambiguous)|total|sum"
_MIN_SHARE_OF_DEEPEST = 0.005
_MIN_SHARE_OF_ISOFORMS = 0.01
# Counting noise alone gives 1.
_LEAST_NOISE = 0.5
_MIN_FAINT_GENES = 100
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
    if kind := _normalised_kind(values):
        raise InputError(f"{path.name} holds {kind}, not read counts. Give the raw or estimated counts.")
    if (values % 1 > 0).any(axis=None):
        notes.append(f"{path.name}: estimated counts were rounded to whole numbers.")
    totals = values.sum()
    if len(shallow := totals[totals <= _MIN_SHARE_OF_DEEPEST * totals.max()]):
        named = examples(f"{name} ({total:,.0f})" for name, total in shallow.items())
        raise InputError(
            f"{path.name}: there are next to no counts in {named}, where the deepest sample has "
            f"{totals.max():,.0f}. Remove it from the sheet."
        )
    genes = pd.Index([without_isoform(name) for name in values.index])
    if genes.duplicated().mean() > _MIN_SHARE_OF_ISOFORMS:
        values = values.groupby(genes, sort=False).sum(min_count=1)
        notes.append(f"{path.name}: its {len(genes):,} transcripts were added up into {len(values):,} genes.")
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
    fractional = values % 1 > 0
    if values.min(axis=None) < 0 or (fractional.any(axis=None) and values.max(axis=None) < 30 and len(values) > 100):
        return "log-scale values"
    # Rounding loses the faintest genes, and makes the totals differ a little.
    if np.allclose(values.sum(), 1e6, rtol=0.01) and (values.shape[1] > 2 or fractional.any(axis=None)):
        return "TPM or CPM values (each sample adds up to a million)"
    pairs = combinations(values.to_numpy().T[:12], 2)
    if any(0 < _noise(first, second) < _LEAST_NOISE for first, second in pairs):
        return "normalised values such as FPKM or TPM (they vary less than counts can)"
    return None


def _noise(first: np.ndarray, second: np.ndarray) -> float:
    """How much two samples differ in faint genes, over what counting alone would give. NaN if there are too few.

    Counts differ at least as Poisson variables do, even between the two most alike samples. FPKM differ far less,
    rounded or not.
    """
    totals = first + second
    faint = (totals > 2) & (totals < 20)
    if faint.sum() < _MIN_FAINT_GENES:
        return np.nan
    share = np.clip(first[faint].sum() / totals[faint].sum(), 0.01, 0.99)
    squared = (first[faint] - share * totals[faint]) ** 2 / (share * (1 - share) * totals[faint])
    # The cap keeps a few genes that truly differ from hiding the rest.
    return float(np.minimum(squared, 4).mean())


def without_genes(counts: pd.DataFrame, listed: Path | None) -> pd.DataFrame:
    """Less the genes in a table's first column, which may be empty, and those that some sample lacks."""
    unwanted = [] if listed is None else next(read_table_parts(listed, GENE_HEADINGS, header=False)).cells.iloc[:, 0]
    return counts.drop(unwanted, errors="ignore").dropna()
