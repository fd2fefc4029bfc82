"""From a file's rows to the genes to rank."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from stressrank.core.blocks import Columns
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import read_table

# Fewer genes than this may all have one value by chance.
SURELY_CONSTANT = 20


def read_columns(path: Path, texts: Sequence[str], numbers: Sequence[str] = ()) -> pd.DataFrame:
    """These columns of a user's table, however she saved it. A row with an empty text is dropped."""
    table = read_table(path, [*texts, *numbers])
    found = {name: table.column(name) for name in [*texts, *numbers]}
    table.record("a table", [column.name for column in found.values()])
    rows = pd.DataFrame(found)
    rows = rows[list(texts)].join(to_numbers(table, rows[list(numbers)]))
    return rows[(rows[list(texts)] != "").all(axis=1)]


def join_to_genes(
    table: pd.DataFrame, column: str, genes: GeneIndex, file_name: str, findings: Findings
) -> pd.DataFrame:
    """The table, with each ID in `column` replaced by its gene's row among the genes to rank.

    IDs may be in any spelling that the run knows. Rows that match no gene are dropped and reported, and a file
    where too few match is refused.
    """
    pairs, match = genes.join(table[column], file_name)
    findings.matches.append(match)
    joined = table.iloc[pairs["row"]].reset_index(drop=True)
    return joined.assign(**{column: pairs["gene"].to_numpy()})


def read_step_result(path: Path, genes: GeneIndex) -> pd.DataFrame:
    """An earlier step's table of numbers, with a row for each gene to rank.

    They keep the digits of the published table. Further ones are rounding noise, which would rank equal genes apart.
    """
    table = pd.read_parquet(path).set_index("gene_id").reindex(genes.genes).reset_index(drop=True)
    return table.astype(float).map(lambda value: float(f"{value:.8g}"))


def per_gene(values: pd.DataFrame, pairs: pd.DataFrame, genes: int) -> pd.DataFrame:
    """A file's rows laid out by gene, and averaged where several rows name one gene."""
    return Columns.from_rows(pairs["gene"], values.iloc[pairs["row"]], genes).table


def says_nothing(distinct_values: int, matched_genes: int) -> bool:
    return distinct_values < (2 if matched_genes >= SURELY_CONSTANT else 1)
