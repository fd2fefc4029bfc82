"""One folder through many runs: it always holds one run, whole, and the user's own files are never touched."""

import json
import os
import shutil
import signal

import pytest

from support.peers import read
from support.pipeline import quick_protocol, run, start


def contents(folder):
    """Each result file's bytes, without the records of the run and the results before it."""
    left_out = ("pipeline_info", "previous", "changes.txt")
    paths = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if not name.startswith(left_out)}


@pytest.fixture(scope="module")
def folder(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    quick_protocol(folder)
    for name in ("labels.tsv", "counts.tsv", "features.tsv"):
        shutil.copy(study / name, folder)
    header, *rows = (study / "samples_for_counts.csv").read_text().splitlines(keepends=True)
    (folder / "A.csv").write_text("".join([header, *rows]))
    (folder / "B.csv").write_text("".join([header, *(row for row in rows if ",tolerant," in row)]))
    (folder / "results/drought").mkdir(parents=True)
    (folder / "results/drought/notes.txt").write_text("mine")
    return folder


def arguments(sheet):
    return ["--labels", "labels.tsv", "--input", sheet, "--counts", "counts.tsv", "--protocol", "quick.yaml", "-resume"]


@pytest.fixture(scope="module")
def of_a(folder):
    return contents(run(folder, *arguments("A.csv")).results)


def ours(files):
    return {name: content for name, content in files.items() if name != "drought/notes.txt"}


def test_a_then_b_then_a_gives_a_with_b_kept_once(folder, of_a):
    of_b = contents(run(folder, *arguments("B.csv")).results)
    assert "expression/de_sensitive.tsv" in of_a.keys() - of_b.keys()
    assert contents(folder / "results/previous") == ours(of_a)
    rankings = [read(folder / own / "drought/ranking.tsv") for own in ("results", "results/previous")]
    new, old = (set(table.query("known == 0").index[:20]) for table in rankings)
    changes = (folder / "results/previous/changes.txt").read_text()
    assert "Parameters: --input." in changes and f"drought: {len(new & old)} of the top 20 new" in changes
    assert new - old and all(gene in changes for gene in new ^ old)

    again = run(folder, *arguments("A.csv"))
    assert contents(again.results) == of_a and of_a["drought/notes.txt"] == b"mine" and again.ran() == set()
    assert contents(again.results / "previous") == ours(of_b)
    assert not (again.results / "previous/previous").exists()
    assert len(list(again.results.glob("pipeline_info/timeline_*"))) == 1

    run(folder, *arguments("A.csv"))
    assert contents(again.results / "previous") == ours(of_b)


def test_a_failed_run_leaves_the_last_results_whole(folder, of_a):
    recorded = (folder / "results/pipeline_info/parameters.json").read_text()
    (folder / "fail.config").write_text("process { withName: REPORT { beforeScript = 'exit 3' } }")
    run(folder, *arguments("B.csv"), "--control", "Control", "-c", "fail.config", succeeds=False)
    assert contents(folder / "results") == of_a
    assert (folder / "results/pipeline_info/parameters.json").read_text() == recorded


def test_a_second_run_is_refused_and_a_killed_one_blocks_nothing(folder, of_a, tmp_path):
    (folder / "slow.config").write_text("process.beforeScript = 'sleep 300'")
    first = start(folder, *arguments("A.csv")[:-1], "-c", "slow.config", "-work-dir", tmp_path, "-name", "slow")
    try:
        assert any("Submitted process" in line for line in first.stdout)
        second = run(tmp_path, "--features", folder / "features.tsv", "--outdir", folder / "results", succeeds=False)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.wait()
    assert "Another run is writing" in second.output and contents(folder / "results") == of_a
    assert contents(run(folder, *arguments("A.csv")).results).keys() == of_a.keys()


def test_a_file_of_the_users_in_the_way_stops_the_run_and_stays(folder, of_a):
    before = contents(folder / "results")
    (folder / "genes.txt").write_text("Sim000010\nSim000020\nSim000030\n")
    (mine := folder / "results/drought/regions.tsv").write_text("mine")
    stopped = run(folder, *arguments("A.csv"), "--regions", "genes.txt", succeeds=False)
    assert str(mine) in stopped.output and contents(folder / "results") == before | {"drought/regions.tsv": b"mine"}
    mine.unlink()


def test_neither_the_demo_nor_an_input_in_previous_costs_real_results(folder, of_a):
    assert "results of real data" in run(folder, "-profile", "test", succeeds=False).output
    stopped = run(
        folder, "--model", "results/previous/model", "--input", "B.csv", "--counts", "counts.tsv", succeeds=False
    )
    assert "would delete its own input" in stopped.output


def test_results_with_no_list_of_files_are_replaced_and_a_model_in_use_stays(folder, of_a):
    # Version 0.1.0 wrote none of these.
    for name in ("pipeline_info/files.json", "pipeline_info/verdicts.txt", "drought/shortlist.tsv"):
        (folder / "results" / name).unlink()
    before = contents(folder / "results")
    done = run(folder, "--model", "results/model", "--input", "A.csv", "--counts", "counts.tsv", "-resume")
    assert json.loads((done.results / "drought/summary.json").read_text())["verdict"] == "untested"
    assert not (done.results / "features/folds.tsv").exists() and (done.results / "drought/notes.txt").exists()
    assert (done.results / "model/model.json").read_bytes() == before["model/model.json"]
    assert (done.results / "previous/drought/ranking.tsv").read_bytes() == before["drought/ranking.tsv"]
