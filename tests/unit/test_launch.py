"""What `./run` settles before Nextflow starts."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stressrank.errors import InputError
from stressrank.launch.arguments import Arguments
from stressrank.launch.early_check import early_problems
from stressrank.launch.needs import work_out_needs
from stressrank.launch.system import get_programs
from stressrank.launch.typing_errors import typing_errors
from stressrank.launch.versions import check_versions


def read(*words):
    return Arguments.of([str(word) for word in words])


@given(st.dictionaries(st.from_regex(r"[a-z_]{1,8}", fullmatch=True), st.text().filter(lambda text: text[:1] != "-")))
def test_a_value_may_follow_a_space_or_an_equals_sign(values):
    spaced = [word for name, value in values.items() for word in (f"--{name}", value)]
    joined = [f"--{name}={value}" for name, value in values.items()]
    assert read("-resume", *spaced).parameters == read(*joined, "-resume").parameters == values


def test_a_params_file_is_read_and_the_command_line_wins(write):
    path = write(f"seed: 3\nsave_bam: true\nlables: x\nfeatures: [{write('', 'a.tsv')}, absent.tsv]", "given.yaml")
    arguments = read("-params-file", path, "--seed", -1)
    assert arguments.is_on("save_bam")
    seed, misspelt, missing = typing_errors(arguments)
    assert "not '-1'" in seed and "mean --labels?" in misspelt and missing.endswith("absent.tsv.")


def test_what_only_nextflow_can_find_is_left_to_it():
    arguments = read("--labels", "s3://bucket/labels.tsv", "--counts", "{a,b}.tsv", "--reference", "rice")
    assert typing_errors(arguments) == early_problems(arguments) == []


def test_a_faulty_file_is_named_unless_a_configuration_may_add_to_it(study, monkeypatch):
    monkeypatch.setattr("stressrank.launch.early_check._SECONDS", 60)
    words = ["--input", study / "samples_for_counts.csv", "--counts", study / "counts.tsv"]
    assert early_problems(read(*words)) == []
    assert "absent" in early_problems(read(*words, "--control", "absent"))[0]
    assert early_problems(read("--labels", study / "labels.tsv", "-c", "site.config")) == []


def test_help_imports_no_heavy_library():
    code = "import sys; from stressrank.cli.run import command; command(['--help'], standalone_mode=False); "
    shown = subprocess.check_output([sys.executable, "-c", code + "print('numpy' in sys.modules)"], text=True)
    assert "--labels" in shown and shown.endswith("False\n")


@pytest.mark.parametrize(
    ("words", "tool"),
    [
        ([], "kallisto"),
        (["--save_bam"], "hisat2"),
        (["--protocol", "rice-paper"], "hisat2"),
        (["--quantifier=hisat2"], "hisat2"),
    ],
)
def test_only_the_quantifier_that_will_run_is_set_up(words, tool):
    assert {"kallisto", "hisat2"} & set(work_out_needs(read("--demo", *words)).tools) == {tool}


def test_an_old_tool_is_refused_with_the_other_routes(write, monkeypatch):
    program = write("#!/bin/sh\necho 'featureCounts v2.0.1' >&2\n", "featureCounts")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    with pytest.raises(InputError, match=r"(?s)featureCounts 2\.0\.1 is too old.*-profile conda"):
        check_versions(["subread"])


def test_without_root_all_missing_tools_are_named_in_one_message(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(InputError, match=r"(?s)hisat2, subread\..*container engine.*conda.*module load"):
        get_programs(["procps", "hisat2", "subread"])
