"""The genes and their rankings, packed for the table and the cards that the report and the app share."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from stressrank.core.catalogue import NAMES, Catalogue

# These keep the page under 10 MB. The first two are shared among the stresses.
_WITH_REASONS = 30_000
_WITH_SCORES = 600_000
_WITH_NAMES = 120_000
_WITH_CARDS = 40_000
_MAX_DESCRIPTION = 160
_OF_CARDS = ["terms", "partners", "known_partners", "known_relatives", "paralogues", "chromosome", "start", "end"]


def pack_genes(rankings: Mapping[str, pd.DataFrame], catalogue: Catalogue, only: list[str] | None = None) -> str:
    """Gzipped JSON by column, in base 64. Where there are too many genes, those of low rank go without details.

    `rankings` are by stress, as `describe_ranking` gives them. `only` names the genes to pack.
    """
    ids = pd.Index(catalogue.genes["gene_id"])
    tables = {stress: table.set_index("gene_id").reindex(only or ids) for stress, table in rankings.items()}
    best_rank = pd.concat([table["rank"] for table in tables.values()], axis=1).min(axis=1)
    # Genes that would be missed most come first, and each column holds as many as there is room for.
    is_known = pd.concat([table["known"] for table in tables.values()], axis=1).any(axis=1)
    listed = best_rank.mask(is_known, 0).sort_values(kind="stable").index[: _WITH_SCORES // len(tables)]
    rows = ids.get_indexer(listed)

    genes = catalogue.genes.iloc[rows]
    genes = genes.assign(description=genes["description"].str.slice(stop=_MAX_DESCRIPTION))
    first = next(iter(tables.values())).loc[listed]
    cards = genes.filter(_OF_CARDS).head(_WITH_CARDS)
    terms = {term for own in cards.get("terms", []) for term in own}
    packed = {
        "total": len(ids),
        "link": catalogue.link,
        "genes": _by_column(genes[["gene_id"]], first.filter(["given_id"]), cards)
        | _by_column(genes.filter([*NAMES, "aliases", "expressed"]).head(_WITH_NAMES)),
        "levels": _by_column(_rounded(catalogue.levels.iloc[rows[:_WITH_CARDS]])),
        "fold_changes": _by_column(_fold_changes(catalogue).iloc[rows[:_WITH_CARDS]].round(1)),
        "term_names": {term: name for term, name in catalogue.term_names.items() if term in terms},
        "stresses": {stress: _of_stress(table.loc[listed], len(tables)) for stress, table in tables.items()},
    }
    return base64.b64encode(gzip.compress(json.dumps(packed, separators=(",", ":")).encode(), 6, mtime=0)).decode()


def all_stresses(rankings: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each gene, with those that rank high for the most stresses first."""
    tables = {stress: table.set_index("gene_id") for stress, table in rankings.items()}
    ranks = pd.DataFrame({stress: table["rank"] for stress, table in tables.items()})
    table = next(iter(tables.values()))[NAMES].assign(typical_rank=np.exp(np.log(ranks).mean(axis=1)).round(1))
    for stress, own in tables.items():
        table = table.join(own[["rank", "score", "known"]].add_prefix(f"{stress}_"))
    return table.sort_values("typical_rank", kind="stable").reset_index()


def _of_stress(table: pd.DataFrame, stresses: int) -> dict[str, Any]:
    for_all = table.filter(["rank", "score", "known", "also_known_for", "log2_response"])
    has_room = (table["rank"].rank() <= _WITH_REASONS // stresses) | (table["known"] == 1)
    details = table.filter(["shortlist_rank", "reasons", "best_rank", "worst_rank", "nearest_known", "likeness"])
    return _by_column(for_all, details.where(has_room, axis=0))


def _fold_changes(catalogue: Catalogue) -> pd.DataFrame:
    """A card shows them only where there are no counts."""
    return catalogue.fold_changes if catalogue.levels.columns.empty else catalogue.fold_changes[[]]


def _rounded(levels: pd.DataFrame) -> pd.DataFrame:
    return levels.round(1).where(levels < 100, levels.round())


def _by_column(*tables: pd.DataFrame) -> dict[str, list]:
    columns = (column for table in tables for _, column in table.items())
    return {column.name: json.loads(column.to_json(orient="values", double_precision=4)) for column in columns}
