"""The one place where gene IDs from different files are joined."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.files import read_lines
from stressrank.io.tables import GENE_HEADINGS, Table, read_table

# Below this share of the shorter list, a file is surely in another ID system.
MIN_MATCHED_SHARE = 0.05

_PREFIX = re.compile(r"^(?:gene|transcript|mrna|cds)[:-]", re.IGNORECASE)
_RAP_TRANSCRIPT = re.compile(r"^(os\d\d)t(\d{7})-\d+$", re.IGNORECASE)
# `.1` marks an isoform only after a gene number: MSTRG.1 and MSTRG.2 are two genes.
_ISOFORM = re.compile(
    r"(?:(?<=\d{4})|(?<=\d{4}[a-z])|(?<=\d{4}lc))(?:\.\d{1,3})+(?:[.-]p\d*)?$|(?<=\d)[._-][tp]\d{1,3}$",
    re.IGNORECASE,
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_SPREADSHEET_DAMAGE = rf"\d[.,]\d+e\+\d+|\d\d?-{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d+/\d+/\d+"


def without_isoform(identifier: str) -> str:
    """The gene's ID, given that of one of its transcripts or proteins."""
    if identifier.isalnum():
        return identifier
    bare = _PREFIX.sub("", identifier)
    if rap := _RAP_TRANSCRIPT.match(bare):
        return f"{rap[1]}{'G' if bare[4] == 'T' else 'g'}{rap[2]}"
    return _ISOFORM.sub("", bare)


def gene_ids(table: Table, *, unique: bool = False) -> pd.Series:
    """A table's column of gene IDs, refused if a spreadsheet has damaged it."""
    by_name = table.heading(*GENE_HEADINGS[:-1])
    ids = table.require_filled(table.cells[by_name] if by_name else table.cells.iloc[:, 0], "gene ID")
    if (damaged := ids.str.fullmatch(_SPREADSHEET_DAMAGE, case=False)).any():
        raise table.error(
            damaged.idxmax(),
            f"the ID '{ids[damaged].iloc[0]}' was turned into a number or a date by a spreadsheet. "
            "Import the original again with that column as text.",
        )
    if unique and (repeated := ids.duplicated()).any():
        gene = ids[repeated].iloc[0]
        raise table.error(repeated.idxmax(), f"{gene} is also on line {(ids == gene).idxmax()}. Keep one row per gene.")
    return ids


def read_id_map(path: Path | None) -> list[list[list[str]]]:
    """Rows of equivalent IDs. Each cell may list several, and `None` means none."""
    if path is None:
        return []
    table = read_table(path, header=False)
    if table.cells.shape[1] < 2:
        raise InputError(f"{table.name} needs two or more columns of equivalent IDs.")
    absent = {"", "none", "na", "n/a", "-", "."}
    return [
        [[name for name in re.split(r"[\s,;|]+", cell) if name.lower() not in absent] for cell in row]
        for row in table.cells.to_numpy().tolist()
    ]


@dataclass(frozen=True)
class Match:
    """How well one file's IDs joined to the genes."""

    source: str
    ids: int
    genes: int
    unmatched: list[str]

    @property
    def matched(self) -> int:
        return self.ids - len(self.unmatched)


class GeneIndex:
    """The genes to rank, findable by any spelling or equivalent of their IDs."""

    def __init__(self, genes: Sequence[str], id_map: Sequence[list[list[str]]] = ()) -> None:
        self.genes = list(genes)
        self.id_map = id_map
        self._exact = {gene: (position,) for position, gene in enumerate(self.genes)}

    def __len__(self) -> int:
        return len(self.genes)

    def find(self, identifier: str) -> tuple[int, ...]:
        """Positions of the genes that an ID names. The closest kind of match wins."""
        return self._find_directly(identifier) or self._mapped.get(without_isoform(identifier).lower(), ())

    def pairs(self, ids: Iterable[str]) -> pd.DataFrame:
        """One row per ID and gene that it names: `row` counts the IDs and `gene` the genes."""
        codes, distinct = pd.factorize(pd.Series(ids, dtype="str"))
        found = [(code, gene) for code, name in enumerate(distinct.tolist()) for gene in self.find(name)]
        links = pd.DataFrame(np.array(found, dtype=int).reshape(-1, 2), columns=["code", "gene"])
        return pd.DataFrame({"row": np.arange(len(codes)), "code": codes}).merge(links)[["row", "gene"]]

    def join(self, ids: pd.Series, source: str) -> tuple[pd.DataFrame, Match]:
        """`pairs`, with the record of how many IDs matched."""
        pairs = self.pairs(ids)
        unmatched = ids.reset_index(drop=True).drop(pairs["row"]).unique().tolist()
        return pairs, self.require(Match(source, ids.nunique(), pairs["gene"].nunique(), unmatched))

    def require(self, match: Match) -> Match:
        """Stops where too few IDs matched."""
        if match.matched == 0 or match.matched < MIN_MATCHED_SHARE * min(match.ids, len(self)):
            remedy = "Check that --id_map links" if self.id_map else "Give --id_map, a table that links"
            raise InputError(
                f"{match.source}: {match.matched:,} of {match.ids:,} IDs match the genes to rank, so "
                f"it uses another ID system. It has {examples(match.unmatched[:3])}; the genes are "
                f"{examples(self.genes[:3])}. {remedy} the two."
            )
        return match

    def twins(self) -> list[list[int]]:
        """Each set of genes that the map gives one ID."""
        return [list(genes) for genes in sorted({genes for genes in self._mapped.values() if len(genes) > 1})]

    def _find_directly(self, identifier: str) -> tuple[int, ...]:
        return (
            self._exact.get(identifier)
            or self._by_case.get(identifier.lower())
            or self._by_stem.get(without_isoform(identifier).lower(), ())
        )

    @cached_property
    def _by_case(self) -> dict[str, tuple[int, ...]]:
        return _unambiguous(gene.lower() for gene in self.genes)

    @cached_property
    def _by_stem(self) -> dict[str, tuple[int, ...]]:
        return _unambiguous(without_isoform(gene).lower() for gene in self.genes)

    @cached_property
    def _mapped(self) -> dict[str, tuple[int, ...]]:
        # One step only: chaining many-to-many rows would merge neighbouring genes.
        mapped: dict[str, set[int]] = defaultdict(set)
        for row in self.id_map:
            found = [{gene for name in cell for gene in self._find_directly(name)} for cell in row]
            for column, cell in enumerate(row):
                others = set().union(*found[:column], *found[column + 1 :])
                for name in cell if others else ():
                    mapped[without_isoform(name).lower()] |= others
        return {name: tuple(sorted(genes)) for name, genes in mapped.items()}


def _unambiguous(keys: Iterable[str]) -> dict[str, tuple[int, ...]]:
    positions: dict[str, tuple[int, ...]] = {}
    for position, key in enumerate(keys):
        positions[key] = () if key in positions else (position,)
    return positions


def read_gene_index(genes: Path, id_map: Path | None) -> GeneIndex:
    """From the list that the input check writes, one ID a line."""
    return GeneIndex(read_lines(genes), read_id_map(id_map))


def union_of(sources: Sequence[tuple[str, pd.Series]], id_map: Sequence[list[list[str]]]) -> GeneIndex:
    """The first source's genes, then those that each later one adds."""
    index = GeneIndex(sources[0][1].tolist(), id_map)
    for name, ids in sources[1:]:
        index = GeneIndex(index.genes + index.join(ids, name)[1].unmatched, id_map)
    return index
