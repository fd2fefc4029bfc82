"""Why a gene scores as it does, in words, and the known gene that it is most like."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.io.labels import POSITIVE
from stressrank.learn.default.views import OF_TERM_MATES
from stressrank.learn.default.votes import HOMOLOGUES, PARTNERS, TERMS, THIS_STRESS, VOTING, Votes, homologues
from stressrank.learn.evidence import Evidence, Genes
from stressrank.learn.scales import MISSING, Scales

SEPARATOR = " | "
_LEADING = 3
_LEAST_PART = 0.05
# Weaker likeness is met by chance.
_LEAST_HOMOLOGY = 0.02
_GENES_PER_BLOCK = 1024
_PLAIN = {"proteins": "its amino-acid composition", "embeddings": "its ESM-2 embedding"}
_PLAIN[OF_TERM_MATES] = "the evidence on other genes with its terms"


@dataclass(frozen=True)
class Wording:
    """What the words draw on. It describes all known genes, and no score depends on it."""

    scales: Scales
    votes: Votes
    term_names: list[str]
    known: np.ndarray
    known_ids: list[str]
    known_terms: sparse.csr_array

    @classmethod
    def of(cls, genes: Genes, classes: np.ndarray, gene_ids: pd.Index) -> "Wording":
        evidence, known = genes.evidence, genes.rows[classes == POSITIVE]
        terms, votes = evidence.terms, Votes.of(genes, classes)
        return cls(evidence.scales, votes, terms.names, known, gene_ids[known].tolist(), terms.matrix[known])

    def describe(self, evidence: Evidence, parts: np.ndarray, features: list[tuple[str, str]]) -> dict[str, list]:
        """Columns: the leading features with what each adds to the log odds, and the nearest known gene."""
        genes, terms = Genes(evidence, np.arange(len(evidence))), evidence.terms.named(self.term_names)
        leading = np.argsort(-np.abs(parts), axis=1, kind="stable")[:, :_LEADING]
        phrases = np.full(leading.shape, "", object)
        for feature in np.unique(leading):
            rows, places = np.nonzero((leading == feature) & (np.abs(parts[:, [feature]]) >= _LEAST_PART))
            if len(rows):
                sizes = parts[rows, feature]
                words = self._words(features[feature], genes[rows], terms[rows], sizes)
                phrases[rows, places] = [f"{said} ({size:+.2f})" for said, size in zip(words, sizes, strict=True)]
        nearest = [one for block in genes.blocks(_GENES_PER_BLOCK) for one in self._nearest(block, terms[block.rows])]
        columns = zip(("nearest_known", "likeness", "likeness_by"), map(list, zip(*nearest, strict=True)), strict=True)
        return {"reasons": [SEPARATOR.join(filter(None, row)) for row in phrases], **dict(columns)}

    def _words(self, feature: tuple[str, str], genes: Genes, terms: sparse.csr_array, sizes: np.ndarray) -> list[str]:
        name = feature[1]
        if feature == TERMS:
            return self._telling_terms(genes, terms, sizes)
        if feature == PARTNERS and (tallies := self.votes.partners(genes)) is not None:
            return [
                f"network: {known:.0f} of {total:.0f} partners known"
                for known, total in tallies[:, [THIS_STRESS, VOTING]]
            ]
        if feature == HOMOLOGUES and (similar := homologues(genes, len(self.votes.marks))) is not None:
            counts = (similar.tocsr() >= _LEAST_HOMOLOGY) @ self.votes.marks[:, :VOTING]
            words = "labelled homologues: {:.0f} of {:.0f} known"
            return [words.format(*own) if own[1] else "no close labelled homologue" for own in counts]
        if (column := name.removesuffix(MISSING)) not in genes.evidence.columns:
            return [_PLAIN.get(name, name)] * len(genes)
        values = genes.evidence.columns[column].to_numpy()[genes.rows]
        levels = np.zeros(len(values))
        if name in self.scales.columns and (knots := self.scales.knots[self.scales.columns.index(name)]).shape[1] > 2:
            levels = np.interp(values, *knots)
        return [
            column + MISSING
            if np.isnan(value)
            else f"{column} is {'high, ' * (level > 1)}{'low, ' * (level < -1)}{_number(value)}"
            for value, level in zip(values, levels.tolist(), strict=True)
        ]

    def _telling_terms(self, genes: Genes, terms: sparse.csr_array, sizes: np.ndarray) -> list[str]:
        tallies, odds = self.votes.term_odds(genes, terms)
        words = []
        for start, end, size in zip(terms.indptr, terms.indptr[1:], sizes, strict=False):
            if start == end:
                words.append("no terms")
                continue
            best = start + np.argmax(size * odds[start:end, THIS_STRESS])
            known, total = tallies[best, [THIS_STRESS, VOTING]]
            words.append(f"term {self.term_names[terms.indices[best]]}: {known:.0f} of {total:.0f} genes known")
        return words

    def _nearest(self, genes: Genes, terms: sparse.csr_array) -> list[tuple[str, float, str]]:
        """By protein where there is a homologue, and otherwise by the share of terms in common."""
        nearest = [("", np.nan, "")] * len(genes)
        kinds = {}
        if terms.nnz:
            shared = (terms @ self.known_terms.T).toarray()
            either = terms.sum(axis=1)[:, None] + self.known_terms.sum(axis=1) - shared
            kinds["terms"] = shared / np.maximum(either, 1) * (genes.evidence.positions[genes.rows, None] != self.known)
        if (similar := homologues(genes, len(self.votes.marks))) is not None:
            kinds["protein"] = similar.tocsr()[:, self.known].toarray()
        for kind, likeness in kinds.items():
            best = likeness.argmax(axis=1)
            for row in np.flatnonzero(likeness.max(axis=1) >= _LEAST_HOMOLOGY):
                nearest[row] = (self.known_ids[best[row]], round(float(likeness[row, best[row]]), 2), kind)
        return nearest


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"
