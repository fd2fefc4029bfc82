"""Runs one command, for a task of the pipeline: `python -m stressrank.cli.task COMMAND [ARGUMENTS]`.

It knows neither the version nor the other commands, so that a change to those repeats no task.
"""

import gc
import importlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from stressrank.errors import InputError

_NEXT_TO_NO_BYTES = 1_000_000
_FULL_DISK = "No space left on device. Free some, then run again with -resume."


def command_named(name: str) -> click.Command:
    return importlib.import_module(f"stressrank.cli.{name.replace('-', '_')}").command


@contextmanager
def plain_errors() -> Iterator[None]:
    """A fault that the user can put right is shown without a traceback."""
    try:
        yield
    except InputError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        # NumPy's error for a full disk does not say so.
        is_full = shutil.disk_usage(".").free < _NEXT_TO_NO_BYTES
        if reserve := os.environ.get("STRESSRANK_RESERVE"):
            Path(reserve).unlink(missing_ok=True)
        raise click.ClickException(_FULL_DISK if is_full else str(error)) from error


if __name__ == "__main__":
    # Joining IDs makes millions of small objects and no cycles, so looking for cycles often only costs time.
    gc.set_threshold(200_000)
    try:
        with plain_errors():
            command_named(sys.argv[1]).main(sys.argv[2:], f"stressrank {sys.argv[1]}")
    except click.ClickException as failure:
        failure.show()
        sys.exit(failure.exit_code)
    finally:
        # Python would search all objects for cycles once more on its way out.
        gc.freeze()
