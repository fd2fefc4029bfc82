"""The reference species, and what links each to the genes to rank."""

from dataclasses import replace

import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.errors import InputError, Problems
from stressrank.io.files import safe_name
from stressrank.io.ids import GeneIndex
from stressrank.settings.inputs import Inputs
from stressrank.sources.references.reading import read_orthologues, read_reference
from stressrank.sources.references.reference import Reference, no_rows
from stressrank.sources.references.same_species import own_known_genes


def read_references(inputs: Inputs, index: GeneIndex, checked: Checked, problems: Problems) -> None:
    """One that is the user's own species gives labels instead, since as a reference it would give them away."""
    if checked.model:
        checked.species = checked.model.species()
        return
    names = [safe_name(folder.name) for folder in inputs.reference]
    if len(set(names)) < len(names):
        problems.add("--reference names two folders of the same name. Rename one after its species.")
    for folder in inputs.reference:
        with problems.collect():
            reference = read_reference(folder)
            pairs = own_known_genes(reference, index, checked.proteins)
            if pairs is None:
                checked.species.append(reference)
            else:
                _use_as_labels(reference, pairs, index, checked)


def _use_as_labels(reference: Reference, pairs: pd.DataFrame, index: GeneIndex, checked: Checked) -> None:
    labels = reference.labels.merge(pairs)
    labels["gene_id"] = pd.Index(index.genes)[labels["gene"]]
    checked.labels_of_references.append(labels.drop(columns=["row", "gene"]))
    checked.findings.notes.append(
        f"The reference {reference.species} is your own species, or too close to tell apart, so its known genes were "
        f"used as labels. {labels['row'].nunique():,} of its {reference.labels['row'].nunique():,} were found."
    )


def link_references(inputs: Inputs, index: GeneIndex, checked: Checked, problems: Problems) -> None:
    stated: dict[str, list[pd.DataFrame]] = {reference.species: [] for reference in checked.species}
    for path in inputs.orthologs if checked.species else ():
        with problems.collect():
            for species, pairs in read_orthologues(path, checked.species, index, checked.findings).items():
                stated[species].append(pairs)

    terms = pd.concat([no_rows(gene=int, term="str"), *checked.terms]).drop_duplicates()
    cut_year = checked.labels.cut_year if checked.labels else None
    for place, reference in enumerate(checked.species):
        linked = _with_orthologues(reference, stated[reference.species])
        linked = replace(linked, shared_terms=terms[terms["term"].isin(reference.terms["term"])], cut_year=cut_year)
        checked.species[place] = linked
        # A saved model may have no use for this reference, where its model for bare proteins will do.
        if not problems.messages and not (checked.model and checked.proteins):
            with problems.collect():
                _require_links(linked, checked)


def _with_orthologues(reference: Reference, tables: list[pd.DataFrame]) -> Reference:
    """Genes that only these tables name join the reference. Nothing is known of them, which is knowledge too."""
    if not tables:
        return reference
    pairs = pd.concat(tables, ignore_index=True)
    known_ids = GeneIndex(reference.genes["gene_id"].tolist())
    further = [name for name in pairs["gene_id"].unique() if not known_ids.find(name)]
    added = pd.DataFrame({"gene_id": pd.Series(further, dtype="str"), "is_listed": True})
    added = added.assign(sequence="", symbol="", description="")
    genes = pd.concat([reference.genes, added], ignore_index=True)

    found = GeneIndex(genes["gene_id"].tolist()).pairs(pairs["gene_id"])
    orthologues = pd.DataFrame({"gene": pairs["gene"].to_numpy()[found["row"]], "row": found["gene"]})
    genes.loc[orthologues["row"], "is_listed"] = True
    return replace(
        reference,
        genes=genes,
        features=reference.features.reindex(genes.index),
        orthologues=orthologues.drop_duplicates(),
    )


def _require_links(reference: Reference, checked: Checked) -> None:
    by_proteins = checked.proteins and reference.proteins
    if not by_proteins and reference.orthologues.empty and reference.shared_terms.empty:
        raise InputError(
            f"Nothing links your genes to the reference {reference.species}. Give --orthologs, or give both species' "
            "proteins (--proteins, and proteins.faa in its folder), or domains of one kind (--terms, and terms.tsv)."
        )
    known = reference.genes["is_listed"].iloc[reference.labels["row"].unique()].sum()
    if 2 * known > reference.genes["is_listed"].sum():
        raise InputError(
            f"Most genes of the reference {reference.species} are known stress genes, so it cannot show how those "
            "differ from the rest. Give its whole proteome."
        )
