"""Annotation that was curated from the same papers as the labels.

Leaving out its most telling terms is not enough. Curators give hundreds of terms to just those genes that were
studied, so the whole file is refused.
"""

import re

import numpy as np
from scipy import sparse

from stressrank.core.blocks import Sets
from stressrank.core.labels import Labels
from stressrank.errors import InputError, examples
from stressrank.evaluate.relatives import DOMAIN, families_by_terms

# Terms inferred from domains stay under 10 in rice, unless they mark one family. Curated ones reach hundreds.
_MIN_ODDS_RATIO = 20
_MIN_FAMILIES = 8
_ONTOLOGY_ID = r"(?i)(?:GO|TO|PO|EO|PECO)[:_][0-2]\d{6}"
_TERMS_THAT_SHOW_CURATION = 3


def check_not_curated(terms: Sets, labels: Labels, source: str) -> None:
    suspects = _telling_terms(terms, labels)
    # A lone term of the user's own may be a real finding. One from an ontology, or named after a stress, is not.
    named_for_stress = any(stress in term.lower() for term in suspects for stress in labels.to_rank)
    from_ontology = any(re.search(_ONTOLOGY_ID, term) for term in suspects)
    if len(suspects) >= _TERMS_THAT_SHOW_CURATION or from_ontology or named_for_stress:
        raise InputError(
            f"{source} gives the labels away. These terms mark known genes across unrelated families, as terms "
            f"curated from papers do: {examples(suspects, 12)}. The model would learn which genes were studied, "
            "with or without those terms. Give --terms annotation that comes from sequence alone, such as "
            "InterPro's. This file can still serve --go_annotations."
        )


def _telling_terms(terms: Sets, labels: Labels) -> list[str]:
    """Those with the most known genes come first."""
    annotated = terms.members.sum(axis=1) > 0
    labelled = np.flatnonzero(labels.classes(None))
    if not len(labelled):
        return []
    families = np.full(len(annotated), -1)
    families[labelled] = families_by_terms(Sets(terms.members[labelled], terms.names))
    carriers_of = sparse.csc_array(terms.members)

    found: dict[str, int] = {}
    for genes in (labelled.tolist(), *(labels.known[stress] for stress in labels.to_rank)):
        known = np.zeros(len(annotated), bool)
        known[genes] = True
        for term in np.flatnonzero(_least_odds_ratios(terms.members[annotated], known[annotated]) >= _MIN_ODDS_RATIO):
            carriers = carriers_of[:, [term]].indices
            sizes = np.unique(families[carriers[known[carriers]]], return_counts=True)[1]
            is_one_family = len(sizes) < _MIN_FAMILIES or 2 * sizes.max() > sizes.sum()
            if not is_one_family and not re.fullmatch(DOMAIN, terms.names[term]):
                found.setdefault(terms.names[term], int(sizes.sum()))
    return sorted(found, key=found.__getitem__, reverse=True)


def _least_odds_ratios(terms: sparse.csr_array, known: np.ndarray) -> np.ndarray:
    """For each term, the lower end of a 95 % interval for how it raises the odds of being known."""
    known_with = terms.T @ known.astype(float)
    others_with = terms.sum(axis=0) - known_with
    known_without = known.sum() - known_with
    others_without = (~known).sum() - others_with
    # The half keeps an empty cell from giving infinite odds.
    cells = 0.5 + np.array([[known_with, others_with], [known_without, others_without]])
    odds_with, odds_without = cells[:, 0] / cells[:, 1]
    standard_error = np.sqrt((1 / cells).sum(axis=(0, 1)))
    return odds_with / odds_without * np.exp(-1.96 * standard_error)
