"""What a source of evidence must offer. docs/architecture.md walks through adding one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd

from stressrank.core.blocks import Block
from stressrank.core.layers import Layer
from stressrank.core.parameters import Origin, parameters_of
from stressrank.errors import Problems
from stressrank.io.findings import Findings
from stressrank.io.identity import Listing
from stressrank.io.ids import GeneIndex

# Picks, among a table's columns, the one that names the genes.
ColumnChooser = Callable[[Sequence[pd.Series]], pd.Series]


@dataclass(frozen=True)
class Source(ABC):
    """A frozen dataclass whose fields are its parameters. Most need only a name, a description and `build`."""

    # Its layer's name: in protocols, and in the ranking's `from_` column.
    name: ClassVar[str]
    # For the report's paragraph of methods, such as "protein interactions".
    description: ClassVar[str]
    # Whether a bare protein is enough to build it.
    from_sequence: ClassVar[bool] = False
    # Whether its files can say which genes there are. If so, it overrides `listings`.
    lists_genes: ClassVar[bool] = False

    @abstractmethod
    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        """Its evidence on these genes. Notes for the user go in `findings`, and a fault raises InputError."""

    def layer(self, genes: GeneIndex, findings: Findings) -> Layer:
        return Layer(self.name, len(genes), self.build(genes, findings), self.from_sequence)

    @classmethod
    def steps(cls) -> list[str]:
        """Its fields that take the files of the pipeline's earlier steps."""
        return [name for name, parameter in parameters_of(cls).items() if parameter.origin is Origin.PIPELINE]

    @classmethod
    def main_parameters(cls) -> list[str]:
        """Those of the user's files that make it run. The others only go with these."""
        return [
            name
            for name, parameter in parameters_of(cls).items()
            if parameter.origin is Origin.USER and parameter.is_path and not parameter.needs
        ]

    @property
    def files(self) -> list[Path]:
        """The files given for its main parameters."""
        files: list[Path] = []
        for name in self.main_parameters():
            given: Any = getattr(self, name)
            files += [given] if isinstance(given, Path) else given or []
        return files

    def will_run(self, steps: Collection[str]) -> bool:
        """`steps` names the earlier steps' files that this run will make."""
        return bool(self.files) or any(step in steps for step in self.steps())

    # The rest serves the input check, which runs before any other step.

    def parts_to_check(self) -> list[Self]:
        """Each part is checked on its own, so that one file's fault hides no other's."""
        return [self] if self.files else []

    def check(self, genes: GeneIndex, findings: Findings) -> Layer | None:
        """Builds it, since that finds every fault. Override this where that is slow, and give None."""
        return self.layer(genes, findings)

    def check_alone(self, problems: Problems) -> None:
        """What can be checked when another fault hides the genes to rank."""
        return

    def files_with_gene_ids(self) -> list[Path]:
        """They show how the user spells her genes."""
        return self.files

    def listings(self, choose_column: ColumnChooser, problems: Problems) -> list[Listing]:
        """The genes in its files, for a run with no annotation, counts or proteins."""
        return []
