"""Which genes must share a fold. A model can score well on a gene just by having seen its relative."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from stressrank.core.blocks import Families, Network, Sets
from stressrank.core.evidence import Evidence
from stressrank.core.folds import MAX_COPIES
from stressrank.evaluate.likeness import NO_PAIRS, near_in_numbers, near_in_sequence, near_in_sets

DOMAIN = r"(?i)(?:IPR|PF|PTHR|SSF|SM|PS|PR|PIRSF|TIGR|NF|CD|KOG|COG|G3DSA:|OG)\d.*"
# How many neighbours as near chance may give a gene. Keeping some unrelated genes together does no harm.
_COPIES_BY_CHANCE = 0.005
_RELATIVES_BY_CHANCE = 0.5
_MIN_COLUMNS = 3
_MIN_COLUMNS_OF_A_LAYER = 5
# A column with fewer distinct values is a count or a category, in which unrelated genes are often equal.
_MIN_VALUES_OF_A_MEASURE = 40
_ALIKE_TERMS = 0.5
_ALIKE_PARTNERS = 0.8
# Likeness forms chains, which would end as one family. So each kind of link stops at a size.
_MAX_SHARE_BY_DOMAIN = 0.1
_MAX_SHARE_BY_LIKENESS = 0.02


@dataclass(frozen=True)
class Relatives:
    """Each gene's group, as a number. Near copies share a random fold, and a family shares a family fold."""

    copies: np.ndarray
    families: np.ndarray


class _Groups:
    def __init__(self, genes: int) -> None:
        self._sets = DisjointSet(range(genes))

    def join(self, pairs: np.ndarray, max_size: float = np.inf) -> None:
        for first, second in pairs.tolist():
            if self._sets.subset_size(first) + self._sets.subset_size(second) <= max_size:
                self._sets.merge(first, second)

    def numbers(self) -> np.ndarray:
        roots = [self._sets[gene] for gene in range(len(self._sets))]
        return pd.factorize(np.array(roots))[0]


def twins_alone(twins: list[list[int]], genes: int) -> Relatives:
    """Only the genes that one ID names, for the studies that deal genes at random as the papers do."""
    groups = _Groups(genes)
    groups.join(_pairs_of_twins(twins))
    return Relatives(groups.numbers(), groups.numbers())


def find_relatives(evidence: Evidence, twins: list[list[int]], stated: pd.DataFrame | None) -> Relatives:
    """`stated` are the user's families, as rows of gene and family."""
    genes = len(evidence)
    sequences = pd.Series(evidence.sequences)
    near_copies, neighbours = _neighbours_in_tables(evidence)

    copies = _Groups(genes)
    families = _Groups(genes)
    for groups in (copies, families):
        groups.join(_pairs_of_twins(twins))
        groups.join(_pairs_within(sequences[sequences != ""]), MAX_COPIES)
    copies.join(near_copies, MAX_COPIES)

    unlisted = np.ones(genes, bool)
    if stated is not None:
        families.join(_pairs_within(stated.set_index("gene")["family"]))
        unlisted[stated["gene"]] = False
    if unlisted.any():
        for pairs, max_size in _inferred_links(evidence):
            # The user's word stands between two genes that her table lists.
            families.join(pairs[unlisted[pairs].any(axis=1)], max_size)
    families.join(np.vstack([near_copies, neighbours]), MAX_COPIES)
    return Relatives(copies.numbers(), families.numbers())


def family_numbers(memberships: pd.DataFrame, genes: int) -> np.ndarray:
    """From rows of gene and family. Families that share a gene merge, and an unlisted gene is its own."""
    groups = _Groups(genes)
    groups.join(_pairs_within(memberships.set_index("gene")["family"]))
    return groups.numbers()


def families_by_terms(terms: Sets) -> np.ndarray:
    genes = terms.members.shape[0]
    groups = _Groups(genes)
    groups.join(_pairs_by_domain(terms, np.inf))
    groups.join(_pairs_with_equal_terms(terms))
    groups.join(near_in_sets(terms.members, _ALIKE_TERMS), MAX_COPIES)
    return groups.numbers()


def _inferred_links(evidence: Evidence) -> list[tuple[np.ndarray, float]]:
    """Pairs of relatives, the surest kind first, each kind with the largest family that it may make."""
    by_domain = _largest(_MAX_SHARE_BY_DOMAIN, len(evidence))
    by_likeness = _largest(_MAX_SHARE_BY_LIKENESS, len(evidence))
    links = []
    for families in evidence.blocks(Families).values():
        links.append((_pairs_within(families.memberships.set_index("gene")["family"]), np.inf))
    if any(evidence.sequences):
        links.append((near_in_sequence(evidence.sequences.tolist()), by_likeness))
    for sets in evidence.blocks(Sets).values():
        links.append((_pairs_by_domain(sets, by_domain), by_domain))
        links.append((_pairs_with_equal_terms(sets), by_domain))
        links.append((near_in_sets(sets.members, _ALIKE_TERMS), by_likeness))
    for network in evidence.blocks(Network).values():
        with_self = sparse.csr_array(network.partners + sparse.eye_array(len(evidence)))
        links.append((near_in_sets(with_self, _ALIKE_PARTNERS), MAX_COPIES))
    return links


def _largest(share: float, genes: int) -> float:
    return max(share * genes, MAX_COPIES)


def _neighbours_in_tables(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of near copies, which are alike in every measurement, and pairs that may be relatives."""
    scales = evidence.scales
    layers = np.array([evidence.layer_of_column[name] for name in scales.columns])
    is_measure = scales.distinct_values >= _MIN_VALUES_OF_A_MEASURE
    table = evidence.standardised[:, : len(layers)]

    searched = [is_measure] if is_measure.sum() >= _MIN_COLUMNS else []
    has_measures = bool(searched)
    # Homoeologues may differ in expression and be alike in all else, so each wide layer is searched too.
    for layer in evidence.layers:
        own = layers == layer
        if own.sum() >= _MIN_COLUMNS_OF_A_LAYER and not np.array_equal(own, is_measure):
            searched.append(own)
    found = [near_in_numbers(table[:, columns]) for columns in searched]

    near_copies = NO_PAIRS
    if has_measures:
        pairs, by_chance = found[0]
        near_copies = pairs[by_chance < _COPIES_BY_CHANCE]
    pairs = np.vstack([NO_PAIRS, *(pairs for pairs, _ in found)])
    by_chance = np.concatenate([[], *(by_chance for _, by_chance in found)])
    order = np.argsort(by_chance, kind="stable")
    return near_copies, pairs[order][by_chance[order] < _RELATIVES_BY_CHANCE]


def _pairs_by_domain(terms: Sets, max_carriers: float) -> np.ndarray:
    """A gene's most widespread domain names its family."""
    carriers = terms.members.sum(axis=0)
    is_domain = pd.Series(terms.names, dtype="str").str.fullmatch(DOMAIN).to_numpy()
    genes, domains = terms.members.nonzero()
    rows = pd.DataFrame({"gene": genes, "domain": domains, "carriers": carriers[domains]})
    rows = rows[is_domain[domains] & (rows["carriers"] <= max_carriers)]
    widest = rows.sort_values(["carriers", "domain"]).drop_duplicates("gene", keep="last")
    return _pairs_within(widest.set_index("gene")["domain"])


def _pairs_with_equal_terms(terms: Sets) -> np.ndarray:
    rows = terms.members.sorted_indices()
    sets = pd.Series([own.tobytes() for own in np.split(rows.indices, rows.indptr[1:-1])])
    return _pairs_within(sets[np.diff(rows.indptr) > 0])


def _pairs_of_twins(twins: list[list[int]]) -> np.ndarray:
    return np.array([(own[0], gene) for own in twins for gene in own], int).reshape(-1, 2)


def _pairs_within(group_by_gene: pd.Series) -> np.ndarray:
    """Each gene with the first gene of its group."""
    genes = group_by_gene.index.to_numpy(int)
    first = pd.Series(genes).groupby(group_by_gene.to_numpy()).transform("first").to_numpy(int)
    return np.column_stack([first, genes])[first != genes]
