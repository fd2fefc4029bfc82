"""Checks of the sample sheet, its design and the counts."""

from dataclasses import replace

from stressrank.checks.checked import Checked
from stressrank.errors import InputError, Problems, examples
from stressrank.io.counts import Counts, counts_by_gene, read_count_files
from stressrank.io.gene_columns import gene_heading, gene_ids
from stressrank.io.gene_counts import merge_counts
from stressrank.io.ids import GeneIndex
from stressrank.io.sample_names import SampleNames
from stressrank.io.samples import Sheet, read_sheet
from stressrank.io.tables import read_table
from stressrank.reads.quantifiers import HISAT2, choose_quantifier
from stressrank.settings.inputs import Inputs
from stressrank.sources.expression.design import correctable_samples, plan_designs
from stressrank.sources.expression.mix_ups import check_conditions


def check_transcriptome(inputs: Inputs, checked: Checked, problems: Problems) -> list[Counts]:
    if inputs.input:
        with problems.collect():
            checked.sheet = read_sheet(inputs.input, inputs.control, inputs.covariates)
    if not (sheet := checked.sheet):
        for path in inputs.counts:
            with problems.collect():
                table = read_table(path, header=False)
                gene_ids(table, gene_heading(table), unique=True)
        return []

    with problems.collect():
        plan_designs(sheet)
    with problems.collect():
        _plan_steps(sheet, checked)
    samples = sheet.samples.index.tolist()
    if unknown := [name for name in inputs.trust_samples if name not in samples]:
        problems.add(f"--trust_samples names {examples(unknown)}, which {sheet.name} does not have.")

    names = _sample_names(sheet)
    folders = inputs.counts_folder or [path.absolute().parent.name for path in inputs.counts]
    faults_before = len(problems.messages)
    tables = read_count_files(inputs.counts, folders, names, problems)
    all_were_read = len(problems.messages) == faults_before
    columns = {column for counts in tables for column in counts.values}
    counted = {names.exact[column] for column in columns}
    # Beside counts, an accession only records where they came from.
    runs = sheet.runs[~(sheet.runs["sample"].isin(counted) & (sheet.runs["accession"] != ""))]
    checked.sheet = replace(sheet, runs=runs)
    sequenced = set(runs["sample"])
    if both := sorted(counted & sequenced):
        problems.add(f"{sheet.name}: {examples(both)} has reads as well as a column in --counts. Keep one.")
    if all_were_read:
        if sequenced:
            _check_quantifier(checked.sheet, inputs, checked, problems)
        _check_accessions(checked.sheet, problems)
        if neither := sorted(set(samples) - counted - sequenced):
            problems.add(f"{sheet.name}: {examples(neither)} has no fastq_1, no accession and no column in --counts.")
    return tables


def join_counts(
    tables: list[Counts], genes: list[dict[str, str]], index: GeneIndex, inputs: Inputs, checked: Checked
) -> None:
    """`genes` gives each table's IDs their names in the index."""
    assert checked.sheet and inputs.input
    names = _sample_names(read_sheet(inputs.input, inputs.control, inputs.covariates))
    joined = []
    for counts, own in zip(tables, genes, strict=True):
        values, match, notes = counts_by_gene(counts, own, index, names)
        joined.append((counts.listing.source, values))
        checked.findings.matches.append(match)
        checked.findings.notes += notes
    checked.counts = merge_counts(joined)[0]
    # Where there are reads, this waits until they are counted.
    if set(checked.counts) == set(checked.sheet.samples.index):
        check_conditions(checked.counts, checked.sheet, inputs.trust_samples)


def _sample_names(sheet: Sheet) -> SampleNames:
    runs = sheet.runs[sheet.runs["accession"] != ""]
    by_accession = dict(zip(runs["accession"], runs["sample"], strict=True))
    return SampleNames(by_accession | {name: name for name in sheet.samples.index})


def _check_quantifier(sheet: Sheet, inputs: Inputs, checked: Checked, problems: Problems) -> None:
    asks_for_hisat2 = inputs.save_bam or inputs.has_hisat2_index
    needs_alignments = asks_for_hisat2 or checked.protocol.reads.needs_alignments
    checked.quantifier = choose_quantifier(inputs.quantifier, needs_alignments)
    if checked.quantifier == HISAT2:
        if not (inputs.gff and (inputs.fasta or inputs.has_hisat2_index)):
            problems.add(f"{sheet.name} names reads, which for HISAT2 need --gff and either --fasta or --hisat2_index.")
    else:
        if asks_for_hisat2:
            problems.add("kallisto makes no alignments. Leave out --save_bam and --hisat2_index, or --quantifier.")
        if not (inputs.transcripts or (inputs.gff and inputs.fasta)):
            problems.add(f"{sheet.name} names reads, which need --gff and --fasta, or --transcripts.")
    if inputs.drop_downloads and (checked.quantifier == HISAT2 or checked.protocol.reads.fastqc):
        problems.add("--drop_downloads works only with kallisto, and without FastQC.")


def _check_accessions(sheet: Sheet, problems: Problems) -> None:
    if (wrong := ~sheet.runs["accession"].str.fullmatch(r"|[SED]RR\d{6,}")).any():
        problems.add(
            f"{sheet.name}, line {examples(wrong.index[wrong])}: the accession is not a run such as SRR446027. "
            "`stressrank samplesheet` lists a project's runs."
        )


def _plan_steps(sheet: Sheet, checked: Checked) -> None:
    settings = checked.protocol.expression
    notes = checked.findings.notes
    usable = correctable_samples(sheet.samples)
    checked.correct_batches = usable["study"].nunique() > 1
    if alone := sheet.samples["study"].drop(usable.index).tolist():
        if settings.test_corrected_counts:
            raise InputError(
                f"{sheet.name}: the study {examples(alone)} has one sample, so ComBat-seq cannot correct it and "
                "this protocol tests corrected counts. Remove the sample, or use the default protocol."
            )
        notes.append(f"The study {examples(alone)} has one sample and is left out of correction and co-expression.")
    if not checked.correct_batches:
        notes.append("Batch correction was skipped: it needs two studies of two or more samples.")
    for group in sheet.samples["group"].unique():
        size = int((usable["group"] == group).sum())
        if size >= settings.min_network_samples:
            checked.network_groups.append(group)
        else:
            notes.append(
                f"Co-expression was left out for the group '{group}': it has {size} samples, and correlations "
                f"from fewer than {settings.min_network_samples} are mostly noise."
            )
