"""How genes are linked to a reference's: as likely orthologues, as members of a family, and by their domains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import ones_at
from stressrank.sources.references.reference import Reference

# A likely orthologue is nearly the gene's best hit, and the gene is not far behind that orthologue's own best.
_SHARE_OF_OWN_BEST = 0.9
_SHARE_OF_THEIR_BEST = 0.7
# A weaker hit shows no more than a shared domain.
_MIN_ORTHOLOGUE_BITS = 60


@dataclass(frozen=True)
class Links:
    """The matrices have a row for each gene. The first two are by the reference's genes, and the last by its terms."""

    orthologues: sparse.csr_array
    # 1 for the best hit, and less for weaker ones.
    family: sparse.csr_array
    terms: sparse.csr_array
    # Whether the gene has an orthologue in the other species.
    is_conserved: np.ndarray


def term_names(reference: Reference) -> pd.Index:
    return pd.Index(sorted(reference.terms["term"].unique()))


def best_bits(hits: pd.DataFrame, reference: Reference) -> np.ndarray:
    """What each of the reference's genes scores against its best match among the genes to rank."""
    return hits.groupby("row")["bits"].max().reindex(reference.genes.index, fill_value=0).to_numpy(float)


def links_of_genes(reference: Reference, hits: pd.DataFrame, their_best: np.ndarray, genes: int) -> Links:
    """For the genes to rank. `hits` has rows of `gene`, `row` and `bits`."""
    shape = (genes, len(reference.genes))
    share_of_best = hits["bits"] / hits.groupby("gene")["bits"].transform("max")
    is_mutual = hits["bits"] >= _SHARE_OF_THEIR_BEST * their_best[hits["row"]]
    is_orthologue = (share_of_best >= _SHARE_OF_OWN_BEST) & is_mutual & (hits["bits"] >= _MIN_ORTHOLOGUE_BITS)
    pairs = pd.concat([hits.loc[is_orthologue, ["gene", "row"]], reference.orthologues])
    orthologues = ones_at(pairs["gene"], pairs["row"], shape)

    names = term_names(reference)
    shared = reference.shared_terms
    return Links(
        orthologues=orthologues,
        family=sparse.csr_array((share_of_best.to_numpy(float) ** 2, (hits["gene"], hits["row"])), shape),
        terms=ones_at(shared["gene"], names.get_indexer(shared["term"]), (genes, len(names))),
        is_conserved=orthologues.sum(axis=1) > 0,
    )


def links_within(reference: Reference, of_genes: Links) -> Links:
    """The reference's own genes, each linked to the others as if it were a gene to rank.

    Two that share an orthologue stand in for orthologues, and a gene takes the family of its closest match. So what
    each kind of link is worth can be learnt from the reference's labels alone.
    """
    rows = len(reference.genes)
    closest_match = of_genes.family.argmax(axis=0)
    has_match = of_genes.family.sum(axis=0) > 0
    family = sparse.csr_array(of_genes.family[closest_match] * has_match[:, None])

    names = term_names(reference)
    # Terms can teach nothing that applies, if the genes to rank have none of them.
    terms = reference.terms if of_genes.terms.nnz else reference.terms.head(0)
    return Links(
        orthologues=_without_diagonal((of_genes.orthologues.T @ of_genes.orthologues) > 0),
        family=_without_diagonal(family),
        terms=ones_at(terms["row"], names.get_indexer(terms["term"]), (rows, len(names))),
        is_conserved=of_genes.orthologues.sum(axis=0) > 0,
    )


def _without_diagonal(matrix: sparse.sparray) -> sparse.csr_array:
    entries = matrix.tocoo()
    kept = (entries.row != entries.col) & (entries.data != 0)
    return sparse.csr_array((entries.data[kept].astype(float), (entries.row[kept], entries.col[kept])), matrix.shape)
