"""The sample sheet."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stressrank.errors import Problems, examples
from stressrank.io.files import safe_name
from stressrank.io.tables import Table, read_table

DESIGN_COLUMNS = ["study", "group", "condition"]
NO_GROUP = "all"
_STRANDEDNESS = ("auto", "forward", "reverse", "unstranded")


@dataclass(frozen=True)
class Sheet:
    """`samples` is indexed by name, with the design columns and then the covariates.

    `runs` has one row per set of reads, indexed by line: sample, fastq_1, fastq_2, accession, strandedness.
    """

    name: str
    samples: pd.DataFrame
    runs: pd.DataFrame
    control: str

    @property
    def covariates(self) -> list[str]:
        return [name for name in self.samples if name not in DESIGN_COLUMNS]


def read_sheet(path: Path, control: str = "control", covariates: Sequence[str] = ()) -> Sheet:
    table = read_table(path, ("sample", "sample_id", "sample_name"))
    problems = Problems()
    columns = {}
    wanted = {"sample": ("sample", "sample_id", "sample_name"), "condition": ("condition", "treatment")}
    wanted |= {name: (name,) for name in ("study", "group") if table.heading(name)}
    wanted |= {name: (name,) for name in covariates if name.lower() not in DESIGN_COLUMNS}
    for name, headings in wanted.items():
        with problems.collect():
            column = table.column(*headings)
            if name not in ("study", "group") or (column != "").any():
                table.require_filled(column, name)
                # `Control` and `control` are one condition, spelt as first met.
                columns[name] = column if name == "sample" else column.groupby(column.str.lower()).transform("first")
    problems.raise_if_any()
    rows = pd.DataFrame({"study": "study", "group": NO_GROUP} | columns)
    rows = rows[DESIGN_COLUMNS + [name for name in rows if name not in DESIGN_COLUMNS]]

    runs = _runs(table, rows["sample"], problems)
    for sample, lines in rows.groupby("sample", sort=False):
        if len(lines) > 1 and not lines.index.isin(runs.index).all():
            problems.add(f"{table.name}: sample {sample} is on lines {examples(lines.index)}. Keep one.")
        elif differing := [name for name in lines if lines[name].nunique() > 1]:
            problems.add(f"{table.name}, lines {examples(lines.index)}: {sample} differs in {examples(differing)}.")
    for name in ("sample", "group", "condition"):
        distinct = rows[name].drop_duplicates()
        if (alike := distinct.map(safe_name).str.lower().duplicated(keep=False)).any():
            problems.add(f"{table.name}: the {name} names {examples(distinct[alike])} are too alike. Rename one.")

    conditions = {name.lower(): name for name in rows["condition"]}
    if control.lower() not in conditions:
        problems.add(
            f"{table.name}: no sample has the condition '{control}'. The conditions are "
            f"{examples(conditions.values(), 12)}: name the reference with --control."
        )
    problems.raise_if_any()
    samples = rows.drop_duplicates("sample").set_index("sample")
    return Sheet(table.name, samples, runs, conditions[control.lower()])


def _runs(table: Table, samples: pd.Series, problems: Problems) -> pd.DataFrame:
    def optional(*names: str) -> pd.Series:
        return table.column(*names) if table.heading(*names) else pd.Series("", samples.index, dtype="str")

    runs = pd.DataFrame(
        {
            "sample": samples,
            "fastq_1": optional("fastq_1", "fastq1"),
            "fastq_2": optional("fastq_2", "fastq2"),
            "accession": optional("accession", "run_accession").str.upper(),
            "strandedness": optional("strandedness").str.lower().replace("", "auto"),
        }
    )
    # Sheets from download tools name both the run and its files.
    runs["accession"] = runs["accession"].where(runs["fastq_1"] == "", "")
    has_file, has_accession = runs["fastq_1"] != "", runs["accession"] != ""
    sources = runs[["fastq_1", "fastq_2", "accession"]].map(lambda name: name and posixpath.normpath(name)).stack()
    reused = ((sources != "") & sources.duplicated()).groupby(level=0).any()
    layouts = (runs["fastq_2"] != "")[has_file].groupby(runs["sample"]).transform("nunique")
    faults = {
        "fastq_2 is given without fastq_1": ~has_file & (runs["fastq_2"] != ""),
        "these reads are named twice in the sheet": reused,
        f"strandedness must be one of {', '.join(_STRANDEDNESS)}": ~runs["strandedness"].isin(_STRANDEDNESS),
        "the sample's runs differ in strandedness": runs.groupby("sample")["strandedness"].transform("nunique") > 1,
        "the sample has both paired and single-end runs; keep one kind": layouts > 1,
        "a FASTQ path cannot hold $, ` or a line break": (runs["fastq_1"] + runs["fastq_2"]).str.contains("[$`\n]"),
    }
    for cause, where in faults.items():
        if where.any():
            problems.add(f"{table.name}, line {examples(where.index[where])}: {cause}.")
    return runs[has_file | has_accession]
