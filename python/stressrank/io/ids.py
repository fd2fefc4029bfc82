"""The one place where gene IDs from different files are joined."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.files import read_lines, write_lines
from stressrank.io.id_map import IdMap, read_id_map
from stressrank.io.id_systems import folded, gene_key, is_locus, known_gene, naming_part, possible_gene

# Below this share of the shorter list, a file is surely in another ID system.
MIN_MATCHED_SHARE = 0.05
# A locus may be split in another release of the genome. A name for more genes than this is no locus.
_MAX_GENES_PER_LOCUS = 10

# Positions among the genes to rank, or the name of a gene that the ID map has and they do not.
_Candidates = set[int | str]


@dataclass(frozen=True)
class Match:
    """How well one file's IDs joined to the genes."""

    source: str
    ids: int
    genes: int
    unmatched: list[str]
    # Those of the unmatched IDs that fit several genes, each with its candidates.
    ambiguous: dict[str, list[str]] = field(default_factory=dict)

    @property
    def matched(self) -> int:
        return self.ids - len(self.unmatched)


class _Names:
    """Genes by name, under each rule of spelling."""

    def __init__(self, names: Sequence[str], genes: Sequence[int | str]) -> None:
        self._names = names
        self._genes = genes

    @cached_property
    def by_case(self) -> dict[str, _Candidates]:
        return self._under(folded)

    @cached_property
    def by_key(self) -> dict[str, _Candidates]:
        return self._under(lambda name: gene_key(folded(name)))

    @cached_property
    def _by_possible_gene(self) -> dict[str, _Candidates]:
        return self._under(lambda name: possible_gene(folded(name)))

    def confirming(self, key: str) -> _Candidates | None:
        """`X.1` is an isoform of `X` if the other side has just `X`. It never matches `X.2`."""
        stem = possible_gene(key)
        while stem and stem not in self.by_key:
            stem = possible_gene(stem)
        return self.by_key[stem] if stem else self._by_possible_gene.get(key)

    def _under(self, rule: Callable[[str], str | None]) -> dict[str, _Candidates]:
        found: dict[str, _Candidates] = defaultdict(set)
        for key, gene in zip(map(rule, self._names), self._genes, strict=True):
            if key:
                found[key].add(gene)
        return dict(found)


class GeneIndex:
    """The genes to rank, findable by any spelling or equivalent of their IDs.

    `aliases` are names that the files state for a gene, such as its transcripts', each with the gene's position.
    """

    def __init__(self, genes: Sequence[str], id_map: IdMap | None = None, aliases: Sequence[tuple[str, int]] = ()):
        self.genes = list(genes)
        self.id_map = id_map or []
        self.aliases = list(aliases)
        self._exact = {gene: position for position, gene in enumerate(self.genes)}
        self._own = _Names(self.genes, range(len(self.genes)))
        self._stated = _Names([name for name, _ in self.aliases], [gene for _, gene in self.aliases])

    def __len__(self) -> int:
        return len(self.genes)

    def find(self, identifier: str) -> tuple[int, ...]:
        """Positions of the genes that an ID names. The closest kind of match wins."""
        if identifier in self._exact:
            return (self._exact[identifier],)
        candidates, is_meant = self._candidates(identifier)
        return tuple(sorted(gene for gene in candidates if isinstance(gene, int))) if is_meant else ()

    def is_gene(self, identifier: str) -> bool:
        return identifier in self._exact

    def find_stated(self, identifier: str) -> int | None:
        """The gene that has this very ID, or that a file gives it to."""
        if identifier in self._exact:
            return self._exact[identifier]
        genes = self._stated.by_case.get(folded(identifier), set())
        return int(next(iter(genes))) if len(genes) == 1 else None

    def ambiguous(self, identifier: str) -> list[str]:
        """The genes that it could mean, where that is why it finds none."""
        candidates, is_meant = self._candidates(identifier)
        if is_meant or identifier in self._exact:
            return []
        return sorted(gene if isinstance(gene, str) else self.genes[gene] for gene in candidates)

    def pairs(self, ids: Iterable[str]) -> pd.DataFrame:
        """One row per ID and gene that it names: `row` counts the IDs and `gene` the genes."""
        codes, distinct = pd.factorize(pd.Series(ids, dtype="str"))
        found = [(code, gene) for code, name in enumerate(distinct.tolist()) for gene in self.find(name)]
        links = pd.DataFrame(np.array(found, dtype=int).reshape(-1, 2), columns=["code", "gene"])
        return pd.DataFrame({"row": np.arange(len(codes)), "code": codes}).merge(links)[["row", "gene"]]

    def best_of(self, columns: Sequence[pd.Series]) -> pd.Series:
        """The column that names the most genes, or the first of equals."""
        if len(columns) == 1:
            return columns[0]
        return max(columns, key=lambda ids: self.pairs(ids)["gene"].nunique())

    def first_found(self, names: Sequence[str]) -> str | None:
        """Of one gene's names. Loci are tried before symbols."""
        return next((name for name in sorted(names, key=is_locus, reverse=True) if self.find(name)), None)

    def join(self, ids: pd.Series, source: str) -> tuple[pd.DataFrame, Match]:
        """`pairs`, with the record of how many IDs matched."""
        pairs = self.pairs(ids)
        unmatched = ids.reset_index(drop=True).drop(pairs["row"].unique()).unique().tolist()
        ambiguous = {name: genes for name in unmatched if (genes := self.ambiguous(name))}
        return pairs, self.require(Match(source, ids.nunique(), pairs["gene"].nunique(), unmatched, ambiguous))

    def require(self, match: Match) -> Match:
        """Stops where too few IDs matched."""
        if match.matched and match.matched >= MIN_MATCHED_SHARE * min(match.ids, len(self)):
            return match
        if 2 * len(match.ambiguous) > len(match.unmatched):
            name, genes = next(iter(match.ambiguous.items()))
            raise InputError(f"{match.source}: its IDs fit several genes each. {name} could be {examples(genes)}.")
        remedy = "Check that --id_map links" if self.id_map else "Give --id_map, a table that links"
        raise InputError(
            f"{match.source}: {match.matched:,} of {match.ids:,} IDs match the genes to rank, so "
            f"it uses another ID system. It has {examples(match.unmatched[:3])}; the genes are "
            f"{examples(self.genes[:3])}. {remedy} the two."
        )

    def twins(self) -> list[list[int]]:
        """Each set of genes that the map gives one locus ID."""
        shared = (genes for name, genes in self._mapped.by_key.items() if len(genes) > 1 and _may_share(name, genes))
        positions = {tuple(sorted(gene for gene in genes if isinstance(gene, int))) for genes in shared}
        return [list(genes) for genes in sorted(positions) if len(genes) > 1]

    def save(self, path: Path) -> None:
        """A line a gene: its ID, then its aliases."""
        names = [[gene] for gene in self.genes]
        for alias, gene in self.aliases:
            names[gene].append(alias)
        write_lines(map("\t".join, names), path)

    def _candidates(self, identifier: str) -> tuple[_Candidates, bool]:
        """Also whether the ID means them all. Only a locus in the map can mean several."""
        if genes := self._directly(identifier):
            return genes, len(genes) == 1
        key = gene_key(folded(identifier))
        if genes := self._mapped.by_key.get(key) or self._mapped.confirming(key):
            return genes, len(genes) == 1 or _may_share(key, genes)
        if "|" in identifier and (part := naming_part(identifier)) != identifier:
            return self._candidates(part)
        return set(), True

    def _directly(self, identifier: str) -> _Candidates | None:
        if identifier in self._exact:
            return {self._exact[identifier]}
        name = folded(identifier)
        if genes := self._own.by_case.get(name) or self._stated.by_case.get(name):
            return genes
        key = gene_key(name)
        return (
            self._own.by_key.get(key)
            or self._stated.by_key.get(key)
            or self._own.confirming(key)
            or self._stated.confirming(key)
        )

    @cached_property
    def _mapped(self) -> _Names:
        # One step only: chaining many-to-many rows would merge neighbouring genes.
        names: list[str] = []
        genes: list[int | str] = []
        for row in self.id_map:
            found = self._genes_by_cell(row)
            if not any(found):
                # A symbol is no less ambiguous because one of its genes is not among ours.
                listed = [name for cell in row for name in cell]
                locus = next(filter(is_locus, listed), None)
                symbols = [name for name in listed if locus and not is_locus(name)]
                names += symbols
                genes += [known_gene(locus or "")] * len(symbols)
                continue
            for column, cell in enumerate(row):
                for gene in set().union(*found[:column], *found[column + 1 :]):
                    names += cell
                    genes += [gene] * len(cell)
        return _Names(names, genes)

    def _genes_by_cell(self, row: list[list[str]]) -> list[_Candidates]:
        """A row's symbols count only if it has no locus that is found, since they may be another gene's."""
        if any(name in self._exact and is_locus(name) for cell in row for name in cell):
            return [{self._exact[name] for name in cell if name in self._exact} for cell in row]
        found = [
            [(name, genes) for name in cell if (genes := self._directly(name)) and len(genes) == 1] for cell in row
        ]
        if sum(map(len, found)) > 1 and any(is_locus(name) for cell in found for name, _ in cell):
            found = [[(name, genes) for name, genes in cell if is_locus(name)] for cell in found]
        return [{gene for _, genes in cell for gene in genes} for cell in found]


def _may_share(name: str, genes: _Candidates) -> bool:
    return is_locus(name) and len(genes) <= _MAX_GENES_PER_LOCUS


def read_gene_index(genes: Path, *id_maps: Path | None) -> GeneIndex:
    """From the file that `GeneIndex.save` writes."""
    lines = [line.split("\t") for line in read_lines(genes)]
    aliases = [(alias, gene) for gene, names in enumerate(lines) for alias in names[1:]]
    id_map = [row for path in id_maps for row in read_id_map(path)]
    return GeneIndex([names[0] for names in lines], id_map, aliases)
