"""The catalogue of genes, from their names and the evidence."""

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import Descriptions, Network, Responses, Sets, StressResponses, ones_at
from stressrank.core.catalogue import Catalogue
from stressrank.core.evidence import Evidence
from stressrank.interpret.paralogues import near_identical
from stressrank.io.id_systems import known_gene
from stressrank.io.ids import GeneIndex
from stressrank.io.samples import Sheet

_MAX_LISTED = 12
_MAX_CONDITIONS = 24
# In counts per million, in the condition where the gene is highest.
_LEAST_EXPRESSED = 1


def named_genes(names: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
    """A gene that no file describes is described by its best match in a reference."""
    descriptions = names["description"]
    for block in evidence.blocks(Descriptions).values():
        descriptions = descriptions.where(descriptions != "", block.table["description"])
    return names.assign(description=descriptions)


def make_catalogue(
    names: pd.DataFrame,
    index: GeneIndex,
    evidence: Evidence,
    levels: pd.DataFrame,
    families: np.ndarray | None,
    is_labelled: np.ndarray,
    term_names: dict[str, str],
    link: str,
) -> Catalogue:
    genes = named_genes(names, evidence)
    ids = genes["gene_id"].to_numpy(object)
    genes["aliases"] = _aliases(index)

    used_terms: set[str] = set()
    if all_sets := evidence.blocks(Sets).values():
        terms = np.array([name for sets in all_sets for name in sets.names], object)
        genes["terms"] = _listed(sparse.hstack([sets.members for sets in all_sets], format="csr"), terms)
        used_terms = set(terms)
    for network in evidence.blocks(Network).values():
        genes["partners"] = network.partners.sum(axis=1).astype(int)
        genes["known_partners"] = _listed(network.partners[:, is_labelled], ids[is_labelled])
    if any(evidence.sequences):
        genes["paralogues"] = _listed(near_identical(evidence.sequences.tolist()), ids)
    if families is not None:
        genes["family"] = families
        genes["known_relatives"] = _known_relatives(families, is_labelled, ids)
    if len(levels.columns):
        highest = levels.max(axis=1)
        genes["expressed"] = np.select([highest.isna(), highest >= _LEAST_EXPRESSED], ["", "yes"], "no")

    nothing = genes[[]]
    fold_changes = [block.log2_fold_change for block in evidence.blocks(Responses).values()]
    responses = [block.log2_fold_change for block in evidence.blocks(StressResponses).values()]
    return Catalogue(
        genes=genes,
        levels=levels.iloc[:, :_MAX_CONDITIONS],
        fold_changes=next(iter(fold_changes), nothing).iloc[:, :_MAX_CONDITIONS],
        responses=next(iter(responses), nothing),
        term_names={term: name for term, name in term_names.items() if term in used_terms},
        link=link,
    )


def levels_by_condition(counts: pd.DataFrame, sheet: Sheet, gene_ids: list[str]) -> pd.DataFrame:
    """Genes by conditions: mean counts per million. Each group's control comes first."""
    samples = sheet.samples.assign(is_treated=sheet.samples["condition"] != sheet.control)
    samples = samples.sort_values(["group", "is_treated", "condition"])
    conditions = samples["condition"]
    if samples["group"].nunique() > 1:
        conditions = samples["group"] + ", " + conditions
    per_million = 1e6 * counts[samples.index] / counts[samples.index].sum()
    means = per_million.T.groupby(conditions, sort=False).mean().T
    return means.reindex(gene_ids).reset_index(drop=True).rename_axis(columns=None)


def _aliases(index: GeneIndex) -> list[list[str]]:
    """Other names that find the gene. A transcript's ID is left out where its gene's is plain from it."""
    found = list(index.aliases)
    for row in index.id_map:
        for name in {known_gene(name) for cell in row for name in cell}:
            found += [(name, gene) for gene in index.find(name)]
    aliases: list[set[str]] = [set() for _ in index.genes]
    for name, gene in found:
        if known_gene(name).lower() != index.genes[gene].lower():
            aliases[gene].add(name)
    return [sorted(own) for own in aliases]


def _known_relatives(families: np.ndarray, is_labelled: np.ndarray, ids: np.ndarray) -> list[list[str]]:
    members = ones_at(np.arange(len(families)), families, (len(families), families.max() + 1))
    of_families = _listed(sparse.csr_array(members[is_labelled].T), ids[is_labelled])
    return [
        [other for other in of_families[family] if other != gene] for gene, family in zip(ids, families, strict=True)
    ]


def _listed(matrix: sparse.csr_array, names: np.ndarray) -> list[list[str]]:
    """For each row, the names of its first few columns that are not zero."""
    matrix = matrix.sorted_indices()
    return [names[columns[:_MAX_LISTED]].tolist() for columns in np.split(matrix.indices, matrix.indptr[1:-1])]
