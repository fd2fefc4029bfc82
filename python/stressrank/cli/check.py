import gc
import platform
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click

from stressrank.checks.check import check_inputs
from stressrank.checks.files import write_checked
from stressrank.cli import options
from stressrank.cli.declared import declared_options
from stressrank.errors import Problems
from stressrank.io.files import write_json, write_lines
from stressrank.settings.inputs import Inputs, checked_parameters
from stressrank.version import __version__

_LIBRARIES = ("numba", "numpy", "pandas", "pydeseq2", "scikit-learn", "scipy")


@click.command()
@declared_options(checked_parameters())
@click.option("--exit_zero", is_flag=True, help="Leave it to the caller to act on problems.json.")
@options.outdir
def command(exit_zero: bool, outdir: Path, **given: Any) -> None:
    """Check every input and the experimental design, and report all problems at once."""
    problems = Problems()
    # Joining IDs makes millions of small objects and no cycles, so looking for cycles only costs time.
    gc.disable()
    try:
        checked = check_inputs(Inputs.of(**given), problems)
    finally:
        gc.enable()
    for line in [*checked.findings.readings, *checked.findings.notes]:
        click.echo(line)
    versions = {"stressrank": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES}
    versions["xgboost"] = version("xgboost-cpu" if sys.platform == "linux" else "xgboost")
    write_lines((f"{name}: '{number}'" for name, number in versions.items()), outdir / "versions.yml")
    write_json(problems.messages, outdir / "problems.json")
    write_checked(checked, outdir)
    if not exit_zero:
        problems.raise_if_any()
