"""A sample sheet drafted from ENA's metadata."""

from collections.abc import Sequence

import pandas as pd

from stressrank.errors import InputError
from stressrank.reads.ena import Archive

_NAMES = {"sample_accession": "sample", "study_accession": "study", "run_accession": "accession"}
_HINTS = ("sample_title", "sample_alias", "experiment_title", "scientific_name", "library_layout", "read_count")


def draft_sheet(accessions: Sequence[str], archive: Archive) -> tuple[pd.DataFrame, list[str]]:
    """One row per RNA-seq run, with `condition` and `group` left for the user. Also notes."""
    rows = []
    notes = []
    for accession in accessions:
        runs = archive.runs(accession, (*_NAMES, "library_strategy", *_HINTS))
        if not runs:
            raise InputError(f"ENA lists no runs for {accession}. It takes PRJ, SRP, SAM, SRX and SRR accessions.")
        rna = [run for run in runs if "rna-seq" in run["library_strategy"].lower()]
        rna = [run for run in rna if not run["library_strategy"].lower().startswith(("mirna", "ncrna"))]
        if rna and len(rna) < len(runs):
            notes.append(f"{accession}: left out {len(runs) - len(rna)} runs that are not RNA-seq.")
        elif not rna:
            notes.append(f"{accession}: no run is marked as RNA-seq. All are listed; check them.")
        rows += rna or runs
    sheet = pd.DataFrame(rows).rename(columns=_NAMES).drop_duplicates("accession")
    if sheet["sample"].duplicated().any():
        notes.append("Runs that share a sample name are merged. Rename those that are separate replicates.")
    sheet = sheet.assign(condition="", group="", strandedness="auto").sort_values(["study", "sample", "accession"])
    return sheet[["sample", "study", "group", "condition", "accession", "strandedness", *_HINTS]], notes
