"""The layer of protein interactions."""

from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.errors import InputError
from stressrank.io.edges import has_channels, read_aliases, read_edges, without_taxon
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.layers import Layer, Links

SCORE_THRESHOLDS = (400, 700)
# An alias such as a family's name fits many genes and identifies none.
_MAX_GENES_PER_PROTEIN = 5


def interactions_layer(
    path: Path, aliases: Path | None, index: GeneIndex, *, text_mining: bool = False, parts: int | None = None
) -> Layer:
    """Counts of distinct partner genes. `parts` reads only the start of the file, for a quick check."""
    proteins, a, b, score = _read_network(path, text_mining, parts)
    pairs = _protein_genes(proteins, aliases, index)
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
    if score is not None and np.nanmax(score) <= 1:
        score = np.round(score * 1000, 3)
    if score is not None and not np.nanmax(score) > SCORE_THRESHOLDS[0]:
        notes.append(f"{path.name}: no score is above {SCORE_THRESHOLDS[0]} of 1,000, so every interaction counts.")
    if score is None or notes:
        networks = {"ppi_degree": network(slice(None))}
    else:
        networks = {f"ppi_partners_{least}": network(score > least) for least in SCORE_THRESHOLDS}
    if not text_mining and not without_taxon(proteins).equals(proteins) and not has_channels(path):
        notes.append(
            f"{path.name}: STRING's combined score includes text mining, which favours well-studied genes. Give its "
            "protein.links.detailed file to leave that out."
        )
    columns = {name: np.where(in_network, net.sum(axis=1), np.nan) for name, net in networks.items()}
    return Layer("interactions", pd.DataFrame(columns), Links(next(iter(networks.values())), []), [match], notes)


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _read_network(
    path: Path, text_mining: bool, parts: int | None
) -> tuple[pd.Series, np.ndarray, np.ndarray, np.ndarray | None]:
    """The proteins, then each edge's two ends as positions among them, and its score."""
    positions: dict[str, int] = {}
    ends, scores = [], []
    for edges in islice(read_edges(path, text_mining=text_mining), parts):
        codes, names = pd.factorize(pd.concat([edges["a"], edges["b"]]))
        numbered = np.array([positions.setdefault(name, len(positions)) for name in names.tolist()], np.int32)
        ends.append(numbered[codes].reshape(2, -1))
        if "score" in edges:
            scores.append(edges["score"].to_numpy())
    if not positions:
        raise InputError(f"{path.name} has a header but no interactions.")
    a, b = np.hstack(ends)
    return pd.Series(list(positions), dtype="str"), a, b, np.concatenate(scores) if scores else None


def _protein_genes(proteins: pd.Series, aliases: Path | None, index: GeneIndex) -> pd.DataFrame:
    bare = without_taxon(proteins)
    direct = pd.concat([index.pairs(proteins), index.pairs(bare)]).drop_duplicates()
    if aliases is None:
        return direct
    unresolved = pd.DataFrame({"protein": bare, "protein_row": bare.index}).drop(direct["row"].unique())
    found = []
    for part in read_aliases(aliases):
        named = part.assign(protein=without_taxon(part["protein"])).merge(unresolved)
        pairs = index.pairs(named["alias"])
        found.append(pairs.assign(row=named["protein_row"].to_numpy()[pairs["row"]]).drop_duplicates())
    by_alias = pd.concat(found).drop_duplicates()
    return pd.concat([direct, by_alias[by_alias.groupby("row")["gene"].transform("size") <= _MAX_GENES_PER_PROTEIN]])
