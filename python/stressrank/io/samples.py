"""The sample sheet."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import pandas as pd

from stressrank.errors import Problems, examples
from stressrank.io.files import read_json, safe_name, write_json
from stressrank.io.id_systems import folded
from stressrank.io.misspelling import is_slip
from stressrank.io.tables import Table, is_unnamed, read_table

DESIGN_COLUMNS = ["study", "group", "condition"]
NO_GROUP = "all"
_BATCH_HEADINGS = ("batch", "batch_id")
_CONTROL_SPELLINGS = {"control", "controls", "ctrl", "ctl", "ctr", "con", "cont", "ck"}
_CONTROLS = _CONTROL_SPELLINGS | {"mock", "untreated", "ww", "wellwatered", "watered", "normal"}
_SAMPLE_HEADINGS = ("sample", "sample_id", "sample_name", "samples")
_CONDITION_HEADINGS = ("condition", "treatment", "conditions", "treatments")
_READS_HEADINGS = ("fastq_1", "fastq_2", "accession", "run_accession", "strandedness")
_RUN_ACCESSION = r"(?i)[SED]RR\d{6,}"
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

    def save(self, path: Path) -> None:
        """Only the design, so that a change to the reads' paths repeats no analysis."""
        write_json({"control": self.control, "samples": self.samples.reset_index().to_dict("list")}, path)

    @classmethod
    def load(cls, path: Path) -> Sheet:
        saved = read_json(path)
        samples = pd.DataFrame(saved["samples"]).set_index("sample")
        return cls("The sample sheet", samples, pd.DataFrame(), saved["control"])


def read_sheet(path: Path, control: str = "control", covariates: Sequence[str] = ()) -> Sheet:
    table = read_table(path, (*_SAMPLE_HEADINGS, *_CONDITION_HEADINGS))
    problems = Problems()
    columns = {}
    wanted: dict[str, tuple[str, ...]] = {"sample": _sample_headings(table), "condition": _CONDITION_HEADINGS}
    wanted |= {name: (name,) for name in ("study", "group") if table.heading(name)}
    if "group" in wanted and not table.heading(*_CONDITION_HEADINGS):
        wanted["condition"] = wanted.pop("group")
    if "study" not in wanted and table.heading("BioProject") and _run_heading(table):
        wanted["study"] = ("BioProject",)
    batch_is_asked_for = set(_BATCH_HEADINGS) & set(map(str.lower, covariates)) and "study" not in wanted
    if table.heading(*_BATCH_HEADINGS) or batch_is_asked_for:
        wanted["batch"] = _BATCH_HEADINGS
    wanted |= {name: (name,) for name in covariates if name.lower() not in (*DESIGN_COLUMNS, *_BATCH_HEADINGS)}
    for name, headings in wanted.items():
        with problems.collect():
            column = table.column(*headings)
            if name not in ("study", "group", "batch") or (column != "").any():
                table.require_filled(column, name)
                # `Control` and `control` are one condition, spelt as first met.
                plain = column.str.normalize("NFKC")
                columns[name] = column if name == "sample" else column.groupby(plain.str.lower()).transform("first")
    problems.raise_if_any()
    if "group" in columns and _only_repeats(columns["group"], columns["condition"]):
        del columns["group"], wanted["group"]
    if "batch" in columns:
        columns["study"] = _batches_as_studies(columns.pop("batch"), columns["sample"], columns.get("study"))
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

    for name in ("group", "condition"):
        _check_spelling(table, rows.drop_duplicates("sample")[name], problems)
    conditions = {folded(name): name for name in rows["condition"]}
    if control == "control" and control not in conditions and len(named := _named_as_control(conditions)) == 1:
        control = named[0]
    _check_control(table, conditions, control, problems)
    problems.raise_if_any()
    used = [table.heading(*headings) for headings in wanted.values()] + table.headings(*_READS_HEADINGS)
    table.record(
        f"a sample sheet whose control is {conditions[folded(control)]}", filter(None, [*used, _run_heading(table)])
    )
    samples = rows.drop_duplicates("sample").set_index("sample")
    return Sheet(table.name, samples, runs, conditions[folded(control)])


def _sample_headings(table: Table) -> tuple[str, ...]:
    if _run_heading(table) and not table.heading("sample", "sample_id"):
        # SRA's replicates may share a sample's name, but each has its own experiment.
        named = table.heading("sample_name")
        experiment = table.heading("Experiment")
        if named and experiment and table.cells[named].nunique() < table.cells[experiment].nunique():
            return (experiment,)
        return ("sample_name", "Experiment", "Run")
    # R saves the samples as row names.
    first = table.cells.columns[0]
    return (*_SAMPLE_HEADINGS, *([first] if is_unnamed(first) else []), "name", "names", "id", "library")


def _only_repeats(groups: pd.Series, conditions: pd.Series) -> bool:
    """Many sheets have a `group` for each condition. Ours are sets of samples with their own controls."""
    return groups.nunique() == conditions.nunique() == len(set(zip(groups, conditions, strict=True))) > 1


def _run_heading(table: Table) -> str | None:
    """In other sheets than SRA's, `run` is the sequencer's."""
    heading = table.heading("Run")
    return heading if heading and table.cells[heading].str.fullmatch(_RUN_ACCESSION).all() else None


def _named_as_control(conditions: dict[str, str]) -> list[str]:
    return [name for key, name in conditions.items() if re.sub(r"[\s_-]", "", key) in _CONTROLS]


def _batches_as_studies(batches: pd.Series, samples: pd.Series, studies: pd.Series | None) -> pd.Series:
    """A sample that was sequenced in several batches is like the others that were."""
    names = batches.groupby(samples).transform(lambda own: "+".join(sorted(set(own))))
    if studies is None:
        return names
    divided = names.groupby(studies).transform("nunique") > 1
    return studies.mask(divided, studies + " " + names)


def _check_spelling(table: Table, names: pd.Series, problems: Problems) -> None:
    """A misspelt condition would be tested as a treatment, and be missing from its own."""
    sizes = names.value_counts()
    for meant, name in combinations(sizes.index, 2):
        both_control = {_letters(name), _letters(meant)} <= _CONTROL_SPELLINGS and _digits(name) == _digits(meant)
        rare = sizes[name] == 1 or meant.lower() == "control"
        if both_control or is_slip(name, meant, rare=rare):
            problems.add(
                f"{table.name}, line {examples(names.index[names == name])}: the {names.name} '{name}' looks like a "
                f"misspelling of '{meant}'. Correct it or, if they do differ, give them names that are less alike."
            )


def _check_control(table: Table, conditions: dict[str, str], control: str, problems: Problems) -> None:
    if folded(control) not in conditions:
        problems.add(
            f"{table.name}: no sample has the condition '{control}'. The conditions are "
            f"{examples(conditions.values(), 12)}: name the reference with --control."
        )
        return
    named_as_control = _named_as_control(conditions)
    if named_as_control and not _CONTROLS & {_letters(control), *re.findall("[a-z]+", folded(control))}:
        problems.add(
            f"--control {control} would turn every fold change round, since {table.name} has the condition "
            f"'{named_as_control[0]}'. --control names the untreated samples. If {control} really is the reference, "
            f"rename '{named_as_control[0]}' in the sheet."
        )


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _digits(name: str) -> str:
    return re.sub(r"[a-zA-Z\s_]", "", name)


def _runs(table: Table, samples: pd.Series, problems: Problems) -> pd.DataFrame:
    def optional(*names: str) -> pd.Series:
        return table.column(*names) if table.heading(*names) else pd.Series("", samples.index, dtype="str")

    runs = pd.DataFrame(
        {
            "sample": samples,
            "fastq_1": optional("fastq_1", "fastq1"),
            "fastq_2": optional("fastq_2", "fastq2"),
            "accession": optional("accession", "run_accession", _run_heading(table) or "accession").str.upper(),
            "strandedness": optional("strandedness").str.lower().replace("", "auto"),
        }
    )
    # Sheets from download tools name both the run and its files.
    runs["accession"] = runs["accession"].where(runs["fastq_1"] == "", "")
    has_file = runs["fastq_1"] != ""
    has_accession = runs["accession"] != ""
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
