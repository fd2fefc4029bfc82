"""What a gene's links to a reference say about one stress, as numbers. All are 0 for a gene with no link."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit

from stressrank.core.blocks import ANY_STRESS
from stressrank.core.scales import Scales
from stressrank.sources.references.links import Links
from stressrank.sources.references.reference import Reference

# The parts of a description.
ORTHOLOGUES = "orthologues"
FAMILY = "family"
CARRIED = "carried evidence"
DOMAINS = "domains"
PARTS = (ORTHOLOGUES, FAMILY, CARRIED, DOMAINS)
# Each share of known genes starts from so many genes at the usual rate.
_PRIOR_GENES_OF_A_DOMAIN = 8
_PRIOR_GENES_OF_A_FAMILY = 2


@dataclass(frozen=True)
class Knowledge:
    """What is known of the reference's genes. Each array has a row for each of them."""

    reference: Reference

    def known(self, stress: str, from_mutants: bool = False) -> np.ndarray:
        labels = self.reference.labels
        if stress != ANY_STRESS:
            labels = labels[labels["stress"] == stress]
        if from_mutants:
            labels = labels[labels["from_mutant"]]
        return self.reference.genes.index.isin(labels["row"]).astype(float)

    @cached_property
    def scales(self) -> Scales:
        return Scales.of(self.reference.features, flag_missing=False)

    @cached_property
    def features(self) -> np.ndarray:
        """As normal scores."""
        return self.scales.apply(self.reference.features)[:, : len(self.scales.columns)]


def describe(links: Links, knowledge: Knowledge, stress: str, of_reference: bool = False) -> pd.DataFrame:
    """Genes by (part, name). With `of_reference` they are the reference's own, and no gene's own label counts."""
    columns = {
        (ORTHOLOGUES, "conserved"): links.is_conserved,
        (ORTHOLOGUES, "any"): links.orthologues.sum(axis=1) > 0,
        (ORTHOLOGUES, "counterparts"): np.log1p(links.counterparts),
        (FAMILY, "best match"): np.log1p(links.best_bits / 50),
        (FAMILY, "mutuality"): links.mutuality,
        (FAMILY, "any"): links.family.sum(axis=1) > 0,
        (FAMILY, "size"): np.log1p(links.family.sum(axis=1)),
        (DOMAINS, "any"): links.terms.sum(axis=1) > 0,
        (DOMAINS, "number"): np.log1p(links.terms.sum(axis=1)),
        (ORTHOLOGUES, "mutant"): links.orthologues @ knowledge.known(stress, from_mutants=True) > 0,
    }
    for which, known in {"this": knowledge.known(stress), "any": knowledge.known(ANY_STRESS)}.items():
        columns[ORTHOLOGUES, f"known for {which}"] = links.orthologues @ known > 0
        columns[ORTHOLOGUES, f"share for {which}"] = mean_over(links.orthologues, known)
        columns[FAMILY, f"share for {which}"] = _enrichment(
            links.family @ known, links.family.sum(axis=1), known.mean(), _PRIOR_GENES_OF_A_FAMILY
        )
        by_gene = domain_enrichment(links.terms, knowledge, known, of_reference).groupby("gene")["enrichment"]
        for summary in ("max", "mean"):
            columns[DOMAINS, f"{summary} for {which}"] = by_gene.agg(summary).reindex(range(links.terms.shape[0]))

    of_orthologues = mean_over(links.orthologues, knowledge.features)
    of_family = mean_over(links.family, knowledge.features)
    # An orthologue's evidence is taken as the gene's own. In the reference, a gene does have its own.
    as_own = knowledge.features if of_reference else of_orthologues
    for place, name in enumerate(knowledge.scales.columns):
        columns[CARRIED, f"own {name}"] = as_own[:, place]
        columns[CARRIED, f"orthologues' {name}"] = of_orthologues[:, place]
        columns[FAMILY, f"family's {name}"] = of_family[:, place]
    return pd.DataFrame({name: np.nan_to_num(np.asarray(values, float)) for name, values in columns.items()})


def mean_over(links: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """For each gene, the weighted mean over the reference genes that it is linked to."""
    totals = np.maximum(links.sum(axis=1), 1e-9)
    return sparse.diags_array(1 / totals) @ links @ values


def domain_enrichment(
    terms: sparse.csr_array, knowledge: Knowledge, known: np.ndarray, of_reference: bool = False
) -> pd.DataFrame:
    """For each gene's each term: the reference's other genes with it, those that are known, and the log odds ratio."""
    pairs = terms.tocoo()
    carriers = knowledge.reference.term_members.sum(axis=0)[pairs.col].astype(float)
    known_carriers = (knowledge.reference.term_members.T @ known)[pairs.col]
    if of_reference:
        carriers -= 1
        known_carriers -= known[pairs.row]
    enrichment = _enrichment(known_carriers, carriers, known.mean(), _PRIOR_GENES_OF_A_DOMAIN)
    return pd.DataFrame(
        {"gene": pairs.row, "term": pairs.col, "carriers": carriers, "known": known_carriers, "enrichment": enrichment}
    )


def _enrichment(known: np.ndarray, genes: np.ndarray, usual_share: float, prior_genes: float) -> np.ndarray:
    usual_share = min(max(usual_share, 1e-4), 0.999)
    share = (known + prior_genes * usual_share) / (genes + prior_genes)
    return logit(share) - logit(usual_share)
