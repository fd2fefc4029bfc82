"""Protein interactions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.core.blocks import Baseline, Block, Columns, Network, ones_at
from stressrank.core.parameters import from_protocol, one_file
from stressrank.errors import InputError, Problems
from stressrank.io.edges import Edges, read_aliases, read_edges, without_taxon
from stressrank.io.findings import Findings
from stressrank.io.id_systems import split_names
from stressrank.io.ids import GeneIndex, Match
from stressrank.sources.source import Source

SCORE_THRESHOLDS = (400, 700)
# An alias such as a family's name fits many genes and identifies none.
_MAX_GENES_PER_PROTEIN = 5
_MAX_INTERACTIONS = 100_000_000


@dataclass(frozen=True)
class _Links:
    """A whole file's interactions. `first` and `second` are each link's ends, as places in `proteins`."""

    file_name: str
    proteins: pd.Series
    first: np.ndarray
    second: np.ndarray
    scores: np.ndarray | None
    # Whether the file has STRING's separate channels of evidence.
    is_strings: bool
    aliases: list[pd.DataFrame]

    @property
    def has_string_ids(self) -> bool:
        return not without_taxon(self.proteins).equals(self.proteins)


@dataclass(frozen=True)
class Interactions(Source):
    name = "interactions"
    description = "protein interactions"

    ppi: Path | None = one_file("STRING's or BioGRID's interactions, SIF, or any edge list.")
    ppi_aliases: Path | None = one_file("STRING aliases.", needs="ppi")
    text_mining: bool = from_protocol("interactions", default=False)

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        return self._blocks(self._read(), genes, findings)

    def check(self, genes: GeneIndex, findings: Findings) -> None:
        """STRING's files are large, so only the start is read, and nothing is said of the whole."""
        self._blocks(self._read(parts=1), genes, Findings())

    def check_alone(self, problems: Problems) -> None:
        if self.ppi:
            with problems.collect():
                self._read(parts=1)

    def files_with_gene_ids(self) -> list[Path]:
        """Networks name proteins, whose suffixes say nothing about the genes' IDs."""
        return []

    def _read(self, parts: int | None = None) -> _Links:
        assert self.ppi
        edges = read_edges(self.ppi, text_mining=self.text_mining)
        return _join_parts(islice(edges, parts), self.ppi.name)

    def _blocks(self, links: _Links, genes: GeneIndex, findings: Findings) -> list[Block]:
        pairs = _protein_genes(links, self.ppi_aliases, genes)
        findings.matches.append(self._match(links, pairs, genes))
        genes_of_proteins = ones_at(pairs["row"], pairs["gene"], (len(links.proteins), len(genes)))

        networks = {}
        for column, kept in _links_by_column(links, findings).items():
            among_proteins = ones_at(links.first[kept], links.second[kept], (len(links.proteins), len(links.proteins)))
            networks[column] = Network.from_links(genes_of_proteins.T @ among_proteins @ genes_of_proteins)
        widest = next(iter(networks.values()))
        if not widest.partners.nnz:
            strong = f" with a score above {SCORE_THRESHOLDS[0]} of 1,000" if len(networks) > 1 else ""
            raise InputError(
                f"{links.file_name} has no interaction{strong} between two of the genes to rank, so it is no evidence."
            )
        if links.has_string_ids and not links.is_strings and not self.text_mining:
            findings.notes.append(
                f"{links.file_name}: STRING's combined score includes text mining, which favours well-studied genes. "
                "Give its protein.links.detailed file to leave that out."
            )

        is_in_file = genes_of_proteins.sum(axis=0) > 0
        partners = pd.DataFrame({column: network.partners.sum(axis=1) for column, network in networks.items()})
        partners[~is_in_file] = np.nan
        subjects = dict.fromkeys(partners, "number of interaction partners")
        return [widest, Columns(partners, subjects=subjects), Baseline("degree", partners.iloc[:, 0].to_numpy())]

    def _match(self, links: _Links, pairs: pd.DataFrame, genes: GeneIndex) -> Match:
        unmatched = links.proteins.drop(pairs["row"].unique()).tolist()
        try:
            return genes.require(Match(links.file_name, len(links.proteins), pairs["gene"].nunique(), unmatched))
        except InputError as error:
            if self.ppi_aliases or not links.has_string_ids:
                raise
            raise InputError(f"{error} For STRING's IDs, give its protein.aliases file as --ppi_aliases.") from error


def _links_by_column(links: _Links, findings: Findings) -> dict[str, np.ndarray | slice]:
    """Each column of partner counts, with the links that count towards it. The widest network comes first."""
    every_link: dict[str, np.ndarray | slice] = {"ppi_degree": slice(None)}
    scores = links.scores
    if scores is None:
        return every_link
    if not links.is_strings:
        if np.nanmax(scores, initial=0) <= 1:
            scores = np.round(scores * 1000, 3)
        if np.nanmax(scores, initial=0) <= SCORE_THRESHOLDS[0]:
            findings.notes.append(
                f"{links.file_name}: no score is above {SCORE_THRESHOLDS[0]} of 1,000, so every interaction counts."
            )
            return every_link
    return {f"ppi_partners_{least}": scores > least for least in SCORE_THRESHOLDS}


def _join_parts(parts: Iterable[Edges], file_name: str) -> _Links:
    places: dict[str, int] = {}
    ends = []
    scores = []
    aliases = []
    is_strings = False
    for edges in parts:
        codes, names = pd.factorize(pd.concat([edges.a, edges.b]))
        place_of_code = np.array([places.setdefault(name, len(places)) for name in names.tolist()], np.int32)
        kept = _may_count(edges)
        ends.append(place_of_code[codes].reshape(2, -1)[:, kept])
        if edges.score is not None:
            scores.append(edges.score[kept])
        if edges.aliases is not None:
            aliases.append(edges.aliases)
        is_strings = edges.is_strings
        if sum(own.shape[1] for own in ends) > _MAX_INTERACTIONS:
            raise InputError(f"{file_name} has over {_MAX_INTERACTIONS:,} interactions that count, which is the limit.")
    if not places:
        raise InputError(f"{file_name} has a header but no interactions.")

    first, second = np.hstack(ends)
    proteins = pd.Series(list(places), dtype="str")
    return _Links(file_name, proteins, first, second, np.concatenate(scores) if scores else None, is_strings, aliases)


def _may_count(edges: Edges) -> np.ndarray:
    """Most of STRING's links are too weak to count, and would not fit in memory."""
    if edges.score is not None and (edges.is_strings or np.nanmax(edges.score, initial=0) > SCORE_THRESHOLDS[0]):
        return edges.score > SCORE_THRESHOLDS[0]
    return np.ones(len(edges.a), bool)


def _protein_genes(links: _Links, aliases: Path | None, genes: GeneIndex) -> pd.DataFrame:
    """By its own ID, or else by the file of aliases, or else by the names beside it in the network's file."""
    bare_ids = without_taxon(links.proteins)
    found = pd.concat([genes.pairs(links.proteins), genes.pairs(bare_ids)]).drop_duplicates()
    in_alias_file = read_aliases(aliases) if aliases else []
    in_own_file = [
        part.assign(alias=part["alias"].map(split_names)).explode("alias").dropna() for part in links.aliases
    ]
    for parts in (in_alias_file, in_own_file):
        unresolved = pd.DataFrame({"protein": bare_ids, "protein_row": bare_ids.index}).drop(found["row"].unique())
        by_part = [found.head(0)]
        for part in parts:
            named = part.assign(protein=without_taxon(part["protein"])).merge(unresolved)
            pairs = genes.pairs(named["alias"])
            pairs["row"] = named["protein_row"].to_numpy()[pairs["row"]]
            by_part.append(pairs.drop_duplicates())
        by_alias = pd.concat(by_part).drop_duplicates()
        genes_per_protein = by_alias.groupby("row")["gene"].transform("size")
        found = pd.concat([found, by_alias[genes_per_protein <= _MAX_GENES_PER_PROTEIN]])
    return found
