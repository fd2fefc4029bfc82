"""The commands of docs/usage.md and docs/models.md, as they are written, on the simulated study."""

import json
import re
import shlex
import shutil

import pytest

from support.machine import ROOT, need_root, sh
from support.peers import read
from support.pipeline import run
from support.simulated import command


def documented(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.replace("\\\n", " ").splitlines()]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        command(*next(words for words in documented("usage.md") if words[1] == "simulate")[1:])
    return folder / "example"


RUNS = [words for words in documented("usage.md") if words[1] == "run"]


@pytest.mark.parametrize("words", RUNS, ids=lambda words: words[4].strip("-"))
@pytest.mark.long
def test_each_worked_example_ranks_the_genes(example, words):
    shutil.rmtree(example / "results", ignore_errors=True)
    done = run(example, *words[2:], "-resume")
    assert len(done.table("drought/ranking.tsv")) == 600 and done.table("drought/metrics.tsv")["auroc"].iloc[0] > 0.6
    if "--regions" in words:
        assert done.table("drought/regions.tsv").groupby("region")["rank_in_region"].min().eq(1).sum() == 2


def test_predict_and_the_pipeline_give_the_same_scores(example, model, monkeypatch):
    shutil.rmtree(example / "results", ignore_errors=True)
    shutil.copytree(model, example / "results/model")
    monkeypatch.chdir(example)
    lines = {words[1]: words for words in documented("models.md")}
    predicted = [line.split("\t") for line in command(*lines["predict"][1:]).stdout.splitlines()]
    run(example, *lines["run"][2:])
    applied = read(example / "applied/drought/ranking.tsv")["score"]
    assert predicted[0][:3] == ["gene_id", "drought_score", "drought_predicted"]
    assert {row[0]: float(row[1]) for row in predicted[1:]} == pytest.approx(applied.to_dict(), abs=1e-5)
    assert "sequence-only model was used" in (example / "applied/report.html").read_text()


def test_a_full_disk_is_named_and_leaves_earlier_results_alone(example, model, tmp_path):
    need_root()
    earlier = shutil.copytree(model.parent / "drought", tmp_path / "results/drought")
    before = {path: path.read_bytes() for path in earlier.iterdir()}
    (tmp_path / "work").mkdir()
    sh("mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", tmp_path / "work")
    try:
        stopped = run(
            tmp_path, "--labels", example / "labels.tsv", "--proteins", example / "proteins.faa", succeeds=False
        )
    finally:
        sh("umount", "--lazy", tmp_path / "work")
    assert "No space left on device" in stopped.output
    assert {path: path.read_bytes() for path in earlier.iterdir()} == before


def test_the_manual_names_only_real_parameters_and_pages():
    groups = json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values()
    real = {name for group in groups for name in group["properties"]}
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = page.read_text().replace("\\\n", " ")
        for line in re.findall(r"(?:\./run|stressrank run) [^`\n]*", text):
            assert set(re.findall(r" --(\w+)", line)) <= real, line
        for link in re.findall(r"\]\(([^)#]+)", text):
            assert (page.parent / link).exists(), link
