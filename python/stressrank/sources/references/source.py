"""Other species' known genes. The input check reads --reference and --orthologs, since they decide what is ranked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from stressrank.core.blocks import Block, EarlierPrior, Learnt
from stressrank.core.layers import Layer
from stressrank.core.parameters import from_pipeline
from stressrank.io.files import read_json, safe_name
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.proteins import read_numbered
from stressrank.sources.references.measured import measure
from stressrank.sources.references.reference import Reference, no_rows
from stressrank.sources.references.transfer import Transfer, carried_columns, prior_of
from stressrank.sources.source import Source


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

    def layer(self, genes: GeneIndex, findings: Findings) -> Layer:
        references = [Reference.load(path) for path in self.species]
        by_proteins_alone = all(one.orthologues.empty and one.shared_terms.empty for one in references)
        return replace(super().layer(genes, findings), from_sequence=by_proteins_alone)

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        references = [Reference.load(path) for path in sorted(self.species, key=lambda path: path.name)]
        sequences = read_numbered(self.sequences[0]) if self.sequences else {}
        shards = [pd.read_parquet(path) for path in self.species_hits]
        found = pd.concat([no_rows(species="str", gene=int, row=int, bits=float), *shards], ignore_index=True)
        found = found.sort_values(["gene", "row"])
        hits = {one.species: found[found["species"] == safe_name(one.species)] for one in references}
        if self.learnt:
            return apply_references(references, read_json(self.learnt[0]), hits, sequences, len(genes))

        transfers = [Transfer.learn(one, hits[one.species], len(genes)) for one in references]
        for transfer in transfers:
            findings.notes.append(
                f"{transfer.links.is_conserved.sum():,} of the {len(genes):,} genes have a likely orthologue in the "
                f"reference {transfer.species}."
            )
        prior = replace(prior_of(transfers, sequences), measured=measure(transfers))
        learnt = Learnt({transfer.species: transfer.learnt for transfer in transfers})
        blocks: list[Block] = [prior, carried_columns(transfers), learnt]
        if year := references[0].cut_year:
            earlier = [Transfer.learn(one.until(year), hits[one.species], len(genes)) for one in references]
            as_it_was = prior_of(earlier, {})
            blocks.append(EarlierPrior(as_it_was.constants, as_it_was.parts, as_it_was.known_shares))
        return blocks


def apply_references(
    references: Sequence[Reference],
    learnt: dict[str, Any],
    hits: Mapping[str, pd.DataFrame],
    sequences: Mapping[int, str],
    genes: int,
) -> list[Block]:
    transfers = [Transfer.apply(learnt[one.species], one, hits[one.species], genes) for one in references]
    return [prior_of(transfers, sequences), carried_columns(transfers)]
