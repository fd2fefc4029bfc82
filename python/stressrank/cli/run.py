import os

import click

from stressrank.errors import InputError
from stressrank.launch.arguments import Arguments
from stressrank.launch.environment import PIPELINE
from stressrank.launch.typing_errors import typing_errors


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Set up what is missing and run the pipeline. Arguments go to `nextflow run`."""
    words = list(arguments)
    if words in ([], ["-resume"]):
        words = ["-profile", "test", *words]
    given = Arguments.of(words)
    if words == ["-h"] or given.is_on("help"):
        click.echo((PIPELINE / "assets/help.txt").read_text(encoding="utf-8"))
        return
    _stop_for("Check the parameters (--help lists them):", typing_errors(given))

    # These take a second to import, which the answers above need not wait for.
    from stressrank.launch.early_check import early_problems
    from stressrank.launch.start import prepare_run

    _stop_for("Nothing was run. Put these right and start again:", early_problems(given))
    nextflow, environment = prepare_run(given)
    os.execve(nextflow, [str(nextflow), "run", str(PIPELINE / "main.nf"), *words], environment)


def _stop_for(heading: str, problems: list[str]) -> None:
    if problems:
        raise InputError(heading, *("  - " + problem.replace("\n", "\n      ") for problem in problems))
