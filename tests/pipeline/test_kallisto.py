"""The default way from reads to counts: against the truth, without a genome, and with damaged or downloaded reads."""

import shutil

import numpy as np
import pandas as pd
import pytest

from stressrank.io.annotation import read_annotation
from stressrank.io.proteins import write_fasta
from stressrank.reads.transcripts import spliced_transcripts
from stressrank.simulate.genome import simulate_genome
from stressrank.simulate.reads import write_reads
from support.archive import serving
from support.hexaploid import errors, write_hexaploid
from support.peers import read
from support.pipeline import run


@pytest.fixture(scope="module")
def hexaploid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hexaploid")
    write_hexaploid(folder, 100, 100_000, spacing=300)
    return folder


def test_downloads_are_counted_dropped_and_never_fetched_again(hexaploid, tmp_path):
    sheet = pd.read_csv(hexaploid / "samples.csv")
    sheet["accession"] = [f"SRR00000{row}" for row in sheet.index]
    sheet.drop(columns=["fastq_1", "fastq_2"]).to_csv(tmp_path / "samples.csv", index=False)
    inputs = ["--input", "samples.csv", "--fasta", hexaploid / "genome.fa", "--gff", hexaploid / "genes.gff3"]
    with serving() as archive:
        for row in sheet.itertuples():
            archive.add(row.accession, {f"_{n}": (hexaploid / getattr(row, f"fastq_{n}")).read_bytes() for n in "12"})
        inputs += ["--drop_downloads", "--parallel_downloads", 1, "--ena_url", archive.url]
        done = run(tmp_path, *inputs)

    wrong, correlation = errors(done.table("counts/counts.tsv"), read(hexaploid / "truth.tsv"))
    assert wrong < 0.035 and correlation > 0.99
    assert set(done.table("counts/read_quality.tsv")["strandedness"]) == {"reverse"}
    assert not [path for path in (tmp_path / "work").rglob("*.fastq.gz") if path.exists()]
    # Two samples may be on the disk at once, so the third waits for the first to be counted.
    steps = done.trace.sort_values("submit")["step"].tolist()
    assert steps[: steps.index("KALLISTO_QUANT")].count("ENA_DOWNLOAD") <= 2

    again = run(tmp_path, *inputs, "-resume")
    assert not again.ran() & {"ENA_DOWNLOAD", "KALLISTO_QUANT", "DIFFERENTIAL_EXPRESSION"}


def test_an_assembly_alone_serves_and_failing_samples_are_named(hexaploid, tmp_path):
    exons = read_annotation(hexaploid / "genes.gff3").exons
    transcripts = list(spliced_transcripts(exons, hexaploid / "genome.fa"))
    truth = read(hexaploid / "truth.tsv")
    genes = {gene: f"TRINITY_DN{number}_c0_g1" for number, gene in enumerate(truth.index)}
    write_fasta(
        {f"{genes[one.gene]}_i{n} len=9": one.bases for n, one in enumerate(transcripts)}, tmp_path / "Trinity.fa"
    )

    sheet = pd.read_csv(hexaploid / "samples.csv").drop(columns="fastq_2").assign(strandedness="")
    for name in sheet["fastq_1"]:
        shutil.copy(hexaploid / name, tmp_path)
    rng = np.random.default_rng(0)
    foreign = simulate_genome([f"g{n}" for n in range(30)], rng)
    write_reads(foreign, np.full(30, 100), [tmp_path / "foreign.fq.gz"], "forward", rng)
    (tmp_path / "cut.fq.gz").write_bytes((tmp_path / sheet["fastq_1"][0]).read_bytes()[:50_000])
    shutil.copy(tmp_path / sheet["fastq_1"][0], tmp_path / "copy.fq.gz")
    faulty = sheet.iloc[:3].assign(sample=list("abc"), fastq_1=["foreign.fq.gz", "cut.fq.gz", "copy.fq.gz"])
    pd.concat([sheet, faulty.assign(strandedness=["", "", "forward"])]).to_csv(tmp_path / "samples.csv", index=False)

    inputs = ["--input", "samples.csv", "--transcripts", "Trinity.fa"]
    stopped = run(tmp_path, *inputs, succeeds=False)
    for cause in (
        "Sample a: only 0 of 3,000 fragments are counted",
        "Sample b: cut.fq.gz cannot be read",
        "marked forward, but",
    ):
        assert cause in stopped.output
    assert "FAIL" in (stopped.results / "multiqc/multiqc_data/multiqc_data.json").read_text()

    sheet.to_csv(tmp_path / "samples.csv", index=False)
    mended = run(tmp_path, *inputs, "-resume")
    assert not mended.ran() & {"KALLISTO_INDEX", "KALLISTO_QUANT", "INSPECT_READS"}
    assert errors(mended.table("counts/counts.tsv"), truth.rename(genes))[1] > 0.95
