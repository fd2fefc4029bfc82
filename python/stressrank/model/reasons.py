"""Why a gene scores as it does, in words, and the known gene that it is most like."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.blocks import Hits, Network, Prior, Sets, StressResponses, Vectors
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.labels import POSITIVE
from stressrank.core.scales import Scales
from stressrank.core.stored import Stored
from stressrank.model.column_words import ColumnWords
from stressrank.model.features import Feature, Reading
from stressrank.model.homologues import Homologues
from stressrank.model.votes import ANY_STRESS, THIS_STRESS, VOTING, Votes

SEPARATOR = " | "
_REASONS_PER_GENE = 3
# In log odds.
_LEAST_PART = 0.05
# Weaker likeness is met by chance.
_LEAST_LIKENESS = 0.02
_GENES_PER_BATCH = 1024


@dataclass(frozen=True)
class Reasons(Stored):
    """What the words draw on. It describes all the known genes, and no score depends on it."""

    kind = "reasons"

    scales: Scales
    votes: Votes
    known_rows: np.ndarray
    known_ids: list[str]
    # Both are by layer. The second is known genes by sets.
    set_names: dict[str, list[str]]
    known_sets: dict[str, sparse.csr_array]

    @classmethod
    def of(cls, genes: Genes, classes: np.ndarray, gene_ids: pd.Index) -> Self:
        known_rows = genes.rows[classes == POSITIVE]
        all_sets = genes.evidence.blocks(Sets)
        return cls(
            scales=genes.evidence.scales,
            votes=Votes.of(genes, classes),
            known_rows=known_rows,
            known_ids=gene_ids[known_rows].tolist(),
            set_names={layer: sets.names for layer, sets in all_sets.items()},
            known_sets={layer: sets.members[known_rows] for layer, sets in all_sets.items()},
        )

    def describe(self, evidence: Evidence, parts: np.ndarray, features: list[Feature]) -> dict[str, Any]:
        """Columns: the leading features with what each adds to the log odds, and the nearest known gene."""
        genes = Genes.all(evidence)
        sets = {layer: evidence.sets(layer).named(names) for layer, names in self.set_names.items()}
        reasons = self._leading_reasons(genes, sets, *self._by_topic(evidence, parts, features))
        nearest = pd.concat([self._nearest_known(batch, sets) for batch in genes.batches(_GENES_PER_BATCH)])
        return {"reasons": reasons} | nearest.to_dict("list")

    def _by_topic(self, evidence: Evidence, parts: np.ndarray, features: list[Feature]) -> tuple[np.ndarray, list]:
        """Features that would be put in the same words are added up, and the first of them speaks for all."""
        columns = ColumnWords(evidence, self.scales)
        places: dict[object, list[int]] = {}
        for place, feature in enumerate(features):
            topic = columns.topic(feature.name) if feature.reading is Reading.COLUMN else feature
            places.setdefault(topic, []).append(place)
        summed = np.column_stack([parts[:, own].sum(axis=1) for own in places.values()])
        return summed, [features[own[0]] for own in places.values()]

    def _leading_reasons(
        self, genes: Genes, sets: dict[str, sparse.csr_array], parts: np.ndarray, features: list[Feature]
    ) -> list[str]:
        leading = np.argsort(-np.abs(parts), axis=1, kind="stable")[:, :_REASONS_PER_GENE]
        phrases = np.full(leading.shape, "", object)
        for column in np.unique(leading):
            is_worth_saying = np.abs(parts[:, [column]]) >= _LEAST_PART
            rows, places = np.nonzero((leading == column) & is_worth_saying)
            if len(rows):
                sizes = parts[rows, column]
                words = self._words(features[column], genes[rows], sets, sizes)
                phrases[rows, places] = [
                    said and f"{said} ({size:+.2f})" for said, size in zip(words, sizes, strict=True)
                ]
        return [SEPARATOR.join(phrase for phrase in row if phrase) for row in phrases]

    def _words(self, feature: Feature, genes: Genes, sets: dict[str, sparse.csr_array], sizes: np.ndarray) -> list[str]:
        evidence = genes.evidence
        match feature.reading:
            case Reading.COLUMN:
                return ColumnWords(evidence, self.scales).words(feature.name, genes.rows)
            case Reading.SET_MATES:
                return [_on_set_mates(size) for size in sizes]
            case Reading.SETS:
                return self._on_sets(genes, feature.layer, sets, sizes)
            case Reading.NETWORK:
                return self._on_partners(genes, evidence.blocks(Network)[feature.layer], sizes)
            case Reading.HITS:
                return self._on_hits(genes, evidence.blocks(Hits)[feature.layer], sizes)
            case Reading.PRIOR:
                prior = evidence.blocks(Prior)[feature.layer]
                return prior.words[prior.nearest_stress(self.votes.stress), feature.name].iloc[genes.rows].tolist()
            case Reading.RESPONSE:
                responses = evidence.blocks(StressResponses)[feature.layer].table[self.votes.stress]
                return [_on_response(self.votes.stress, level) for level in responses.iloc[genes.rows]]
            case Reading.VECTORS:
                return [evidence.blocks(Vectors)[feature.layer].reason] * len(genes)

    def _on_sets(self, genes: Genes, layer: str, sets: dict[str, sparse.csr_array], sizes: np.ndarray) -> list[str]:
        """Names the set that most bears out the direction in which the sets moved the score."""
        if layer not in sets:
            # Other folds found that the whole layer gives the label away.
            return [f"its {layer}"] * len(genes)
        members = sets[layer][genes.rows]
        tallies = self.votes.of_set_mates(genes, layer, members)
        enrichment = self.votes.enrichment(tallies)[:, THIS_STRESS]
        words = []
        for start, end, size in zip(members.indptr[:-1], members.indptr[1:], sizes, strict=True):
            if start == end:
                words.append("has no annotation")
                continue
            telling = start + np.argmax(size * enrichment[start:end])
            name = self.set_names[layer][members.indices[telling]]
            known, labelled, voting = tallies[telling, [THIS_STRESS, ANY_STRESS, VOTING]]
            if size < 0:
                words.append(f"has {name}, where {known:.0f} of {voting:.0f} other genes are known for {self._stress}")
            elif labelled:
                words.append(f"has {name}, like {self._known_genes(known, labelled)} among {voting:.0f} with it")
            else:
                words.append("its annotation as a whole is like that of stress genes")
        return words

    def _on_partners(self, genes: Genes, network: Network, sizes: np.ndarray) -> list[str]:
        words = []
        for (known, labelled, _), size in zip(self.votes.of_partners(genes, network), sizes, strict=True):
            if size < 0:
                words.append(f"has {'few' if known else 'no'} known {self._stress} genes among its partners")
            elif labelled:
                words.append(f"interacts with {self._known_genes(known, labelled)}")
            else:
                words.append("its place in the interaction network is like that of known genes")
        return words

    def _on_hits(self, genes: Genes, hits: Hits, sizes: np.ndarray) -> list[str]:
        homologues = Homologues(hits, self.votes)
        is_close = homologues.likeness(genes).tocsr() >= _LEAST_LIKENESS
        tallies = is_close @ homologues.tallies[:, [THIS_STRESS, ANY_STRESS]]
        words = []
        for (known, labelled), size in zip(tallies, sizes, strict=True):
            if not labelled:
                words.append("its protein is close to no known stress gene's")
            elif size > 0:
                words.append(f"its protein is like those of {self._known_genes(known, labelled)}")
            else:
                words.append(f"of {labelled:.0f} stress genes with a like protein, {known:.0f} are for {self._stress}")
        return words

    @property
    def _stress(self) -> str:
        return self.votes.stress or "this stress"

    def _known_genes(self, of_this_stress: float, of_any: float) -> str:
        count = round(of_this_stress or of_any)
        genes = "gene" if count == 1 else "genes"
        return (
            f"{count} known {self._stress} {genes}" if of_this_stress else f"{count} {genes} known for other stresses"
        )

    def _nearest_known(self, genes: Genes, sets: dict[str, sparse.csr_array]) -> pd.DataFrame:
        """By protein where there is a homologue, and otherwise by the share of terms in common."""
        measures = []
        for layer, members in sets.items():
            measures.append(("terms", _shares_in_common(members[genes.rows], self.known_sets[layer])))
        for hits in genes.evidence.blocks(Hits).values():
            measures.append(("protein", hits.likeness_to(genes.rows, self.known_rows).toarray()))

        is_another_gene = genes.positions[:, None] != self.known_rows
        nearest = np.full(len(genes), "", object)
        likeness = np.full(len(genes), np.nan)
        measured_by = np.full(len(genes), "", object)
        for measure, to_known in measures if self.known_ids else ():
            to_others = to_known * is_another_gene
            greatest = to_others.max(axis=1).astype(float)
            found = greatest >= _LEAST_LIKENESS
            nearest[found] = np.array(self.known_ids, object)[to_others.argmax(axis=1)[found]]
            likeness[found] = greatest[found].round(2)
            measured_by[found] = measure
        return pd.DataFrame({"nearest_known": nearest, "likeness": likeness, "likeness_by": measured_by})


def _shares_in_common(members: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
    """For each pair of genes, the sets that both are in, as a share of those that either is in."""
    both = (members @ others.T).toarray()
    either = members.sum(axis=1)[:, None] + others.sum(axis=1) - both
    return both / np.maximum(either, 1)


def _on_response(stress: str, level: float) -> str:
    """`level` is a normal score."""
    how = "far " if abs(level) > 2 else ""
    return f"its expression {'rises' if level > 0 else 'falls'} {how}more than most genes' under {stress}"


def _on_set_mates(size: float) -> str:
    return f"other genes with its annotation {'look' if size > 0 else 'do not look'} like stress genes in your data"
