import numpy as np
import pandas as pd
import pytest

from stressrank.errors import InputError
from stressrank.io.counts import merge_counts, read_counts
from support.machine import real_data
from support.peers import read


def test_featurecounts_own_output(write):
    text = (
        '# Program:featureCounts v2.0.3; Command:"featureCounts" "-a" "genes.gtf"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\tbam/a.sorted.bam\tbam/B.bam\ng1\t1;1\t1;5\t3;9\t+;+\t8\t10\t20\n"
    )
    counts = read_counts(write(text), ["a", "b"])
    assert counts.values.to_dict() == {"a": {"g1": 10}, "b": {"g1": 20}}
    assert counts.notes == []


def test_summary_rows_are_not_genes(write):
    assert read_counts(write("id\ta\ng1\t5\n__no_feature\t9\nN_unmapped\t2\n"), ["a"]).values.index.tolist() == ["g1"]


def test_a_gene_that_one_file_lacks_is_missing_there(write):
    first = read_counts(write("id,a\ng1,1\ng2,2\n"), ["a", "b"])
    second = read_counts(write("id,b\nG2,3\ng3,4\n"), ["a", "b"])
    merged = merge_counts([("first", first), ("second", second)], [])
    assert merged.values.fillna(-1).to_dict() == {"a": {"g1": 1, "g2": 2, "g3": -1}, "b": {"g1": -1, "g2": 3, "g3": 4}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,a,b\ng1,1,2\ng2,3\n", "line 3: a count is empty"),
        ("id,a,b\ng1,1,0\ng2,3,0\n", "next to no counts in b"),
        ("id,a,b\ng1,9000,3\ng2,3,0\n", r"next to no counts in b \(3\)"),
        ("id,x,y\ng1,1,2\n", "no column is named after a sample"),
        ("id\ta\tb\ng1\t1.200\t2\n", "could be a decimal or thousands"),
    ],
)
def test_faulty_counts(write, text, message):
    with pytest.raises(InputError, match=message):
        read_counts(write(text), ["a", "b"])


@pytest.mark.parametrize(
    ("scale", "name"),
    [
        (lambda counts: counts / counts.sum() * 1e6, "TPM"),
        (lambda counts: (counts / counts.sum() * 1e6).round(), "CPM"),
        (lambda counts: np.log2(counts + 1), "log-scale"),
        (lambda counts: (counts / counts.sum() * 1e6).div(np.linspace(0.5, 4, len(counts)), axis=0), "FPKM"),
        (lambda counts: (counts / counts.sum() * 1e6).div(np.linspace(0.5, 4, len(counts)), axis=0).round(), "FPKM"),
    ],
)
@pytest.mark.parametrize("species", ["rice", "nivara"])
def test_normalised_values_are_refused_by_name(write, scale, name, species):
    counts = read(real_data(species) / "counts.tsv.gz")
    with pytest.raises(InputError, match=name):
        read_counts(write(scale(counts).to_csv()), counts.columns.tolist())


def test_transcripts_are_added_up_into_genes(write):
    counts = read_counts(write("id,a\nAT1G01010.1,1\nAT1G01010.2,2\nAT1G01020.1,4\n"), ["a"])
    assert counts.values["a"].to_dict() == {"AT1G01010": 3, "AT1G01020": 4}


def test_estimated_counts_are_rounded_with_a_note():
    folder = real_data("arabidopsis_counts")
    counts = read_counts(folder / "counts.tsv.gz", read(folder / "samples.tsv").index.tolist())
    assert counts.values.loc["AT1G01010.1", "C_2"] == 68
    assert "rounded" in counts.notes[0]


def test_a_published_table_with_cr_line_ends_and_no_id_heading():
    samples = pd.read_csv(real_data("rice") / "submergence_samples.tsv", sep="\t")["sample"].tolist()
    values = read_counts(real_data("rice") / "submergence_counts.txt.gz", samples).values
    assert values.shape == (35_676, 30)
    assert values.loc["OS01G0100100", "TOTCONOSROOT1"] == 1038
