"""A run's results, read back for the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from stressrank.io.files import read_json
from stressrank.io.findings import Findings

_TEXT_COLUMNS = ("gene_id", "sample", "study", "group", "condition", "treatment", "column", "missing_evidence")


@dataclass(frozen=True)
class StressResults:
    folder: str
    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Results:
    stresses: list[StressResults]
    tables: dict[str, pd.DataFrame]
    findings: Findings
    parameters: dict[str, Any]
    versions: dict[str, str]

    def starting_with(self, *prefixes: str) -> dict[str, pd.DataFrame]:
        return {name: table for name, table in self.tables.items() if name.startswith(prefixes)}


def read_results(stresses: Path, tables: Path, findings: Sequence[Path], parameters: Path, versions: Path) -> Results:
    ranked = [
        StressResults(folder.name, read_json(folder / "summary.json"), _read_tables(folder))
        for folder in sorted(stresses.glob("*"))
    ]
    return Results(
        ranked,
        _read_tables(tables),
        Findings.load(sorted(findings, key=Path.read_bytes)),
        read_json(parameters),
        yaml.safe_load(versions.read_text()),
    )


def _read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    tables = {}
    for path in sorted(folder.glob("*.tsv")):
        headings = pd.read_csv(path, sep="\t", nrows=0).columns
        text = dict.fromkeys(headings.intersection(_TEXT_COLUMNS), lambda cell: cell.removeprefix("'"))
        tables[path.stem] = pd.read_csv(path, sep="\t", converters=text)
    return tables
