"""Reads every input the way the later steps will, and gathers all that is wrong."""

from pathlib import Path

from stressrank.checks.checked import Checked
from stressrank.checks.genes import check_genes
from stressrank.checks.labels import check_labels, check_labels_alone
from stressrank.checks.learning import check_learning, check_model
from stressrank.checks.names import check_names
from stressrank.checks.references import link_references, read_references
from stressrank.checks.regions import check_regions
from stressrank.checks.sources import check_sources, sources_to_run
from stressrank.errors import InputError, Problems
from stressrank.io.families import read_users_families
from stressrank.io.ids import GeneIndex
from stressrank.io.ontology import read_annotations, read_ontology
from stressrank.io.readings import collecting
from stressrank.protocol import read_protocol
from stressrank.saved.opening import open_folder
from stressrank.settings.inputs import Inputs, checked_parameters

# The start of the ontology shows whether it is one.
_LETTERS_OF_ONTOLOGY = 2_000_000


def check_inputs(inputs: Inputs, problems: Problems) -> Checked:
    checked = Checked()
    with collecting(checked.findings.readings):
        _check_parameters(inputs, problems)
        _read_protocol_and_model(inputs, checked, problems)
        check_genes(inputs, checked, problems)
        if checked.index:
            checked.index = check_names(inputs, checked.index, checked, problems)
            read_references(inputs, checked.index, checked, problems)
        checked.sources = sources_to_run(inputs, checked)
        if checked.index:
            _check_against_genes(inputs, checked.index, checked, problems)
        else:
            _check_each_file_alone(inputs, problems)

    with problems.collect():
        if checked.model:
            check_model(inputs, checked.model, checked)
        elif checked.labels:
            check_learning(inputs, checked.labels, checked)
    if inputs.go_obo:
        with problems.collect():
            read_ontology(inputs.go_obo, _LETTERS_OF_ONTOLOGY)
    return checked


def _check_parameters(inputs: Inputs, problems: Problems) -> None:
    values = inputs.values()
    for name, parameter in checked_parameters().items():
        is_given = values[name] and values[name] != parameter.default
        if is_given and parameter.needs and not values[parameter.needs]:
            problems.add(f"--{name} needs --{parameter.needs}.")
    for name in ("stress", "regions", "gwas"):
        if values[name] and not (inputs.labels or inputs.reference or inputs.model):
            problems.add(f"--{name} needs --labels, --reference or --model.")
    if inputs.orthologs and not (inputs.reference or inputs.model):
        problems.add("--orthologs needs --reference.")

    has_evidence_on_genes = any(source.files and (source.lists_genes or inputs.gff) for source in inputs.sources)
    if not (inputs.input or inputs.proteins or (inputs.gff and inputs.orthologs) or has_evidence_on_genes):
        problems.add(
            "There is no evidence to work on. Give --input with --counts or reads, --proteins, --features or "
            "--de_table. Other evidence, such as interactions and terms, adds no genes unless --gff lists them. "
            "`-profile test` runs a simulated demo."
        )


def _read_protocol_and_model(inputs: Inputs, checked: Checked, problems: Problems) -> None:
    with problems.collect():
        checked.protocol = read_protocol(inputs.protocol)
    if inputs.model:
        with problems.collect():
            checked.model = open_folder(inputs.model)
            # Evidence must be made as the model's own was.
            own = checked.model.protocol()
            update = {"expression": own.expression, "interactions": own.interactions, "proteins": own.proteins}
            checked.protocol = checked.protocol.model_copy(update=update)


def _check_against_genes(inputs: Inputs, index: GeneIndex, checked: Checked, problems: Problems) -> None:
    if inputs.labels or (not inputs.model and (checked.species or checked.labels_of_references)):
        with problems.collect():
            check_labels(inputs, index, checked)
    elif not (inputs.model or inputs.reference):
        checked.findings.notes.append(
            "No genes are ranked, since there are no --labels. If your species has no list of known genes, learn "
            "from other species' with --reference arabidopsis,rice."
        )
    check_sources(index, checked, problems)
    link_references(inputs, index, checked, problems)
    if inputs.go_annotations:
        with problems.collect():
            read_annotations(inputs.go_annotations, index)
    check_regions(inputs, index, checked, problems)
    if inputs.families:
        with problems.collect():
            _check_families(inputs.families, index, checked)


def _check_families(path: Path, index: GeneIndex, checked: Checked) -> None:
    rows = read_users_families(path, index)
    pairs, match = index.join(rows["gene_id"], path.name)
    checked.families = pairs.assign(family=rows["family"].iloc[pairs["row"]].array)[["gene", "family"]]
    checked.findings.matches.append(match)
    if match.genes == len(index) and checked.families["family"].nunique() == 1:
        raise InputError(f"{path.name} puts every gene in one family. Correct it, or leave it out.")


def _check_each_file_alone(inputs: Inputs, problems: Problems) -> None:
    """With no genes to join to, each file can still be read."""
    for source in inputs.sources:
        source.check_alone(problems)
    if inputs.labels:
        with problems.collect():
            check_labels_alone(inputs)
    if inputs.families:
        with problems.collect():
            read_users_families(inputs.families, GeneIndex([]))
