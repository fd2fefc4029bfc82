"""Real reads, against the same tools run by hand, and through interruption and damage."""

import gzip
import os
import signal

import numpy as np
import pandas as pd
import pytest

from stressrank.launch.nextflow import nextflow_command
from stressrank.simulate.genome import simulate_genome
from stressrank.simulate.reads import write_reads
from support.engines import wait_until
from support.machine import ROOT, real_data, sh
from support.peers import paper_chain, reference_by_hand
from support.pipeline import run, start


@pytest.fixture(scope="module")
def data():
    return real_data("arabidopsis_reads")


@pytest.fixture(scope="module")
def sheet(data):
    samples = pd.read_csv(data / "samples.csv", index_col=0)
    return samples.assign(**{mate: f"{data}/" + samples[mate] for mate in ("fastq_1", "fastq_2")})


@pytest.fixture(scope="module")
def by_hand(data, sheet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("by_hand")
    reference = reference_by_hand(folder, data / "tair10.fasta", data / "tair10.gff", 5000)
    counts = {
        name: paper_chain(folder / name, [row.fastq_1, row.fastq_2], folder / "index/genome", reference, threads=1)
        for name, row in sheet.iterrows()
    }
    return pd.DataFrame(counts), folder / "index"


@pytest.fixture(scope="module")
def aligned(data, tmp_path_factory):
    inputs = ["--input", data / "samples.csv", "--fasta", data / "tair10.fasta", "--gff", data / "tair10.gff"]
    return run(tmp_path_factory.mktemp("default"), *inputs, "--save_bam")


@pytest.mark.long
def test_the_papers_protocol_equals_its_tools_by_hand_on_other_threads(data, by_hand, tmp_path):
    counts, index = by_hand
    inputs = ["--input", data / "samples.csv", "--hisat2_index", index, "--gff", data / "tair10.gff"]
    done = run(tmp_path, *inputs, "--protocol", "rice-paper")
    pd.testing.assert_frame_equal(done.table("counts/counts.tsv"), counts, check_like=True, check_names=False)
    assert {"FASTQC", "TRIMMOMATIC", "SAMTOOLS_SORT"} <= done.ran()
    assert not (done.results / "alignments").exists()


def test_hisat2s_path_correlates_with_the_papers(aligned, by_hand):
    assert np.log1p(aligned.table("counts/counts.tsv")).corrwith(np.log1p(by_hand[0])).min() >= 0.99


def test_kallisto_correlates_with_hisat2_on_real_reads(data, aligned, tmp_path):
    inputs = ["--input", data / "samples.csv", "--fasta", data / "tair10.fasta", "--gff", data / "tair10.gff"]
    done = run(tmp_path, *inputs)
    counts = done.table("counts/counts.tsv")
    correlations = np.log1p(counts).corrwith(np.log1p(aligned.table("counts/counts.tsv")))
    assert correlations.min() >= 0.97, correlations
    assert "KALLISTO_QUANT" in done.ran() and not done.ran() & {"FASTP", "HISAT2_BUILD"}
    assert "kallisto" in (done.results / "multiqc/multiqc_data/multiqc_sources.txt").read_text().lower()


def test_alignments_on_request_are_sorted_and_csi_indexed(aligned):
    bam = aligned.results / "alignments" / "mock_1h.bam"
    assert bam.with_suffix(".bam.csi").exists()
    assert len(sh("samtools", "view", bam, "Chr1:3631-5899").split("\t")[9]) > 30


@pytest.mark.long
def test_killed_then_resumed_then_given_another_sample(data, sheet, aligned, tmp_path):
    inputs = ["--input", "samples.csv", "--fasta", data / "tair10.fasta", "--gff", data / "tair10.gff"]
    (tmp_path / "serial.config").write_text("process { withName: HISAT2_ALIGN { maxForks = 1; cpus = 1 } }")
    inputs += ["-c", "serial.config", "--quantifier", "hisat2"]
    sheet[:3].to_csv(tmp_path / "samples.csv")
    process = start(tmp_path, *inputs)

    def aligning():
        return {path.parent for path in tmp_path.glob("work/*/*/genome.1.ht2")}

    wait_until(lambda: len(aligning()) == 2)
    os.killpg(process.pid, signal.SIGTERM)
    process.communicate()
    finished = {next(task.glob("*.bam")) for task in aligning() if (task / "versions.yml").exists()}
    first = min(finished, key=lambda bam: bam.stat().st_mtime)
    written = first.stat().st_mtime_ns

    resumed = run(tmp_path, *inputs, "-resume")
    assert first.name.split(".")[0] not in resumed.ran("HISAT2_ALIGN") != set()
    assert first.stat().st_mtime_ns == written

    sheet.to_csv(tmp_path / "samples.csv")
    grown = run(tmp_path, *inputs, "-resume")
    assert grown.ran("HISAT2_ALIGN") == grown.ran("FASTP") == {sheet.index[3]}
    pd.testing.assert_frame_equal(grown.table("counts/counts.tsv"), aligned.table("counts/counts.tsv"))


def test_failing_samples_are_named_with_their_causes_and_the_rest_are_kept(tmp_path):
    rng = np.random.default_rng(0)
    ours, foreign = (simulate_genome([f"g{n}" for n in range(150)], rng) for _ in range(2))
    ours.write_fasta(tmp_path / "genome.fa")
    (tmp_path / "genome.fa.gz").write_bytes(gzip.compress((tmp_path / "genome.fa").read_bytes()))
    ours.write_gff(tmp_path / "genes.gff3")
    gff = (tmp_path / "genes.gff3").read_text().splitlines()
    # A gene of unknown strand must count in forward and reverse libraries alike.
    unknown = [line.replace("\t+\t", "\t?\t").replace("\t-\t", "\t?\t") if "=g0" in line else line for line in gff]
    (tmp_path / "genes.gff3").write_text("\n".join(unknown))
    truth = pd.DataFrame(rng.negative_binomial(5, 0.1, (150, 7)), [f"g{n}" for n in range(150)], list("abcdefg"))
    for name, genome, strand in zip("abcde", [ours] * 4 + [foreign], ["forward", "reverse"] * 3, strict=False):
        write_reads(genome, truth[name].to_numpy(), [tmp_path / f"{name}.fq.gz"], strand, rng)
    (tmp_path / "d.fq.gz").write_bytes((tmp_path / "d.fq.gz").read_bytes()[:100_000])
    (tmp_path / "a again.fq").write_bytes(gzip.decompress((tmp_path / "a.fq.gz").read_bytes()))
    truth[["f", "g"]].to_csv(tmp_path / "counts.csv")
    good = "sample,condition,fastq_1,strandedness\nA 1,control,a.fq.gz,\nA 1,control,a again.fq,\n"
    good += "b,dry,b.fq.gz,\nf,control\ng,dry\n"
    (tmp_path / "samples.csv").write_text(good + "c,dry,c.fq.gz,reverse\nd,dry,d.fq.gz,\ne,dry,e.fq.gz,\n")
    inputs = ["--input", "samples.csv", "--counts", "counts.csv", "--fasta", "genome.fa.gz", "--gff", "genes.gff3"]
    inputs += ["--quantifier", "hisat2"]

    for mate in "12":
        (tmp_path / f"short_{mate}.fq").write_text("@read\nACGTACGTAC\n+\nIIIII55555\n" * 2000)
    header, rows = (tmp_path / "samples.csv").read_text().split("\n", 1)
    (tmp_path / "samples.csv").write_text(f"{header},fastq_2\n{rows}h,dry,short_1.fq,,short_2.fq\n")
    stopped = run(tmp_path, *inputs, succeeds=False)
    assert "Sample h: only 0 of its 2,000 fragments are left after trimming" in stopped.output
    for cause in ("marked reverse, but 9", "Sample d: d.fq.gz cannot be read", "Sample e: only 0.0% of its reads map"):
        assert cause in stopped.output
    assert "FAIL" in (stopped.results / "multiqc/multiqc_data/multiqc_data.json").read_text()
    assert not (stopped.results / "counts/counts.tsv").exists()

    (tmp_path / "samples.csv").write_text(good + "c,dry,c.fq.gz,auto\n")
    mended = run(tmp_path, *inputs, "-resume")
    assert not mended.ran() & {"FASTP", "HISAT2_ALIGN", "FEATURECOUNTS"}
    counts = mended.table("counts/counts.tsv")
    assert (counts[["f", "g"]] == truth[["f", "g"]]).all(axis=None)
    assert counts["A 1"].sum() == pytest.approx(2 * truth["a"].sum(), rel=0.08)
    assert counts.loc["g0", ["b", "c"]].tolist() == pytest.approx(truth.loc["g0", ["b", "c"]].tolist(), rel=0.15)


def test_a_read_beyond_the_reach_of_bai_is_indexed(tmp_path):
    (tmp_path / "far.sam").write_text("@SQ\tSN:3B\tLN:672273650\nr\t0\t3B\t537013005\t60\t4M\t*\t0\t0\tACGT\tIIII\n")
    (tmp_path / "sort.nf").write_text(
        f"include {{ SAMTOOLS_SORT }} from '{ROOT}/modules/samtools_sort'\n"
        "workflow { SAMTOOLS_SORT(channel.value([[id: 'far'], file('far.sam')])) }"
    )
    run(tmp_path, command=[nextflow_command(), "run", "sort.nf"])
    (bam,) = tmp_path.glob("work/*/*/far.bam")
    assert sh("samtools", "view", "-c", bam, "3B:537013000-537013010") == "1\n"


def test_a_featurecounts_that_cannot_count_pairs_is_refused(tmp_path):
    (old := tmp_path / "featureCounts").write_text("#!/bin/sh\necho 'featureCounts v2.0.1' >&2\n")
    old.chmod(0o755)
    (tmp_path / "count.nf").write_text(
        f"include {{ FEATURECOUNTS }} from '{ROOT}/modules/featurecounts'\n"
        "workflow { FEATURECOUNTS(channel.value([[id: 'a', paired: true], file('count.nf')]), file('featureCounts')) }"
    )
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    stopped = run(tmp_path, command=[nextflow_command(), "run", "count.nf"], env=path, succeeds=False)
    assert "featureCounts 2.0.1 is too old" in stopped.output
