"""What a ranking needs before genes can be chosen from it: names, cautions, and a shortlist."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from stressrank.core.catalogue import Catalogue, with_names
from stressrank.io.stress_names import OTHER

SHORTLIST_ROWS = 200
# Two candidates that are this like one known gene are much the same bet.
_SAME_BET = 0.5


def describe_ranking(
    ranking: pd.DataFrame, catalogue: Catalogue, known: Mapping[str, Sequence[int]], stress: str
) -> pd.DataFrame:
    """`ranking` is best first, and `known` gives each stress's genes as rows of the catalogue."""
    rows = pd.Index(catalogue.genes["gene_id"]).get_indexer(ranking["gene_id"])
    genes = catalogue.genes.iloc[rows].set_axis(ranking.index)
    table = with_names(ranking, catalogue.genes, ranking.columns.get_loc("known") + 1)
    table["reasons"] = with_term_names(table["reasons"], catalogue.term_names)

    further = {
        "also_known_for": _other_stresses(known, stress, len(catalogue.genes))[rows],
        "shortlist_rank": _shortlist_ranks(table, genes),
    }
    if "expressed" in genes:
        further["expressed"] = genes["expressed"]
    if stress in catalogue.responses:
        further["log2_response"] = catalogue.responses[stress].to_numpy()[rows].round(2)
    if "paralogues" in genes:
        further["paralogues"] = genes["paralogues"].map(", ".join)
    return table.assign(**further)


def shortlist(described: pd.DataFrame) -> pd.DataFrame:
    first = ["shortlist_rank", "gene_id", "symbol", "description", "rank", "score", "reasons"]
    cautions = ["also_known_for", "expressed", "log2_response", "paralogues", "nearest_known"]
    return described.dropna(subset="shortlist_rank").head(SHORTLIST_ROWS).filter(first + cautions)


def with_term_names(reasons: pd.Series, names: Mapping[str, str]) -> pd.Series:
    """Models know a term by its ID alone."""

    def named(match: re.Match[str]) -> str:
        term = match[1]
        verb = "is annotated with" if term.startswith("GO:") else "has"
        # The bar parts one reason from the next.
        return f"{verb} {names[term].replace('|', '/')} ({term})," if term in names else match[0]

    return reasons.str.replace(r"\bhas (\S+),", named, regex=True) if names else reasons


def _other_stresses(known: Mapping[str, Sequence[int]], stress: str, genes: int) -> np.ndarray:
    listed: list[list[str]] = [[] for _ in range(genes)]
    for name, rows in known.items():
        for row in rows if name != stress else ():
            listed[row].append("another stress" if name == OTHER else name)
    return np.array([", ".join(own) for own in listed], object)


def _shortlist_ranks(ranking: pd.DataFrame, genes: pd.DataFrame) -> pd.Series:
    """The new candidates in order, without any that repeats the bet of a better one."""
    nothing = [()] * len(genes)
    bets = zip(
        ranking["gene_id"],
        genes.get("family", ranking["gene_id"]),
        ranking["nearest_known"].where(ranking["likeness"] >= _SAME_BET, ranking["gene_id"]),
        genes.get("paralogues", nothing),
        strict=True,
    )
    taken_families = set()
    taken_genes: set[str] = set()
    is_chosen = []
    for is_known, (gene, family, nearest, paralogues) in zip(ranking["known"], bets, strict=True):
        is_new_bet = family not in taken_families and nearest not in taken_genes and taken_genes.isdisjoint(paralogues)
        is_chosen.append(is_new_bet and not is_known)
        if is_chosen[-1]:
            taken_families.add(family)
            taken_genes |= {gene, nearest}
    chosen = pd.Series(is_chosen, ranking.index)
    return chosen.cumsum().astype("Int64").where(chosen)
