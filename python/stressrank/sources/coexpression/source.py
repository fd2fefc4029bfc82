"""Co-expression: how each gene stands to the module that follows the stress."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stressrank.core.blocks import Block, Columns
from stressrank.core.parameters import from_pipeline
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.samples import NO_GROUP
from stressrank.sources.joining import read_step_result
from stressrank.sources.source import Source


@dataclass(frozen=True)
class Coexpression(Source):
    name = "coexpression"
    description = "co-expression"

    modules: Sequence[Path] = from_pipeline("Each group's, from `stressrank coexpression`.")

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        tables = []
        subjects: dict[str, str] = {}
        for path in self.modules:
            group = path.stem.removeprefix("modules_")
            # A module's number is no measurement, and nor is how well a gene fits an arbitrary module.
            table = read_step_result(path, genes).drop(columns=["module", "membership"])
            tables.append(table.add_suffix(f"_{group}"))
            subjects |= {f"{name}_{group}": _subject(name, group) for name in table}
        return [Columns(pd.concat(tables, axis=1), subjects=subjects)]


def _subject(column: str, group: str) -> str:
    module = "the genes that follow the treatment" + ("" if group == NO_GROUP else f" in {group}")
    if column.startswith("in_stress_module"):
        return f"co-expressed with {module}"
    return f"a hub among {module}" if "hub" in column else f"co-expression with {module}"
