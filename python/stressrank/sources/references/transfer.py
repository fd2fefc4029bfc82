"""From the references to each gene's log odds, for each of their stresses."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stressrank.core.blocks import ANY_STRESS, Columns, Prior
from stressrank.sources.references.description import CARRIED, PARTS, Knowledge, describe, mean_over
from stressrank.sources.references.links import Links, best_bits, links_of_genes, links_within
from stressrank.sources.references.reading import stresses_of_reference
from stressrank.sources.references.reference import Reference
from stressrank.sources.references.weights import Lesson, Weights
from stressrank.sources.references.wording import Wording, species_name


@dataclass(frozen=True)
class Transfer:
    """One reference, linked to the genes to rank, with the weights that it teaches."""

    knowledge: Knowledge
    links: Links
    their_best: np.ndarray
    weights: dict[str, Weights]

    @classmethod
    def learn(cls, reference: Reference, hits: pd.DataFrame, genes: int) -> Transfer:
        their_best = best_bits(hits, reference)
        links = links_of_genes(reference, hits, their_best, genes)
        unweighed = cls(Knowledge(reference), links, their_best, {})
        stresses = [*stresses_of_reference(reference), ANY_STRESS]
        return replace(unweighed, weights={stress: unweighed.lesson(stress).weights() for stress in stresses})

    @classmethod
    def apply(cls, learnt: dict[str, Any], reference: Reference, hits: pd.DataFrame, genes: int) -> Transfer:
        """With what an earlier run learnt, so that a gene's score depends on no other new gene."""
        their_best = np.array(learnt["their_best"])
        weights = {stress: Weights(**own) for stress, own in learnt["weights"].items()}
        links = links_of_genes(reference, hits, their_best, genes)
        return cls(Knowledge(reference), links, their_best, weights)

    def lesson(self, stress: str) -> Lesson:
        return Lesson.of(self._within, self.links, self.knowledge, stress)

    @cached_property
    def _within(self) -> Links:
        return links_within(self.knowledge.reference, self.links, self.their_best)

    @property
    def species(self) -> str:
        return self.knowledge.reference.species

    @property
    def learnt(self) -> dict[str, Any]:
        return {"their_best": self.their_best.tolist(), "weights": {s: asdict(own) for s, own in self.weights.items()}}

    def log_odds(self, stress: str) -> tuple[float, pd.DataFrame]:
        """A constant, and genes by a description's columns.

        One stress has few known genes, and stress genes have much in common. So it is the mean with any stress.
        """
        own = self.weights[stress]
        general = self.weights[ANY_STRESS]
        terms = own.times(describe(self.links, self.knowledge, stress)) + self._general_terms
        return (own.intercept + general.intercept) / 2, terms / 2

    @cached_property
    def _general_terms(self) -> pd.DataFrame:
        return self.weights[ANY_STRESS].times(describe(self.links, self.knowledge, ANY_STRESS))

    def known_share(self, stress: str) -> np.ndarray:
        """The share of each gene's orthologues that are known, or NaN if it has none."""
        share = mean_over(self.links.orthologues, self.knowledge.known(stress))
        return np.where(self.links.is_conserved, share, np.nan)

    def carried_columns(self) -> pd.DataFrame:
        """The reference's features, each as the mean over the gene's orthologues that have a value."""
        features = self.knowledge.reference.features
        totals = self.links.orthologues @ features.fillna(0).to_numpy(float)
        counts = self.links.orthologues @ features.notna().to_numpy(float)
        means = pd.DataFrame(totals, columns=features.columns) / counts
        return means.add_prefix(f"{self.species}_orthologue_")


def carried_columns(transfers: Sequence[Transfer]) -> Columns:
    table = pd.concat([transfer.carried_columns() for transfer in transfers], axis=1)
    subjects = {}
    for transfer in transfers:
        for name in transfer.knowledge.reference.features:
            subject = f"{species_name(transfer.species)} orthologue's {name.replace('_', ' ')}"
            subjects[f"{transfer.species}_orthologue_{name}"] = subject
    return Columns(table, subjects=subjects)


def prior_of(transfers: Sequence[Transfer], sequences: Mapping[int, str]) -> Prior:
    """Each stress's log odds are the mean over the references that have it."""
    stresses = list(dict.fromkeys(stress for transfer in transfers for stress in transfer.weights))
    wordings = {transfer.species: Wording(transfer.links, transfer.knowledge, sequences) for transfer in transfers}
    constants = {}
    parts = {}
    words = {}
    known_shares = {}
    for stress in stresses:
        teaching = [transfer for transfer in transfers if stress in transfer.weights]
        constants[stress] = 0.0
        for transfer in teaching:
            constant, terms = transfer.log_odds(stress)
            constants[stress] += constant / len(teaching)
            in_words = wordings[transfer.species].words(stress, _by_feature(terms, transfer.knowledge))
            for part in PARTS:
                column = (stress, f"{transfer.species} {part}")
                parts[column] = terms.loc[:, terms.columns.get_level_values(0) == part].sum(axis=1) / len(teaching)
                words[column] = in_words[part]
        known_shares[stress] = pd.DataFrame([transfer.known_share(stress) for transfer in teaching]).mean()

    is_linked = np.any([transfer.links.is_linked for transfer in transfers], axis=0)
    return Prior(constants, pd.DataFrame(parts), pd.DataFrame(words), pd.DataFrame(known_shares), is_linked)


def _by_feature(terms: pd.DataFrame, knowledge: Knowledge) -> pd.DataFrame:
    columns = {
        name: terms[CARRIED, f"own {name}"] + terms[CARRIED, f"orthologues' {name}"]
        for name in knowledge.scales.columns
    }
    return pd.DataFrame(columns, terms.index)
