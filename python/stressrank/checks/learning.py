"""What the evidence allows the protocol or the saved model to do."""

import numpy as np

from stressrank.checks.inputs import Checked, Inputs
from stressrank.errors import InputError, Problems, examples
from stressrank.io.model_folder import open_manifest
from stressrank.io.proteins import read_numbered
from stressrank.learn.background import choose_background
from stressrank.protocol.plan import SEQUENCE_LAYERS, count_ranking_fits, count_study_fits, fit_to_evidence

# Homology takes time in step with genes times labelled proteins.
MAX_LABELLED_PROTEINS = 30_000


def layers_given(inputs: Inputs, checked: Checked) -> set[str]:
    sources = {
        "genomic": inputs.features,
        "interactions": inputs.ppi,
        "expression": inputs.input or inputs.de_table,
        "coexpression": checked.network_groups,
        "terms": inputs.terms,
        "proteins": inputs.proteins,
        "embeddings": inputs.has_embeddings,
    }
    return {name for name, given in sources.items() if given}


def check_learning(inputs: Inputs, checked: Checked) -> None:
    assert checked.labels
    labels, layers = checked.labels, layers_given(inputs, checked)
    protocol, notes = fit_to_evidence(checked.protocol, layers)
    recipe = protocol.learning.but(background=inputs.background or protocol.learning.background)
    checked.protocol = protocol = protocol.model_copy(update={"learning": recipe})
    checked.findings.notes += notes
    if protocol.labels.max_identity and not inputs.proteins:
        checked.findings.notes.append("CD-HIT was skipped, since there are no proteins.")
    checked.references = {
        gene: checked.proteins[gene]
        for gene in np.flatnonzero(labels.classes(None)).tolist()
        if gene in checked.proteins
    }
    if len(checked.references) > MAX_LABELLED_PROTEINS:
        raise InputError(
            f"{len(checked.references):,} labelled genes have a protein, and the limit is {MAX_LABELLED_PROTEINS:,}."
        )

    # Counts and reads speak of every gene.
    usable = (
        np.any(checked.coverage, axis=0)
        if checked.coverage and not inputs.input
        else np.ones(len(labels.gene_ids), bool)
    )
    usable[labels.set_aside] = False
    problems = Problems()
    for stress in labels.to_rank:
        with problems.collect():
            choose_background(recipe.background, labels.classes(stress), usable, stress)
    problems.raise_if_any()
    per_stress = count_ranking_fits(recipe, layers) + count_study_fits(protocol, layers)
    checked.fits = len(labels.to_rank) * per_stress


def check_model(inputs: Inputs, checked: Checked) -> None:
    assert inputs.model
    manifest, layers = open_manifest(inputs.model), layers_given(inputs, checked)
    if inputs.labels or inputs.has_embeddings or inputs.background:
        raise InputError("--model takes the place of --labels, --background and --embeddings. Leave those out.")
    checked.stresses = [stress.lower() for stress in inputs.stress] or list(manifest.stresses)
    if unknown := [stress for stress in checked.stresses if stress not in manifest.stresses]:
        raise InputError(f"--stress {examples(unknown)}: the model is for {examples(manifest.stresses, 12)}.")
    lacking = set(manifest.layers) - layers - (SEQUENCE_LAYERS if inputs.proteins else set())
    by_sequence = inputs.proteins and all(
        f"{manifest.stresses[s]}/sequence.json" in manifest.checksums for s in checked.stresses
    )
    if lacking and not by_sequence:
        raise InputError(f"The model needs evidence that was not given: {examples(sorted(lacking), 12)}.")
    if inputs.proteins and "references.faa" in manifest.checksums:
        checked.references = read_numbered(inputs.model / "references.faa")
    checked.findings.notes += ["The model was made from simulated data."] * manifest.simulated
