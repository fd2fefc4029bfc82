"""What the evidence allows the protocol or the saved model to do."""

import numpy as np

from stressrank.checks.checked import Checked
from stressrank.core.background import MIN_GENES, choose_background
from stressrank.core.labels import Labels
from stressrank.errors import InputError, Problems, examples
from stressrank.papers.plan import count_ranking_fits, count_study_fits, fit_to_evidence
from stressrank.saved.folder import SEQUENCE, ModelFolder
from stressrank.settings.inputs import Inputs

# Homology takes time in step with genes times labelled proteins.
MAX_LABELLED_PROTEINS = 30_000


def check_learning(inputs: Inputs, labels: Labels, checked: Checked) -> None:
    layers = [source.name for source in checked.sources]
    protocol, notes = fit_to_evidence(checked.protocol, layers)
    recipe = protocol.learning.but(background=inputs.background or protocol.learning.background)
    checked.protocol = protocol.model_copy(update={"learning": recipe})
    checked.findings.notes += notes
    if protocol.labels.max_identity and not inputs.proteins:
        checked.findings.notes.append("CD-HIT was skipped, since there are no proteins.")

    checked.references = _labelled_proteins(labels, checked.proteins)
    _check_backgrounds(inputs, labels, checked)

    from_sequence = [source.from_sequence for source in checked.sources]
    has_sequence_model = any(from_sequence) and not all(from_sequence)
    per_stress = count_ranking_fits(recipe, has_sequence_model) + count_study_fits(checked.protocol, layers)
    checked.fits = (len(labels.to_rank) - len(checked.borrowed_stresses)) * per_stress


def _labelled_proteins(labels: Labels, proteins: dict[int, str]) -> dict[int, str]:
    labelled = np.flatnonzero(labels.classes(None)).tolist()
    references = {gene: proteins[gene] for gene in labelled if gene in proteins}
    if len(references) > MAX_LABELLED_PROTEINS:
        raise InputError(
            f"{len(references):,} labelled genes have a protein, and the limit is {MAX_LABELLED_PROTEINS:,}."
        )
    return references


def _check_backgrounds(inputs: Inputs, labels: Labels, checked: Checked) -> None:
    # Counts and reads speak of every gene.
    usable = np.ones(len(labels.gene_ids), bool)
    if checked.coverage and not inputs.input and not checked.species:
        usable = np.any(checked.coverage, axis=0)
    usable[labels.set_aside] = False
    problems = Problems()
    for stress in labels.to_rank:
        if checked.species and usable[labels.known[stress]].sum() < MIN_GENES:
            checked.borrowed_stresses.append(stress)
            continue
        with problems.collect():
            choose_background(checked.protocol.learning.background, labels.classes(stress), usable, stress)
    problems.raise_if_any()


def check_model(inputs: Inputs, model: ModelFolder, checked: Checked) -> None:
    manifest = model.manifest
    if inputs.labels or inputs.reference or inputs.values()["embeddings"] or inputs.background:
        raise InputError(
            "--model takes the place of --labels, --reference, --background and --embeddings. Leave those out."
        )
    checked.stresses = [stress.lower() for stress in inputs.stress] or list(manifest.stresses)
    unknown = [stress for stress in checked.stresses if stress not in manifest.stresses]
    if unknown:
        raise InputError(f"--stress {examples(unknown)}: the model is for {examples(manifest.stresses, 12)}.")

    lacking = set(manifest.layers) - {source.name for source in checked.sources}
    sequences_will_do = inputs.proteins and all(model.has_scorer(stress, SEQUENCE) for stress in checked.stresses)
    if lacking and not sequences_will_do:
        raise InputError(f"The model needs evidence that was not given: {examples(sorted(lacking), 12)}.")
    if inputs.proteins:
        checked.references = model.references()
    if manifest.simulated:
        checked.findings.notes.append("The model was made from simulated data.")
