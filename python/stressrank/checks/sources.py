"""Which sources of evidence will run, and whether their files are sound."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.core.blocks import Sets
from stressrank.core.parameters import Origin, parameters_of
from stressrank.errors import InputError, Problems, examples
from stressrank.evaluate.curation import check_not_curated
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.protocol import Protocol
from stressrank.settings.inputs import Inputs
from stressrank.sources.source import Source


def sources_to_run(inputs: Inputs, checked: Checked) -> list[Source]:
    steps = _planned_steps(inputs, checked)
    return [_with_protocol(source, checked.protocol) for source in inputs.sources if source.will_run(steps)]


def check_sources(index: GeneIndex, checked: Checked, problems: Problems) -> None:
    for source in checked.sources:
        for part in source.parts_to_check():
            with problems.collect():
                _check_part(part, index, checked)


def _planned_steps(inputs: Inputs, checked: Checked) -> list[str]:
    """The files that the pipeline will make, under the names by which sources take them."""
    steps = []
    if inputs.input:
        steps.append("response_tests")
    if checked.network_groups:
        steps.append("modules")
    if checked.species:
        steps.append("species")
    if inputs.proteins:
        steps.append("sequences")
        if inputs.values()["embeddings"] or (checked.model and checked.model.esm):
            steps.append("embedded")
    return steps


def _with_protocol(source: Source, protocol: Protocol) -> Source:
    values = {
        name: getattr(getattr(protocol, parameter.section), name)
        for name, parameter in parameters_of(source).items()
        if parameter.origin is Origin.PROTOCOL
    }
    return replace(source, **values)


def _check_part(source: Source, index: GeneIndex, checked: Checked) -> None:
    # The step that builds the layer reports its matches.
    findings = Findings()
    layer = source.check(index, findings)
    checked.findings.notes += findings.notes
    if layer is None:
        checked.coverage.append(np.ones(len(index), bool))
        return

    file_names = examples(path.name for path in source.files)
    if not layer.covered.any():
        raise InputError(f"{file_names} says nothing of any gene to rank, so it is no evidence. Leave it out.")
    checked.coverage.append(layer.covered)
    sets = layer.block(Sets)
    if sets and checked.species:
        genes, columns = sets.members.nonzero()
        checked.terms.append(pd.DataFrame({"gene": genes.astype(int), "term": pd.Index(sets.names)[columns]}))
    if sets and checked.labels and checked.protocol.learning.leave_out_leaks:
        check_not_curated(sets, checked.labels, file_names)
