"""A run's results, read back for the report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from stressrank.core.catalogue import Catalogue
from stressrank.io.files import read_json
from stressrank.io.findings import Findings


@dataclass(frozen=True)
class StressResults:
    folder: str
    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    study: dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Results:
    stresses: list[StressResults]
    tables: dict[str, pd.DataFrame]
    findings: Findings
    parameters: dict[str, Any]
    versions: dict[str, str]
    catalogue: Catalogue

    @property
    def rankings(self) -> dict[str, pd.DataFrame]:
        return {stress.summary["stress"]: stress.tables["ranking"] for stress in self.stresses}

    def starting_with(self, *prefixes: str) -> dict[str, pd.DataFrame]:
        return {name: table for name, table in self.tables.items() if name.startswith(prefixes)}


def read_results(
    stresses: Sequence[Path],
    tables: Path,
    findings: Sequence[Path],
    parameters: Path,
    versions: Path,
    catalogue: Path | None,
) -> Results:
    """Several steps each write a folder of the stress's name."""
    ranked = []
    for summary in sorted(
        (path for folder in stresses for path in folder.glob("summary.json")), key=lambda path: path.parent.name
    ):
        own = [folder for folder in stresses if folder.name == summary.parent.name]
        study = _read_tables(folder / "study" for folder in own)
        ranked.append(StressResults(summary.parent.name, read_json(summary), _read_tables(own), study))
    return Results(
        ranked,
        _read_tables([tables]),
        Findings.load(sorted(findings, key=Path.read_bytes)),
        read_json(parameters),
        yaml.safe_load(versions.read_text()),
        Catalogue.load_or_bare(catalogue, ranked[0].tables["ranking"]["gene_id"].tolist() if ranked else []),
    )


def _read_tables(folders: Iterable[Path]) -> dict[str, pd.DataFrame]:
    return {path.stem: pd.read_parquet(path) for folder in folders for path in sorted(folder.glob("*.parquet"))}
