"""Count tables that stressrank wrote. Their rows are genes already, under the IDs that every output has."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError, examples


def read_gene_counts(path: Path, samples: Sequence[str] | None = None) -> pd.DataFrame:
    """Genes by these samples, in their order. NaN where a sample's file lacked the gene."""
    values = pd.read_parquet(path).set_index("gene_id").astype(float)
    if samples is None:
        return values
    if missing := [name for name in samples if name not in values]:
        raise InputError(f"{path.name} has no column for {examples(missing)}.")
    return values[list(samples)]


def as_count_table(counts: pd.DataFrame) -> pd.DataFrame:
    """What `read_gene_counts` reads: whole numbers, after a column of gene IDs."""
    return counts.round().astype("Int64").rename_axis("gene_id").reset_index()


def merge_counts(tables: Sequence[tuple[str, pd.DataFrame]]) -> tuple[pd.DataFrame, list[str]]:
    """Several tables side by side, with notes."""
    counted: set[str] = set()
    for source, values in tables:
        if repeated := sorted(counted.intersection(values.columns)):
            raise InputError(f"{source}: {examples(repeated)} already has counts from another file. Keep one.")
        counted.update(values.columns)
    merged = pd.concat([values for _, values in tables], axis=1, sort=False).rename_axis("gene_id")
    notes = []
    if partial := int(merged.isna().any(axis=1).sum()):
        notes.append(
            f"{partial:,} genes are missing from some count tables. They are tested only in groups whose "
            "samples all have them."
        )
    return merged, notes


def without_genes(counts: pd.DataFrame, listed: Path | None) -> pd.DataFrame:
    """Less the genes that a table of ours lists, and those that some sample lacks."""
    unwanted = [] if listed is None else pd.read_parquet(listed)["gene_id"]
    return counts.drop(unwanted, errors="ignore").dropna()
