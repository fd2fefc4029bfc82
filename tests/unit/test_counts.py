import numpy as np
import pandas as pd
import pytest

from stressrank.errors import InputError
from support.machine import real_data
from support.peers import read
from support.readers import checked, read_counts

SAMPLES = ["1-c", "1-c2", "d1", "d10"]
GENES = ["AT1G01010", "AT1G01020"]


def expected():
    return {sample: {GENES[0]: 30 + n, GENES[1]: 70} for n, sample in enumerate(SAMPLES)}


@pytest.fixture
def sheet(write):
    rows = [f"{sample},{'drought' if 'd' in sample else 'control'}" for sample in SAMPLES]
    return write("\n".join(["sample,condition", *rows]), "samples.csv")


STAR = "N_unmapped\t9\t9\t9\nN_multimapping\t9\t9\t9\nN_noFeature\t9\t99\t9\nN_ambiguous\t9\t0\t9\n"
ONE_A_SAMPLE = {
    "{}ReadsPerGene.out.tab": STAR + "AT1G01010\t99\t1\t{total}\nAT1G01020\t99\t2\t70\n",
    "{}/ReadsPerGene.out.tab": STAR + "AT1G01010\t99\t{total}\t1\nAT1G01020\t99\t70\t2\n",
    "{}_ReadsPerGene.out.tab": STAR + "AT1G01010\t{total}\t15\t15\nAT1G01020\t70\t30\t40\n",
    "{}.htseq.counts.txt": "AT1G01010\t{total}\nAT1G01020\t70\n__no_feature\t500\n",
    "counts_{}.txt": "AT1G01010\tNAC001\t{total}\nAT1G01020\t\t70\n__no_feature\t\t500\n",
    "{}_quant/quant.sf": (
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
        "AT1G01010.1\t9\t8\t1\t{part}.400\nAT1G01010.2\t9\t8\t1\t9.400\nAT1G01020.1\t9\t8\t1\t70.000\n"
    ),
    "{}/abundance.tsv": (
        "target_id\tlength\teff_length\test_counts\ttpm\n"
        "AT1G01010.1\t9\t8\t{part}\t1\nAT1G01010.2\t9\t8\t10\t1\nAT1G01020.1\t9\t8\t70\t1\n"
    ),
    "{}.genes.results": (
        "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM\n"
        "AT1G01010\tt1,t2\t9\t8\t{total}.00\t1\t1\nAT1G01020\tt3\t9\t8\t70.00\t1\t1\n"
    ),
    "{}.isoforms.results": (
        "transcript_id\tgene_id\tlength\teffective_length\texpected_count\tTPM\tFPKM\tIsoPct\n"
        "t1\tAT1G01010\t9\t8\t{part}\t1\t1\t1\nt2\tAT1G01010\t9\t8\t10\t1\t1\t1\nt3\tAT1G01020\t9\t8\t70\t1\t1\t1\n"
    ),
}


@pytest.mark.parametrize("name", ONE_A_SAMPLE)
def test_each_tools_files_for_single_samples(write, sheet, name):
    files = [
        write(ONE_A_SAMPLE[name].format(total=30 + n, part=20 + n), name.format(sample))
        for n, sample in enumerate(SAMPLES)
    ]
    assert checked(input=sheet, counts=files[::-1]).counts.to_dict() == expected()


def test_a_sample_file_that_is_cut_short_or_misnamed_is_named(write, sheet):
    files = [write("AT1G01010\t5\nAT1G01020\t7\n", f"{sample}.txt") for sample in SAMPLES]
    with pytest.raises(InputError, match=r"other.txt holds one sample's counts, but neither it nor its folder"):
        checked(input=sheet, counts=write("AT1G01010\t5\n", "other.txt"))
    write("AT1G01010\t5\n", "d1.txt")
    with pytest.raises(InputError, match=r"d1.txt lacks 1 of the IDs"):
        checked(input=sheet, counts=files)


WHOLE = "30\t31\t32\t33"
PARTS = ("20\t21\t22\t23", "10\t10\t10\t10")
OTHER = "70\t70\t70\t70"


def named(pattern):
    return "\t".join(pattern.format(sample) for sample in SAMPLES)


TABLES = {
    "featureCounts on STAR's names": (
        "# Program:featureCounts v2.0.3\nGeneid\tChr\tStart\tEnd\tStrand\tLength\t"
        f"{named('bam/{}Aligned.sortedByCoord.out.bam')}\n"
        f"AT1G01010\t1;1\t1;5\t3;9\t+;+\t8\t{WHOLE}\nAT1G01020\t1\t1\t3\t+\t8\t{OTHER}\n"
    ),
    "nf-core's genes, named by R": (
        f"gene_id\tgene_name\tX1.c\tX1.c2\td1\td10\nAT1G01010\tNAC001\t{WHOLE}\nAT1G01020\tARV1\t{OTHER}\n"
    ),
    "nf-core's transcripts": (
        f"tx\tgene_id\t{named('{}')}\nXM_1.1\tAT1G01010\t{PARTS[0]}\nXM_2.1\tAT1G01010\t{PARTS[1]}\n"
        f"XM_3.1\tAT1G01020\t{OTHER}\n"
    ),
    "nf-core's RSEM": (f"gene_id\ttranscript_id(s)\t{named('{}')}\nAT1G01010\ta,b\t{WHOLE}\nAT1G01020\tc\t{OTHER}\n"),
    "prepDE": f"gene_id\t{named('{}')}\nAT1G01010|NAC001\t{WHOLE}\nMSTRG.2|AT1G01020\t{OTHER}\n",
    "isoforms": f"id\t{named('{}')}\nAT1G01010.1\t{PARTS[0]}\nAT1G01010.2\t{PARTS[1]}\nAT1G01020.1\t{OTHER}\n",
    "a company's": (
        f"Gene ID\t{named('{}_FPKM')}\t{named('{}_readcount')}\nAT1G01010\t{OTHER}\t{WHOLE}\n"
        f"AT1G01020\t{OTHER}\t{OTHER}\nTotal\t{OTHER}\t{OTHER}\n"
    ),
}


@pytest.mark.parametrize("tool", TABLES)
def test_each_tools_table(write, sheet, tool):
    assert checked(input=sheet, counts=write(TABLES[tool])).counts.to_dict() == expected()


def test_a_samples_runs_are_added_up(write):
    rows = ["SRR000001,a,CK", "SRR000002,a,CK", "SRR000003,b,CK", "SRR000004,c,dry", "SRR000005,d,dry"]
    sheet = write("\n".join(["Run,Sample Name,treatment", *rows]), "SraRunTable.csv")
    counts = write("gene_id," + ",".join(row[:9] for row in rows) + "\ng1,1,2,4,5,6\n")
    result = checked(input=sheet, counts=counts)
    assert result.counts.loc["g1"].to_dict() == {"a": 3, "b": 4, "c": 5, "d": 6} and result.sheet.runs.empty


def test_a_gene_that_one_file_lacks_is_missing_there(write, sheet):
    files = [write("id,1-c,d1\ng1,1,1\ng2,2,2\n", "first.csv"), write("id,1-c2,d10\nG2,3,3\ng3,4,4\n", "second.csv")]
    merged = checked(input=sheet, counts=files).counts.fillna(-1)
    assert merged[["d1", "d10"]].T.to_dict("list") == {"g1": [1, -1], "g2": [2, 3], "g3": [-1, 4]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,a,b\ng1,1,2\ng2,3\n", "line 3: a count is empty"),
        ("id,a,b\ng1,1,0\ng2,3,0\n", "next to no counts in b"),
        ("id,a,b\ng1,9000,3\ng2,3,0\n", r"next to no counts in b \(3\)"),
        ("id,Chr,a_2,y\ng1,1,1,2\n", "no column is named after a sample in the sheet. It has a_2, y"),
        ("g1,5,6,7\ng2,1,2,3\n", "has no header"),
        ("id\ta\tb\ng1\t1.200\t2\n", "could be a decimal or thousands"),
        ("id,a,b\ng1,inf,2\n", "too large"),
    ],
)
def test_faulty_counts(write, text, message):
    with pytest.raises(InputError, match=message):
        read_counts(write(text), ["a", "b"])


def fpkm(counts):
    return (counts / counts.sum() * 1e6).div(np.linspace(0.5, 4, len(counts)), axis=0)


@pytest.mark.parametrize(
    ("scale", "name"),
    [
        (lambda counts: counts / counts.sum() * 1e6, "TPM"),
        (lambda counts: (counts / counts.sum() * 1e6).round(), "CPM"),
        (lambda counts: np.log2(counts + 1), "log-scale"),
        (fpkm, "FPKM"),
        (lambda counts: fpkm(counts).round(), "FPKM"),
    ],
)
@pytest.mark.parametrize("species", ["rice", "nivara"])
def test_normalised_values_are_refused_by_name(write, scale, name, species):
    counts = read(real_data(species) / "counts.tsv.gz")
    with pytest.raises(InputError, match=name):
        read_counts(write(scale(counts).to_csv()), counts.columns.tolist())


def test_estimated_counts_are_rounded_with_a_note():
    folder = real_data("arabidopsis_counts")
    result = checked(input=folder / "samples.tsv", counts=folder / "counts.tsv.gz", control="C")
    assert result.counts.loc["AT1G01010", "C_2"] == 68 and len(result.counts) == 27_655
    assert "rounded" in " ".join(result.findings.notes)


def test_a_published_table_with_cr_line_ends_and_no_id_heading():
    samples = pd.read_csv(real_data("rice") / "submergence_samples.tsv", sep="\t")["sample"].tolist()
    values = read_counts(real_data("rice") / "submergence_counts.txt.gz", samples)
    assert values.shape == (35_676, 30)
    assert values.loc["OS01G0100100", "TOTCONOSROOT1"] == 1038
