"""Checks of the sample sheet, its design, the counts and the genome."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from stressrank.checks.inputs import Checked, Inputs
from stressrank.errors import InputError, Problems, examples
from stressrank.evidence.expression.design import correctable_samples, plan_designs
from stressrank.evidence.expression.mix_ups import check_conditions
from stressrank.io.annotation import read_exons
from stressrank.io.counts import merge_counts, read_counts
from stressrank.io.genome import fasta_lengths
from stressrank.io.ids import gene_ids
from stressrank.io.samples import Sheet, read_sheet
from stressrank.io.tables import read_table
from stressrank.reads.reference import place_on_genome


def check_transcriptome(
    inputs: Inputs, id_map: Sequence[list[list[str]]], checked: Checked, problems: Problems
) -> list[tuple[str, pd.Series]]:
    """Gives the gene IDs of the annotation and of the counts."""
    sources = []
    if inputs.gff:
        with problems.collect():
            checked.exons = exons = read_exons(inputs.gff)
            sources.append((inputs.gff.name, exons["gene"].drop_duplicates()))
            if inputs.fasta:
                place_on_genome(exons, fasta_lengths(inputs.fasta), inputs.chromosome_aliases)
    if inputs.input:
        with problems.collect():
            checked.sheet = read_sheet(inputs.input, inputs.control, inputs.covariates)
    if not (sheet := checked.sheet):
        for path in inputs.counts:
            with problems.collect():
                gene_ids(read_table(path), unique=True)
        return sources

    with problems.collect():
        plan_designs(sheet)
    with problems.collect():
        _plan_steps(sheet, checked)
    samples = sheet.samples.index.tolist()
    if unknown := [name for name in inputs.trust_samples if name not in samples]:
        problems.add(f"--trust_samples names {examples(unknown)}, which {sheet.name} does not have.")
    tables = []
    for path in inputs.counts:
        with problems.collect():
            tables.append((path.name, read_counts(path, samples)))
    counted = {sample for _, counts in tables for sample in counts.values}
    # Beside counts, an accession only records where they came from.
    runs = sheet.runs[~(sheet.runs["sample"].isin(counted) & (sheet.runs["accession"] != ""))]
    checked.sheet = replace(sheet, runs=runs)
    if len(tables) == len(inputs.counts):
        _check_runs(checked.sheet, inputs, problems)
    sequenced = set(runs["sample"])
    if both := sorted(counted & sequenced):
        problems.add(f"{sheet.name}: {examples(both)} has reads as well as a column in --counts. Keep one.")
    if len(tables) == len(inputs.counts) and (neither := sorted(set(samples) - counted - sequenced)):
        problems.add(f"{sheet.name}: {examples(neither)} has no fastq_1, no accession and no column in --counts.")
    if tables:
        with problems.collect():
            merged = merge_counts(tables, id_map)
            sources.append((tables[0][0], merged.values.index.to_series()))
            checked.findings.matches += merged.matches
            # Where there are reads, this waits until they are counted.
            if counted == set(samples):
                check_conditions(merged.values, sheet, inputs.trust_samples)
    return sources


def _check_runs(sheet: Sheet, inputs: Inputs, problems: Problems) -> None:
    if not sheet.runs.empty and not (inputs.gff and (inputs.fasta or inputs.has_hisat2_index)):
        problems.add(f"{sheet.name} names reads, which need --gff and either --fasta or --hisat2_index.")
    if (wrong := ~sheet.runs["accession"].str.fullmatch(r"|[SED]RR\d{6,}")).any():
        problems.add(
            f"{sheet.name}, line {examples(wrong.index[wrong])}: the accession is not a run such as SRR446027. "
            "`stressrank samplesheet` lists a project's runs."
        )


def _plan_steps(sheet: Sheet, checked: Checked) -> None:
    settings, notes = checked.protocol.expression, checked.findings.notes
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
