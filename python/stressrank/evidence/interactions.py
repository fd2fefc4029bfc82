"""The layer of protein interactions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.errors import InputError
from stressrank.io.edges import Edges, read_aliases, read_edges, without_taxon
from stressrank.io.id_systems import split_names
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.layers import Layer, Links

SCORE_THRESHOLDS = (400, 700)
# An alias such as a family's name fits many genes and identifies none.
_MAX_GENES_PER_PROTEIN = 5
_MAX_INTERACTIONS = 100_000_000


@dataclass(frozen=True)
class _Network:
    """Each edge's ends are positions among `proteins`."""

    proteins: pd.Series
    a: np.ndarray
    b: np.ndarray
    score: np.ndarray | None
    is_strings: bool
    aliases: list[pd.DataFrame]


def interactions_layer(
    path: Path, aliases: Path | None, index: GeneIndex, *, text_mining: bool = False, parts: int | None = None
) -> Layer:
    """Counts of distinct partner genes. `parts` reads only the start of the file, for a quick check."""
    read = _join_parts(islice(read_edges(path, text_mining=text_mining), parts), path.name)
    proteins, a, b, score = read.proteins, read.a, read.b, read.score
    pairs = _protein_genes(read, aliases, index)
    unmatched = proteins.drop(pairs["row"].unique()).tolist()
    try:
        match = index.require(Match(path.name, len(proteins), pairs["gene"].nunique(), unmatched))
    except InputError as error:
        if aliases or without_taxon(proteins).equals(proteins):
            raise
        raise InputError(f"{error} For STRING's IDs, give its protein.aliases file as --ppi_aliases.") from error

    to_genes = _ones(pairs["row"], pairs["gene"], (len(proteins), len(index)))
    in_network = to_genes.sum(axis=0) > 0

    def network(kept: np.ndarray | slice) -> sparse.csr_array:
        one_way = to_genes.T @ _ones(a[kept], b[kept], (len(proteins),) * 2) @ to_genes
        upper = sparse.triu(one_way + one_way.T, k=1)
        return sparse.csr_array((upper + upper.T) > 0, dtype=np.float32)

    notes = []
    has_own_scale = score is not None and not read.is_strings
    if score is not None and has_own_scale and np.nanmax(score, initial=0) <= 1:
        score = np.round(score * 1000, 3)
    if score is not None and has_own_scale and not np.nanmax(score, initial=0) > SCORE_THRESHOLDS[0]:
        notes.append(f"{path.name}: no score is above {SCORE_THRESHOLDS[0]} of 1,000, so every interaction counts.")
    if score is None or notes:
        networks = {"ppi_degree": network(slice(None))}
    else:
        networks = {f"ppi_partners_{least}": network(score > least) for least in SCORE_THRESHOLDS}
    if not next(iter(networks.values())).nnz:
        strong = f" with a score above {SCORE_THRESHOLDS[0]} of 1,000" if len(networks) > 1 else ""
        raise InputError(
            f"{path.name} has no interaction{strong} between two of the genes to rank, so it is no evidence."
        )
    if not text_mining and not read.is_strings and not without_taxon(proteins).equals(proteins):
        notes.append(
            f"{path.name}: STRING's combined score includes text mining, which favours well-studied genes. Give its "
            "protein.links.detailed file to leave that out."
        )
    columns = {name: np.where(in_network, net.sum(axis=1), np.nan) for name, net in networks.items()}
    return Layer("interactions", pd.DataFrame(columns), Links(next(iter(networks.values())), []), [match], notes)


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _join_parts(parts: Iterable[Edges], source: str) -> _Network:
    positions: dict[str, int] = {}
    ends, scores, aliases = [], [], []
    is_strings = False
    for edges in parts:
        codes, names = pd.factorize(pd.concat([edges.a, edges.b]))
        numbered = np.array([positions.setdefault(name, len(positions)) for name in names.tolist()], np.int32)
        kept = np.ones(len(edges.a), bool)
        if edges.score is not None:
            # Most of STRING's links are too weak to count, and would not fit in memory.
            if edges.is_strings or np.nanmax(edges.score, initial=0) > SCORE_THRESHOLDS[0]:
                kept = edges.score > SCORE_THRESHOLDS[0]
            scores.append(edges.score[kept])
        ends.append(numbered[codes].reshape(2, -1)[:, kept])
        if edges.aliases is not None:
            aliases.append(edges.aliases)
        is_strings = edges.is_strings
        if sum(own.shape[1] for own in ends) > _MAX_INTERACTIONS:
            raise InputError(f"{source} has over {_MAX_INTERACTIONS:,} interactions that count, which is the limit.")
    if not positions:
        raise InputError(f"{source} has a header but no interactions.")
    a, b = np.hstack(ends)
    proteins = pd.Series(list(positions), dtype="str")
    return _Network(proteins, a, b, np.concatenate(scores) if scores else None, is_strings, aliases)


def _protein_genes(network: _Network, aliases: Path | None, index: GeneIndex) -> pd.DataFrame:
    """By its own ID, or else by the file of aliases, or else by the names beside it in the network's file."""
    bare = without_taxon(network.proteins)
    found = pd.concat([index.pairs(network.proteins), index.pairs(bare)]).drop_duplicates()
    listed = [part.assign(alias=part["alias"].map(split_names)).explode("alias").dropna() for part in network.aliases]
    for parts in (read_aliases(aliases) if aliases else [], listed):
        unresolved = pd.DataFrame({"protein": bare, "protein_row": bare.index}).drop(found["row"].unique())
        by_part = [found.head(0)]
        for part in parts:
            named = part.assign(protein=without_taxon(part["protein"])).merge(unresolved)
            pairs = index.pairs(named["alias"])
            by_part.append(pairs.assign(row=named["protein_row"].to_numpy()[pairs["row"]]).drop_duplicates())
        by_alias = pd.concat(by_part).drop_duplicates()
        found = pd.concat(
            [found, by_alias[by_alias.groupby("row")["gene"].transform("size") <= _MAX_GENES_PER_PROTEIN]]
        )
    return found
