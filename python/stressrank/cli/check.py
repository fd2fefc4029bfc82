import gc
import platform
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click

from stressrank import __version__
from stressrank.checks.check import check_inputs
from stressrank.checks.inputs import Inputs
from stressrank.checks.plan import write_plan
from stressrank.cli import options
from stressrank.errors import Problems
from stressrank.io.files import write_json, write_lines

_LIBRARIES = ("numba", "numpy", "pandas", "pydeseq2", "scikit-learn", "scipy")


@click.command()
@click.option("--labels", type=options.FILE)
@click.option("--stress", callback=options.comma_list)
@click.option("--background", type=click.Choice(["genome", "labelled"]))
@click.option("--input", type=options.FILE)
@click.option("--counts", type=options.FILE, multiple=True)
@click.option("--counts_folder", multiple=True, help="The folder that each of --counts came from.")
@click.option("--de_table", type=options.FILE, multiple=True)
@options.control
@options.covariates
@options.trust_samples
@click.option("--fasta", type=options.FILE)
@click.option("--gff", type=options.FILE)
@click.option("--chromosome_aliases", type=options.FILE)
@click.option("--has_hisat2_index", type=bool, default=False)
@click.option("--features", type=options.FILE, multiple=True)
@options.drop_features
@click.option("--ppi", type=options.FILE)
@click.option("--ppi_aliases", type=options.FILE)
@click.option("--terms", type=options.FILE, multiple=True)
@click.option("--proteins", type=options.FILE)
@click.option("--families", type=options.FILE)
@click.option("--has_embeddings", type=bool, default=False)
@click.option("--go_annotations", type=options.FILE)
@click.option("--go_obo", type=options.FILE)
@click.option("--regions", type=options.FILE)
@click.option("--model", type=options.FOLDER)
@options.id_map
@options.protocol
@click.option("--exit_zero", is_flag=True, help="Leave it to the caller to act on problems.json.")
@options.outdir
def command(exit_zero: bool, outdir: Path, **given: Any) -> None:
    """Check every input and the experimental design, and report all problems at once."""
    problems = Problems()
    # Joining IDs makes millions of small objects and no cycles, so looking for cycles only costs time.
    gc.disable()
    try:
        checked = check_inputs(Inputs(**given), problems)
    finally:
        gc.enable()
    for line in [*checked.findings.readings, *checked.findings.notes]:
        click.echo(line)
    write_plan(checked, outdir)
    write_json(problems.messages, outdir / "problems.json")
    versions = {"stressrank": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES}
    versions["xgboost"] = version("xgboost-cpu" if sys.platform == "linux" else "xgboost")
    write_lines((f"{name}: '{number}'" for name, number in versions.items()), outdir / "versions.yml")
    if not exit_zero:
        problems.raise_if_any()
