import json
import os
import subprocess

import pytest

from stressrank.launch.environment import python_environment
from stressrank.launch.images import IMAGES
from stressrank.launch.nextflow import nextflow_command
from stressrank.version import __version__
from support.machine import ROOT, sh


def test_nextflow_lint(repository, strict_nextflow):
    assert "files had no errors" in sh(strict_nextflow, "lint", "-o", "concise", ".", cwd=repository)


def test_nf_core_lint(repository, tmp_path):
    environment = {"NFCORE_NO_VERSION_CHECK": "1", "PATH": f"{nextflow_command().parent}:{os.environ['PATH']}"}
    command = [python_environment("nfcore") / "nf-core", "pipelines", "lint", "--json", tmp_path / "lint.json"]
    done = subprocess.run(command, cwd=repository, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((tmp_path / "lint.json").read_text())
    assert report["tests_failed"] == [] and report["num_tests_pass"] > 20


@pytest.mark.parametrize(("profile", "executor"), [("awsbatch", "awsbatch"), ("googlebatch", "google-batch")])
def test_cloud_profiles_set_their_executor_and_keep_the_rest(repository, profile, executor):
    settings = sh(nextflow_command(), "config", "-flat", "-profile", profile, cwd=repository)
    assert f"process.executor = '{executor}'" in settings
    assert "process.container" in settings and "process_high" in settings


def test_image_tags_follow_the_recipes(repository):
    sh(repository / "containers" / "tag")
    assert json.loads((repository / "containers" / "images.json").read_text()) == IMAGES, "run locks/update"


def test_one_version_everywhere():
    assert f"version = '{__version__}'" in (ROOT / "nextflow.config").read_text()
    assert f"version: {__version__}" in (ROOT / "CITATION.cff").read_text()
