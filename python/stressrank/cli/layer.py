from pathlib import Path
from typing import Any

import click

from stressrank.cli import options
from stressrank.cli.declared import declared_options
from stressrank.core.parameters import parameters_of
from stressrank.io.findings import Findings
from stressrank.io.ids import read_gene_index
from stressrank.sources.registry import SOURCES
from stressrank.sources.source import Source


def _command_for(source: type[Source]) -> click.Command:
    @click.command(source.name, help=f"Make evidence from {source.description}.")
    @options.genes
    @options.id_map
    @declared_options(parameters_of(source))
    @options.outdir
    def build(genes: Path, id_map: Path | None, outdir: Path, **given: Any) -> None:
        findings = Findings()
        source(**given).layer(read_gene_index(genes, id_map), findings).save(outdir)
        findings.save(outdir)

    return build


command = click.Group(commands=[_command_for(source) for source in SOURCES], help="Build one source's layer.")
