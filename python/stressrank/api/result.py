"""What `stressrank.rank` gives."""

import shutil
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from stressrank.api.arguments import FilePath
from stressrank.api.steps import Steps
from stressrank.errors import InputError
from stressrank.io.files import read_json, write_json
from stressrank.io.findings import Findings


@dataclass(frozen=True, repr=False)
class StressResult:
    """One stress's results, with the columns of the files of the same names.

    Attributes
    ----------
    ranking : Every gene, best first, indexed by `gene_id`.
    shortlist : The best new candidates, no two of one family.
    metrics : The model's and the baselines' figures on held-out genes.
    summary : The verdict's tests, the numbers of genes, and notes.
    regions, enrichment : None unless their inputs were given.
    """

    ranking: pd.DataFrame
    shortlist: pd.DataFrame
    metrics: pd.DataFrame
    summary: dict[str, Any]
    regions: pd.DataFrame | None
    enrichment: pd.DataFrame | None

    @property
    def verdict(self) -> str:
        """`useful`, `no better than baselines`, `no better than chance` or `untested`."""
        return self.summary["verdict"]

    def __repr__(self) -> str:
        return f"<{self.summary['stress']}: {len(self.ranking):,} genes ranked, {self.verdict}>"


class Result(Mapping[str, StressResult]):
    """Each stress's results by name, as in `result["drought"]`.

    Attributes
    ----------
    notes : How each input was read, and what the run has to say about them.
    """

    def __init__(self, steps: Steps, parameters: dict[str, Any], work: TemporaryDirectory[str]) -> None:
        self._steps = steps
        self._parameters = parameters
        self._stresses = {stress["name"]: _read(steps.results / stress["id"]) for stress in steps.plan["stresses"]}
        findings = Findings.load(steps.findings)
        self.notes: list[str] = [*map(str, findings.readings), *findings.notes]
        weakref.finalize(self, work.cleanup)

    def __getitem__(self, stress: str) -> StressResult:
        if stress not in self._stresses:
            raise KeyError(f"{stress} was not ranked. The stresses are {', '.join(self._stresses)}.")
        return self._stresses[stress]

    def __iter__(self) -> Iterator[str]:
        return iter(self._stresses)

    def __len__(self) -> int:
        return len(self._stresses)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._stresses.values()))

    def save(self, outdir: FilePath) -> Path:
        """Write what a run of the pipeline would, with the report and the model, and give the report's path.

        Parameters
        ----------
        outdir : A new or empty folder.
        """
        folder = Path(outdir).expanduser()
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} is not empty. Give a new folder, so that nothing is overwritten.")
        results = self._steps.results
        listing = results / "pipeline_info/files.json"
        if not listing.exists():
            shutil.rmtree(results / "model", ignore_errors=True)
            self._steps.finish(self._parameters)
            for table in list(results.rglob("*.tsv")):
                table.with_suffix(".parquet").unlink(missing_ok=True)
            # A later run of the pipeline then knows which files it may replace.
            files = [path.relative_to(results).as_posix() for path in results.rglob("*") if path.is_file()]
            write_json(sorted(files), listing)
        shutil.copytree(results, folder, dirs_exist_ok=True)
        return folder / "report.html"


def _read(folder: Path) -> StressResult:
    tables = {path.stem: pd.read_parquet(path) for path in folder.glob("*.parquet")}
    return StressResult(
        ranking=tables["ranking"].set_index("gene_id"),
        shortlist=tables["shortlist"].set_index("gene_id"),
        metrics=tables["metrics"],
        summary=read_json(folder / "summary.json"),
        regions=tables.get("regions"),
        enrichment=tables.get("enrichment"),
    )
