"""conf/stages.yaml gives each of the pipeline's commands all the code that it imports."""

import ast
import re

import pytest
import yaml

from stressrank.cli.main import COMMANDS
from support.machine import ROOT

PACKAGE = ROOT / "python/stressrank"
LISTED = yaml.safe_load((ROOT / "conf/stages.yaml").read_text())
STAGE_OF = {command: stage for stage in LISTED["stages"].values() for command in stage["commands"]}


def module_of(command):
    return f"cli/{command.replace('-', '_')}.py"


def shipped(command):
    names = [*LISTED["every_stage"], module_of(command)]
    for entry in STAGE_OF[command]["code"]:
        names += entry if isinstance(entry, list) else [entry]
    assert all((PACKAGE / name).exists() for name in names)
    return {path for name in names for path in [PACKAGE / name, *(PACKAGE / name).rglob("*.py")]}


def imported_by(path):
    """The files of our own that it imports, in any form and anywhere in it."""
    modules = []
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}.{alias.name}" for alias in node.names]
    for module in modules:
        package, *parts = module.split(".")
        if package == "stressrank":
            named = PACKAGE.joinpath(*parts)
            candidates = [named.with_suffix(".py"), named.parent.with_suffix(".py"), named.parent / "__init__.py"]
            yield next(candidate for candidate in candidates if candidate.exists())


def needed(command):
    found = {PACKAGE / module_of(command), PACKAGE / "cli/task.py"}
    while more := {module for path in found for module in imported_by(path)} - found:
        found |= more
    return found


@pytest.mark.parametrize("command", STAGE_OF)
def test_a_stage_has_all_that_its_command_imports(command):
    assert not needed(command) - shipped(command)


def test_every_step_has_a_stage():
    scripts = [ROOT / "main.nf", *ROOT.glob("workflows/*.nf")]
    called = {name for path in scripts for name in re.findall(r"code\('(.+?)'\)", path.read_text())}
    assert called == set(STAGE_OF) == {*COMMANDS["The pipeline's steps"], "simulate"}


@pytest.mark.parametrize("command", ["download", "inspect-reads", "reference", "sample-counts", "homology", "embed"])
def test_a_new_version_or_command_is_in_no_costly_stage(command):
    assert not {PACKAGE / "version.py", PACKAGE / "cli/main.py", PACKAGE / "__init__.py"} & shipped(command)
