"""Other species' known genes. The input check reads --reference and --orthologs, since they decide what is ranked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from stressrank.core.blocks import Block, Descriptions, EarlierPrior, Learnt, Prior
from stressrank.core.layers import Layer
from stressrank.core.parameters import from_pipeline
from stressrank.io.files import read_json, safe_name
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.proteins import read_numbered
from stressrank.sources.references.measured import measure
from stressrank.sources.references.reference import Reference, no_rows
from stressrank.sources.references.transfer import Transfer, carried_columns, prior_of
from stressrank.sources.references.wording import descriptions
from stressrank.sources.source import Source

# The layer's stand-in for bare proteins, where the run also linked genes by orthologues or domains.
BY_PROTEINS = "reference_proteins"


@dataclass(frozen=True)
class References(Source):
    name = "references"
    description = "other species' known genes"

    species: Sequence[Path] = from_pipeline("Each reference, from `stressrank check`.")
    species_hits: Sequence[Path] = from_pipeline("The shards from `stressrank search`.")
    sequences: Sequence[Path] = from_pipeline("proteins.faa from `stressrank check`.")
    learnt: Sequence[Path] = from_pipeline("What a saved model's run learnt, from `stressrank check`.")

    def will_run(self, steps: Collection[str]) -> bool:
        return "species" in steps

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        return list(self.layer(genes, findings).blocks)

    def layer(self, genes: GeneIndex, findings: Findings) -> Layer:
        references = [Reference.load(path) for path in sorted(self.species, key=lambda path: path.name)]
        sequences = read_numbered(self.sequences[0]) if self.sequences else {}
        shards = [pd.read_parquet(path) for path in self.species_hits]
        found = pd.concat([no_rows(species="str", gene=int, row=int, bits=float), *shards], ignore_index=True)
        found = found.sort_values(["gene", "row"])
        hits = {one.species: found[found["species"] == safe_name(one.species)] for one in references}
        search = Search(references, hits, sequences, len(genes))
        return search.apply(read_json(self.learnt[0])) if self.learnt else search.learn(findings)


@dataclass(frozen=True)
class Search:
    """The references, with each one's hits by species, and the proteins that were searched for."""

    references: Sequence[Reference]
    hits: Mapping[str, pd.DataFrame]
    sequences: Mapping[int, str]
    genes: int

    def learn(self, findings: Findings) -> Layer:
        transfers = self._learn_from(self.references)
        for transfer in transfers:
            findings.notes.append(
                f"{transfer.links.is_conserved.sum():,} of the {self.genes:,} genes have a likely orthologue in the "
                f"reference {transfer.species}."
            )
        blocks: list[Block] = [self._measured_prior(transfers), carried_columns(transfers), _described(transfers)]
        if year := self.references[0].cut_year:
            as_it_was = prior_of(self._learn_from([one.until(year) for one in self.references]), {})
            blocks.append(EarlierPrior(as_it_was.constants, as_it_was.parts, as_it_was.known_shares))

        learnt = {References.name: {transfer.species: transfer.learnt for transfer in transfers}}
        stand_in = None
        if self._has_other_links and self._with_proteins:
            transfers = self._learn_from(self._with_proteins)
            learnt[BY_PROTEINS] = {transfer.species: transfer.learnt for transfer in transfers}
            stand_in = Layer(BY_PROTEINS, self.genes, [self._measured_prior(transfers)], from_sequence=True)
        return Layer(References.name, self.genes, [*blocks, Learnt(learnt)], not self._has_other_links, stand_in)

    def apply(self, learnt: dict[str, Any]) -> Layer:
        """With what an earlier run learnt."""
        stand_in = None
        if BY_PROTEINS in learnt and self._with_proteins:
            prior = prior_of(self._apply_to(self._with_proteins, learnt[BY_PROTEINS]), self.sequences)
            stand_in = Layer(BY_PROTEINS, self.genes, [prior], from_sequence=True)
            if not self._has_other_links:
                return stand_in
        transfers = self._apply_to(self.references, learnt[References.name])
        blocks = [prior_of(transfers, self.sequences), carried_columns(transfers), _described(transfers)]
        return Layer(References.name, self.genes, blocks, not self._has_other_links, stand_in)

    @property
    def _has_other_links(self) -> bool:
        return any(len(one.orthologues) or len(one.shared_terms) for one in self.references)

    @property
    def _with_proteins(self) -> list[Reference]:
        return [one.unlinked() for one in self.references if one.proteins and self.sequences]

    def _learn_from(self, references: Sequence[Reference]) -> list[Transfer]:
        return [Transfer.learn(one, self.hits[one.species], self.genes) for one in references]

    def _apply_to(self, references: Sequence[Reference], learnt: dict[str, Any]) -> list[Transfer]:
        return [Transfer.apply(learnt[one.species], one, self.hits[one.species], self.genes) for one in references]

    def _measured_prior(self, transfers: Sequence[Transfer]) -> Prior:
        return replace(prior_of(transfers, self.sequences), measured=measure(transfers))


def _described(transfers: Sequence[Transfer]) -> Descriptions:
    """By the first reference in which the gene has a match."""
    by_reference = [descriptions(transfer.links, transfer.knowledge.reference) for transfer in transfers]
    first = pd.concat(by_reference).groupby(level=0).first()
    return Descriptions(first.astype(object).fillna("").astype("str").to_frame("description"))
