"""The regions to rank within: those that the user gives, and those round the peaks of her association study."""

import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.errors import InputError, Problems, examples
from stressrank.io.gwas import read_peaks
from stressrank.io.ids import GeneIndex
from stressrank.io.positions import gene_spans, genes_within
from stressrank.io.regions import read_regions
from stressrank.settings.inputs import Inputs


def check_regions(inputs: Inputs, index: GeneIndex, checked: Checked, problems: Problems) -> None:
    if inputs.gff and checked.exons is None:
        return
    tables = []
    if inputs.regions:
        with problems.collect():
            regions, matches, notes = read_regions(inputs.regions, index, checked.exons)
            tables.append(regions)
            checked.findings.matches += matches
            checked.findings.notes += notes
    if inputs.gwas and checked.exons is not None:
        with problems.collect():
            peaks = read_peaks(inputs.gwas, inputs.window, inputs.gwas_p)
            regions, notes = genes_within(peaks.intervals, gene_spans(checked.exons, index), inputs.gwas.name)
            if tables and (shared := set(regions["region"]) & set(tables[0]["region"])):
                raise InputError(f"--regions and --gwas both have a region {examples(shared)}. Rename yours.")
            tables.append(regions.merge(peaks.intervals[["region", "peak"]].astype({"peak": "Int64"})))
            checked.markers = peaks.markers
            checked.findings.notes += [peaks.note, *notes]
    if tables:
        checked.regions = pd.concat(tables, ignore_index=True)
