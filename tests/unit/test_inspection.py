import gzip
import json
from dataclasses import asdict

import pytest

from stressrank.io.strands import infer_strandedness
from stressrank.reads.inspection import inspect_reads
from stressrank.reads.sample_counts import Limits, judge_sample

READS = "".join(f"@r{number}\nACGTACGT\n+\nIIII55II\n" for number in range(3000)).encode()


@pytest.mark.parametrize("content", [READS, READS.strip(), READS + b"\n\n", READS.replace(b"\n", b"\r\n")])
def test_whole_files_are_counted_over_runs(write, content):
    first = write(content, "a.fq")
    second = write(gzip.compress(content), "b.fq.gz")
    found = inspect_reads([[first, second], [second, first]])
    assert (found.fragments, found.fault, found.notes) == (6000, None, [])


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (gzip.compress(READS)[:-200], "a.fq.gz", "cut short"),
        (READS[:-4], "a.fq", "last read is incomplete"),
        (READS[:-12], "a.fq", "last read is incomplete"),
        (READS[: READS.index(b"@r2000")], "a.fq", "a.fq has 2,000 reads and b.fq has 3,000"),
        (READS.replace(b"@r2999", b"@r1500"), "a.fq", "pair the reads r1500 and r2999"),
        (READS.replace(b"@r", b"@other"), "a.fq", "not mates"),
        (b"", "a.fq", "is empty"),
        (b"<html>", "a.fq", "not FASTQ"),
    ],
    ids=range(8),
)
def test_a_damaged_file_is_named_with_its_cause(write, content, name, cause):
    assert cause in inspect_reads([[write(content, name), write(READS, "b.fq")]]).fault


@pytest.mark.parametrize("marks", [("/1", "/2"), (".1", ".2"), (" 1:N:0:A", " 2:N:0:A"), ("/forward", "/reverse")])
def test_mates_may_be_marked_in_any_usual_way(write, marks):
    mates = [write(READS.replace(b"\nACGT", f"{mark}\nACGT".encode()), f"{n}.fq") for n, mark in enumerate(marks)]
    assert inspect_reads([mates]).fault is None


def test_constant_quality_is_noted(write):
    assert "SRA Lite" in inspect_reads([[write(READS.replace(b"IIII55II", b"????????"))]]).notes[0]


def test_strandedness_is_left_open_when_doubtful():
    shares = [0.97, 0.7, 0.52, 0.3, 0.03]
    assert list(map(infer_strandedness, shares)) == ["forward", None, "unstranded", None, "reverse"]


def test_fragments_lost_to_homoeologues_are_reported(write, tmp_path):
    write(json.dumps(asdict(inspect_reads([[write(READS, "s.fq")]]))), "s.inspection.json")
    write("Geneid\tany\tforward\treverse\ng1\t1800\t900\t900\n", "s.counts.tsv")
    write("Total reads: 3000\nAligned >1 times: 1200 (40.00%)\nOverall alignment rate: 100.00%\n", "s.hisat2.log")
    judged = judge_sample("s", "auto", tmp_path / "s", Limits(50, 25))
    assert judged.quality["multi_mapped_percent"] == 40 and "Homoeologues" in judged.notes[-1] and not judged.fault
