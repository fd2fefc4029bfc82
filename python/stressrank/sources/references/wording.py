"""The parts of a description in words, each naming the genes or domain that it rests on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stressrank.core.blocks import ANY_STRESS
from stressrank.io.stress_names import OTHER
from stressrank.sources.references.description import (
    CARRIED,
    DOMAINS,
    FAMILY,
    ORTHOLOGUES,
    Knowledge,
    domain_enrichment,
    mean_over,
)
from stressrank.sources.references.links import Links
from stressrank.sources.references.reference import Reference


def species_name(folder_name: str) -> str:
    name = folder_name.replace("_", " ")
    return name[:1].upper() + name[1:]


@dataclass(frozen=True)
class Wording:
    links: Links
    knowledge: Knowledge
    # The proteins of the genes to rank, by row.
    sequences: Mapping[int, str]
    _identities: dict[tuple[int, int], str] = field(default_factory=dict)

    @property
    def _species(self) -> str:
        return species_name(self.knowledge.reference.species)

    def words(self, stress: str, carried: pd.DataFrame) -> dict[str, list[str]]:
        """By part, for every gene. `carried` is genes by the reference's features: what each adds to the log odds."""
        known = self.knowledge.known(stress)
        kind = "stress genes" if stress == ANY_STRESS else f"{stress} genes"
        return {
            ORTHOLOGUES: self._on_orthologues(stress),
            FAMILY: self._on_family(known, kind),
            CARRIED: self._on_carried(carried),
            DOMAINS: self._on_domains(known, kind),
        }

    def _on_orthologues(self, stress: str) -> list[str]:
        """It names the orthologue with the strongest claim."""
        knowledge = self.knowledge
        claims = knowledge.known(stress, from_mutants=True) + knowledge.known(stress) + knowledge.known(ANY_STRESS)
        pairs = self.links.orthologues.tocoo()
        strongest = pd.DataFrame({"gene": pairs.row, "row": pairs.col, "claim": claims[pairs.col]})
        strongest = strongest.sort_values("claim", kind="stable").drop_duplicates("gene", keep="last")

        genes = knowledge.reference.genes
        names = genes["symbol"].where(genes["symbol"] != "", genes["gene_id"]).tolist()
        claim_in_words = self._claims(stress)
        words = [f"no likely orthologue in {self._species}"] * pairs.shape[0]
        for gene, row, _ in strongest.itertuples(index=False):
            words[gene] = f"likely orthologue of {self._species} {names[row]}"
            if row in claim_in_words:
                words[gene] += f" ({claim_in_words[row]}){self._identity(gene, row)}"
        return words

    def _claims(self, stress: str) -> dict[int, str]:
        """For each known gene: this stress if it is known for it, and otherwise its own."""
        labels = self.knowledge.reference.labels
        shown = labels[(labels["stress"] == stress) | ~labels["row"].isin(labels["row"][labels["stress"] == stress])]
        stresses: dict[int, list[str]] = {}
        for row, name in zip(shown["row"], shown["stress"].replace(OTHER, "another stress"), strict=True):
            stresses.setdefault(row, []).append(name)
        from_mutants = set(shown["row"][shown["from_mutant"]])
        return {
            row: " and ".join(dict.fromkeys(names)) + (", mutant evidence" if row in from_mutants else "")
            for row, names in stresses.items()
        }

    def _identity(self, gene: int, row: int) -> str:
        theirs = self.knowledge.reference.genes["sequence"].iat[row]
        if gene not in self.sequences or not theirs:
            return ""
        if (gene, row) not in self._identities:
            # Numba is slow to import, and most runs have no use for it here.
            from stressrank.sources.proteins.seeded_search import identity

            self._identities[gene, row] = f", {100 * identity(self.sequences[gene], theirs):.0f} % identical"
        return self._identities[gene, row]

    def _on_family(self, known: np.ndarray, kind: str) -> list[str]:
        members = self.links.family > 0
        return [
            f"{found:.0f} of its {size} closest {self._species} relatives are known {kind}" if size else ""
            for found, size in zip(members @ known, members.sum(axis=1), strict=True)
        ]

    def _on_carried(self, carried: pd.DataFrame) -> list[str]:
        if carried.columns.empty:
            return [""] * len(carried)
        strongest = carried.abs().to_numpy().argmax(axis=1)
        levels = mean_over(self.links.orthologues, self.knowledge.features)[np.arange(len(carried)), strongest]
        names = carried.columns.str.replace("_", " ").tolist()
        return [
            f"its {self._species} orthologue is {'above' if level > 0 else 'below'} average in {names[column]}"
            for column, level in zip(strongest, levels, strict=True)
        ]

    def _on_domains(self, known: np.ndarray, kind: str) -> list[str]:
        names = self.knowledge.reference.term_names.tolist()
        domains = domain_enrichment(self.links.terms, self.knowledge, known)
        strongest = domains.sort_values("enrichment", kind="stable").drop_duplicates("gene", keep="last")
        words = [""] * self.links.terms.shape[0]
        for gene, term, carriers, found, _ in strongest.itertuples(index=False):
            words[gene] = (
                f"has {names[term]}, like {carriers:.0f} {self._species} genes, {found:.0f} of them known {kind}"
            )
        return words


def descriptions(links: Links, reference: Reference) -> pd.Series:
    """For each gene, what its closest match is, marked as only a likeness. A match that has a description wins ties."""
    genes = reference.genes
    names = genes["symbol"].where(genes["symbol"] != "", genes["gene_id"])
    words = (
        f"similar to {species_name(reference.species)} " + names + (": " + genes["description"]).str.removesuffix(": ")
    )
    pairs = (links.orthologues + links.family).tocoo()
    closeness = pairs.data + 1e-6 * (genes["description"] != "").to_numpy()[pairs.col]
    closest = pd.Series(pairs.col, pairs.row).iloc[np.argsort(closeness, kind="stable")].groupby(level=0).last()
    return closest.map(words).reindex(range(pairs.shape[0]))
