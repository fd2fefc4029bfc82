import os

import click

from stressrank.launch.start import prepare_run


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Set up what is missing and run the pipeline. Arguments go to `nextflow run`."""
    words, environment = prepare_run(["--help"] if arguments == ("-h",) else list(arguments))
    os.execve(words[0], words, environment)
