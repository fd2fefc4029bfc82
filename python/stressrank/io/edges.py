"""Protein interactions: STRING's and BioGRID's files, SIF, or any edge list."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError
from stressrank.io.formats import EDGES, SIF, EdgesFormat
from stressrank.io.limits import NETWORK
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import NO_VALUE, Table, find_format, has_header, read_table_parts, without_row_numbers

_ENDS = (
    ("protein1", "protein2"),
    ("gene_a", "gene_b"),
    ("gene1", "gene2"),
    ("node1", "node2"),
    ("node1_gene", "node2_gene"),
    ("protein_a", "protein_b"),
    ("interactor_a", "interactor_b"),
    ("from_node", "to_node"),
    ("bait", "prey"),
    ("source", "target"),
    ("from", "to"),
)
_SCORE_HEADINGS = ("combined_score", "score", "confidence")
_HEADINGS = (*(name for ends in _ENDS for name in ends), *_SCORE_HEADINGS, "weight")
_STRING_PRIOR = 0.041
_TAXON = r"^\d+\."


@dataclass(frozen=True)
class Edges:
    """A part of a file."""

    a: pd.Series
    b: pd.Series
    score: np.ndarray | None = None
    # Whether the score is known to run to 1,000. Otherwise it is on the file's own scale.
    is_strings: bool = False
    # Rows of `protein` and `alias`, where the file has several names for each end.
    aliases: pd.DataFrame | None = None


def read_edges(path: Path, *, text_mining: bool = False) -> Iterator[Edges]:
    format = find_format(path, EDGES, NETWORK)
    if format is None and not has_header(path, _HEADINGS, NETWORK):
        format = find_format(path, [SIF], NETWORK)
    for table in read_table_parts(path, _HEADINGS, header=False, format=format, limit=NETWORK):
        if format is None:
            yield _from_plain_list(table)
        elif format is SIF:
            yield _from_sif(table)
        else:
            yield _from_database(table, format, text_mining)


def read_aliases(path: Path) -> Iterator[pd.DataFrame]:
    """Parts of `protein` and `alias`."""
    for table in read_table_parts(path, ("string_protein_id", "alias"), header=False, limit=NETWORK):
        protein = table.column("string_protein_id", position=0)
        alias = table.column("alias", position=1)
        table.record("proteins' aliases", [protein.name, alias.name])
        yield pd.DataFrame({"protein": protein, "alias": alias})


def without_taxon(proteins: pd.Series) -> pd.Series:
    return proteins.str.replace(_TAXON, "", regex=True)


def _from_plain_list(table: Table) -> Edges:
    if table.cells.shape[1] < 2:
        raise InputError(f"{table.name} needs two columns: the two ends of each interaction.")
    named = next((ends for ends in _ENDS if len(table.headings(*ends)) == 2), None)
    ends = table.headings(*named) if named else without_row_numbers(table).cells.columns[:2].tolist()
    a, b = (table.require_filled(table.cells[name], "interaction partner") for name in ends)
    score: str | int | None = table.heading(*_SCORE_HEADINGS)
    if not table.has_header and table.cells.shape[1] > 2 and a.str.match(_TAXON).all():
        score = table.cells.columns[-1]
    if score is None:
        table.record("a list of interactions", ends)
        return Edges(a, b)
    table.record("a list of interactions with scores", [*ends, score])
    return Edges(a, b, to_numbers(table, table.cells[[score]]).iloc[:, 0].to_numpy())


def _from_sif(table: Table) -> Edges:
    """A row may have several partners. A node with none is paired with itself, and so has degree 0."""
    nodes = table.cells[SIF.a[0]]
    partners = table.cells[SIF.b[0]]
    table.record(SIF.name, [*SIF.a, *SIF.b])
    b = partners.where(partners != "", nodes).str.split(r"\t+", regex=True).explode().astype("str")
    return Edges(nodes[b.index], b)


def _from_database(table: Table, format: EdgesFormat, text_mining: bool) -> Edges:
    names_of_a = table.headings(*format.a)
    names_of_b = table.headings(*format.b)
    used = [*names_of_a, *names_of_b]
    if format.only and (heading := table.heading(format.only[0])):
        table = table.only(table.cells[heading].str.lower() == format.only[1])
        used.append(heading)
    for pair in format.same:
        if len(headings := table.headings(*pair)) == 2:
            table = table.only(table.cells[headings[0]] == table.cells[headings[1]])
            used += headings
    a, aliases_of_a = _end(table, names_of_a)
    b, aliases_of_b = _end(table, names_of_b)
    aliases = pd.concat([*aliases_of_a, *aliases_of_b]).drop_duplicates() if aliases_of_a else None
    if not format.score:
        table.record(format.name, used)
        return Edges(a, b, aliases=aliases)

    channels = [] if text_mining else table.headings(*format.channels)
    scored = channels or [table.column(format.score).name]
    table.record(format.name if channels else "STRING's interactions", [*used, *scored])
    shares = to_numbers(table, table.cells[scored]).to_numpy() / format.scale
    if (impossible := ((shares < 0) | (shares > 1)).any(axis=1)).any():
        raise table.error(table.cells.index[impossible.argmax()], f"a score is outside 0 to {format.scale:,}.")
    score = _combined(shares) if channels else shares[:, 0]
    return Edges(a, b, np.round(1000 * score), True, aliases)


def _end(table: Table, headings: list[str]) -> tuple[pd.Series, list[pd.DataFrame]]:
    first, *others = (table.cells[name] for name in headings)
    for column in others:
        first = first.where(~first.str.lower().isin(NO_VALUE), column)
    table.require_filled(first, "interaction partner")
    return first, [pd.DataFrame({"protein": first, "alias": column}) for column in others]


def _combined(channels: np.ndarray) -> np.ndarray:
    """STRING's own rule. Text mining scores how much was written about a gene, as a label from papers does."""
    beyond_prior = ((np.nan_to_num(channels) - _STRING_PRIOR) / (1 - _STRING_PRIOR)).clip(min=0)
    return (1 - (1 - beyond_prior).prod(axis=1)) * (1 - _STRING_PRIOR) + _STRING_PRIOR
