"""A run away from the checkout, in the three ways that users may get it."""

import os
import sys

import pytest
import requests

from stressrank.launch.environment import kallisto_folders, python_environment
from support.machine import sh
from support.pipeline import quick_protocol, run
from support.species import write_reference
from support.web import served


def ranked_genes(folder, **options):
    demo = run(folder, "-profile", "test", "--protocol", quick_protocol(folder), **options)
    return len(demo.table("drought/ranking.tsv"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_stressrank_run_from_an_environment_that_is_not_activated(repository, study, tmp_path, source):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if source == "wheel":
        sh(*uv, "build", "--wheel", "--out-dir", tmp_path, repository)
    sh(*uv, "venv", "--python", sys.executable, tmp_path / "env")
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+file://{repository}"
    sh(*uv, "pip", "install", "--python", tmp_path / "env", package)
    path = os.pathsep.join(folder for folder in os.get_exec_path() if not folder.startswith(sys.prefix))
    inputs = ["--proteins", study / "proteins.faa", "--reference", write_reference(study, tmp_path / "cress")]
    done = run(tmp_path / "away", *inputs, command=[tmp_path / "env/bin/stressrank", "run"], env={"PATH": path})
    assert len(done.table("drought/ranking.tsv")) == 600 and not done.table("drought/ranking.tsv")["known"].any()

    # With no other program at all, so with no Java and no Nextflow.
    program = tmp_path / "env/bin/stressrank"
    model = tmp_path / "away/results/model"
    bare = {"PATH": str(tmp_path / "none")}
    assert (
        len(sh(program, "predict", "--model", model, "--proteins", study / "proteins.faa", env=bare).splitlines())
        == 601
    )
    with served(model, [program], bare) as address:
        assert requests.post(f"{address}/api/proteins", ">a\nMELKWHHPRS").json()["genes"][0]["gene_id"] == "a"
        assert all(
            requests.get(address + page).ok
            for page in ("/", "/score", "/genes.js", "/api", "/style.css", "/static/app.js")
        )


def test_plain_nextflow_from_a_git_url_under_the_strict_parser(repository, strict_nextflow, tmp_path):
    sh("git", "clone", "-q", "--bare", repository, tmp_path / "stressrank.git")
    folders = [python_environment("core", "batch"), python_environment("multiqc"), *kallisto_folders()]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    command = [strict_nextflow, "run", f"file:{tmp_path}/stressrank.git"]
    assert ranked_genes(tmp_path / "away", command=command, env={"PATH": path, "NXF_SYNTAX_PARSER": "v2"}) == 600
