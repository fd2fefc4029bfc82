import random

import pandas as pd
import pytest

from stressrank.io.downloads import Unavailable
from stressrank.io.samples import read_sheet
from stressrank.reads.ena import Archive
from support.archive import serving

RUN = "SRR000001"
FIRST, SECOND = (random.Random(seed).randbytes(400_000) for seed in (1, 2))


@pytest.fixture
def server():
    with serving() as archive:
        yield archive


def download(server, folder):
    files = Archive(server.url, attempts=3, first_pause=0.01, timeout=0.3).download(RUN, folder)
    assert sorted(folder.iterdir()) == files
    return [path.read_bytes() for path in files]


@pytest.mark.parametrize("fault", ["fail", "stall", "truncate", "empty", "corrupt"])
@pytest.mark.parametrize("target", ["filereport", f"{RUN}_2.fastq.gz"])
def test_a_passing_fault_is_retried(server, tmp_path, fault, target):
    server.add(RUN, {"_1": FIRST, "_2": SECOND})
    server.faults[target] = [fault]
    assert download(server, tmp_path) == [FIRST, SECOND]
    assert [name for name, _ in server.requests].count(target) == 2


@pytest.mark.parametrize("fault", ["fail", "stall", "truncate", "empty", "corrupt"])
def test_a_lasting_fault_leaves_nothing_behind(server, tmp_path, fault):
    server.add(RUN, {"_1": FIRST, "_2": SECOND})
    server.faults[f"{RUN}_2.fastq.gz"] = [fault] * 3
    with pytest.raises(Unavailable, match="failed 3 times"):
        download(server, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_cut_download_goes_on_where_it_stopped(server, tmp_path):
    server.add(RUN, {"": FIRST}, "SINGLE")
    server.faults[f"{RUN}.fastq.gz"] = ["truncate"]
    assert download(server, tmp_path) == [FIRST]
    assert int(server.requests[-1][1][6:-1]) > 100_000


def test_pauses_double(server, tmp_path, monkeypatch):
    pauses = []
    monkeypatch.setattr("stressrank.io.downloads.time.sleep", pauses.append)
    server.faults["filereport"] = ["fail"] * 3
    assert Archive(server.url).download(RUN, tmp_path) == []
    assert [pause for pause in pauses if pause] == [5, 10, 20]


@pytest.mark.parametrize(
    ("files", "layout", "expected"),
    [
        ({"": b"unpaired", "_2": b"two", "_1": b"one"}, "PAIRED", [b"one", b"two"]),
        ({"_1": b"one"}, "SINGLE", [b"one"]),
        ({"": b"both mates in one"}, "PAIRED", []),
        ({"_1": b"one", "_2": b"two"}, "SINGLE", []),
        ({}, "PAIRED", []),
    ],
)
def test_mates_are_chosen_by_name_and_layout_or_left_to_sra_tools(server, tmp_path, files, layout, expected):
    server.add(RUN, files, layout)
    assert download(server, tmp_path) == expected


def test_a_drafted_sheet_is_usable_once_completed_and_never_overwritten(server, cli, tmp_path):
    project = {"study_accession": "PRJNA1"}
    server.add("SRR000001", {}, sample_accession="SAMN1", sample_title="=leaf, watered", **project)
    server.add("SRR000002", {}, sample_accession="SAMN1", **project)
    server.add("SRR000003", {}, sample_accession="SAMN2", library_strategy="WGS", **project)
    command = ["samplesheet", "prjna1", "--ena_url", server.url, "-o", tmp_path / "samples.csv"]
    assert "left out 1 runs" in cli(*command)
    draft = pd.read_csv(tmp_path / "samples.csv")
    assert draft["sample_title"][0] == "'=leaf, watered"
    draft.assign(condition="control").to_csv(tmp_path / "samples.csv", index=False)
    assert read_sheet(tmp_path / "samples.csv").runs["accession"].tolist() == ["SRR000001", "SRR000002"]
    assert "may hold your edits" in cli(*command, status=1)
    assert "no runs for PRJNA2" in cli("samplesheet", "PRJNA2", "--ena_url", server.url, "-o", tmp_path / "x", status=1)
