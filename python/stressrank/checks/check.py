"""Reads every input the way the later steps will, and gathers all that is wrong."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from stressrank.checks.curation import check_not_curated
from stressrank.checks.genes import check_genes
from stressrank.checks.inputs import Checked, Inputs
from stressrank.checks.labels import check_labels, check_labels_alone
from stressrank.checks.learning import check_learning, check_model
from stressrank.errors import InputError, Problems
from stressrank.evidence.expression.layer import expression_layer
from stressrank.evidence.genomic import genomic_layer
from stressrank.evidence.interactions import interactions_layer
from stressrank.evidence.terms import terms_layer
from stressrank.io.de_tables import read_de_table
from stressrank.io.edges import read_edges
from stressrank.io.families import read_users_families
from stressrank.io.features import read_features
from stressrank.io.ids import GeneIndex
from stressrank.io.layers import Layer
from stressrank.io.ontology import read_annotations, read_ontology
from stressrank.io.readings import collecting
from stressrank.io.regions import read_regions
from stressrank.io.terms import read_terms
from stressrank.protocol import read_protocol

_NEEDS = {
    "counts": "input",
    "covariates": "input",
    "trust_samples": "input",
    "ppi_aliases": "ppi",
    "drop_features": "features",
    "chromosome_aliases": "gff",
    "fasta": "gff",
    "go_annotations": "go_obo",
    "go_obo": "go_annotations",
}


def check_inputs(inputs: Inputs, problems: Problems) -> Checked:
    checked = Checked()
    with collecting(checked.findings.readings):
        _check_parameters(inputs, checked, problems)
        check_genes(inputs, checked, problems)
        for step in _joins(inputs, checked.index, checked) if checked.index else _reads_alone(inputs):
            with problems.collect():
                step()
    with problems.collect():
        if inputs.model:
            check_model(inputs, checked)
        elif checked.labels:
            check_learning(inputs, checked)
    if inputs.go_obo:
        with problems.collect():
            read_ontology(inputs.go_obo, letters=2_000_000)
    return checked


def _check_parameters(inputs: Inputs, checked: Checked, problems: Problems) -> None:
    for given, needed in _NEEDS.items():
        if getattr(inputs, given) and not getattr(inputs, needed):
            problems.add(f"--{given} needs --{needed}.")
    if inputs.has_embeddings and not inputs.proteins:
        problems.add("--embeddings needs --proteins.")
    for given in ("stress", "regions"):
        if getattr(inputs, given) and not (inputs.labels or inputs.model):
            problems.add(f"--{given} needs --labels or --model.")
    with problems.collect():
        checked.protocol = read_protocol(inputs.protocol)
        if inputs.model and (saved := inputs.model / "evidence.json").is_file():
            # Evidence must be made as the model's own was.
            own = {name: getattr(read_protocol(saved), name) for name in ("expression", "interactions")}
            checked.protocol = checked.protocol.model_copy(update=own)
    on_annotation = inputs.gff and (inputs.terms or inputs.ppi)
    if not (inputs.input or inputs.features or inputs.de_table or inputs.proteins or on_annotation):
        problems.add(
            "There is no evidence to work on. Give --input with --counts or reads, --proteins, --features or "
            "--de_table. Interactions and terms add no genes. `-profile test` runs a simulated demo."
        )


def _joins(inputs: Inputs, index: GeneIndex, checked: Checked) -> list[Callable[[], object]]:
    def layer(make: Callable[..., Layer], *arguments: object, **options: object) -> Layer:
        made = make(*arguments, index, **options)
        checked.coverage.append(made.covered)
        return made

    def join_features() -> None:
        made = layer(genomic_layer, inputs.features, inputs.drop_features)
        checked.findings.notes += made.notes

    def join_terms(path: Path) -> None:
        terms = layer(terms_layer, [path]).links
        if terms and checked.labels and checked.protocol.learning.leave_out_leaks:
            check_not_curated(terms, checked.labels, path.name)

    steps: list[Callable[[], object]] = [partial(join_terms, path) for path in inputs.terms]
    if inputs.labels:
        steps.insert(0, partial(check_labels, inputs, index, checked))
    if inputs.features:
        steps.append(join_features)
    if inputs.de_table:
        steps.append(partial(layer, expression_layer, inputs.de_table, extended=True))
    if inputs.ppi:
        # Only the start of the file is read, so any gene may be in the rest.
        checked.coverage.append(np.ones(len(index), bool))
        steps.append(partial(layer, interactions_layer, inputs.ppi, inputs.ppi_aliases, parts=1))
    if inputs.go_annotations:
        steps.append(partial(read_annotations, inputs.go_annotations, index))
    if (regions := inputs.regions) and (checked.exons is not None or not inputs.gff):

        def join_regions() -> None:
            checked.regions, matches, notes = read_regions(regions, index, checked.exons)
            checked.findings.matches += matches
            checked.findings.notes += notes

        steps.append(join_regions)
    if families := inputs.families:

        def join_families() -> None:
            rows = read_users_families(families, index)
            pairs, match = index.join(rows["gene_id"], families.name)
            checked.families = pairs.assign(family=rows["family"].iloc[pairs["row"]].array)[["gene", "family"]]
            checked.findings.matches.append(match)
            if match.genes == len(index) and checked.families["family"].nunique() == 1:
                raise InputError(f"{families.name} puts every gene in one family. Correct it, or leave it out.")

        steps.append(join_families)
    return steps


def _reads_alone(inputs: Inputs) -> list[Callable[[], object]]:
    """With no genes to join to, each file can still be checked on its own."""
    steps: list[Callable[[], object]] = [partial(read_terms, path, GeneIndex([])) for path in inputs.terms]
    steps += [partial(read_features, path, inputs.drop_features) for path in inputs.features]
    steps += [partial(read_de_table, path) for path in inputs.de_table]
    if inputs.labels:
        steps.append(partial(check_labels_alone, inputs))
    if inputs.families:
        steps.append(partial(read_users_families, inputs.families, GeneIndex([])))
    if inputs.ppi:
        steps.append(partial(next, read_edges(inputs.ppi)))
    return steps
