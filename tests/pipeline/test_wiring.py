"""The workflows' wiring, with -stub-run: only the input check really runs."""

import pytest

from stressrank.launch.nextflow import nextflow_command
from stressrank.sources.registry import SOURCES
from support.machine import ROOT
from support.pipeline import run
from support.species import write_reference


@pytest.fixture(scope="module")
def inputs(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiring")
    samples = (study / "samples_for_counts.csv").read_text().splitlines()
    # The first sample has two runs of reads, the second is downloaded, and the rest have counts.
    rows = [f"{samples[0]},fastq_1,accession", f"{samples[1]},a.fq,", f"{samples[1]},b.fq,", f"{samples[2]},,SRR000001"]
    (folder / "samples.csv").write_text("\n".join([*rows, *(f"{row},," for row in samples[3:])]))
    counts = [line.split("\t") for line in (study / "counts.tsv").read_text().splitlines()]
    (folder / "counts.tsv").write_text("\n".join("\t".join([row[0], *row[3:]]) for row in counts))
    exons = (
        f'c\tx\texon\t{n}\t{n}\t.\t+\t.\tgene_id "{row[0]}"; transcript_id "t{n}";' for n, row in enumerate(counts)
    )
    (folder / "genes.gtf").write_text("\n".join(list(exons)[1:]))
    (folder / "genome.fa").write_text(">c\n" + "A" * 1000)
    for name in ("a.fq", "b.fq"):
        (folder / name).write_text("@read\nACGT\n+\nIIII\n")

    own = {"input": "samples.csv", "counts": "counts.tsv", "gff": "genes.gtf", "fasta": "genome.fa"}
    simulated = {"labels": "labels.tsv", "proteins": "proteins.faa", "terms": "terms.tsv", "regions": "eqtl.txt"}
    simulated |= {"features": "features.tsv", "go_annotations": "go_annotations.tsv", "go_obo": "go.obo"}
    paths = {name: folder / file for name, file in own.items()} | {n: study / file for n, file in simulated.items()}
    (folder / "gwas.csv").write_text("SNP,Chr,Pos,P.value\nm1,c,5,1e-9\n")
    paths["gwas"] = folder / "gwas.csv"
    paths["reference"] = write_reference(study, folder / "cress")
    return [f"--{name}={path}" for name, path in paths.items()]


def stub_run(folder, *arguments, **options):
    return run(folder, "-stub-run", *arguments, command=[nextflow_command(), "run", ROOT / "main.nf"], **options)


def test_every_input_reaches_its_steps(inputs, tmp_path):
    protocol = tmp_path / "protocol.yaml"
    protocol.write_text(
        "{reads: {trimmer: trimmomatic, fastqc: true}, expression: {min_network_samples: 8}, "
        "labels: {max_identity: 0.5}, study: {comparison: {models: logistic}}}"
    )
    done = stub_run(tmp_path, *inputs, "--save_bam", "--embeddings", "any", "--protocol", protocol)
    every_process = {path.stem.upper() for path in ROOT.glob("modules/*.nf")}
    for_other_inputs = {"APPLY_MODEL", "FASTP", "FETCH_PRESET", "HISAT2_INSPECT", "SIMULATE", "SRA_DOWNLOAD"}
    for_other_inputs |= {"TRANSCRIPTS", "KALLISTO_INDEX", "KALLISTO_QUANT"}
    assert done.ran() == every_process - for_other_inputs
    assert done.ran("LAYER") == {source.name for source in SOURCES} - {"interactions"}
    assert len(done.ran("TRIMMOMATIC")) == 3 and len(done.ran("HISAT2_ALIGN")) == 2
    assert not [path for path in tmp_path.glob("work/*/*/*") if "null" in path.name]
    assert not (tmp_path / "work/downloads").exists()

    assert "which a stub run would replace" in stub_run(tmp_path, *inputs, succeeds=False).output


def test_a_misspelt_key_stops_the_run(tmp_path):
    (tmp_path / "main.nf").write_text(
        f"include {{ strict }} from '{ROOT}/workflows/support'\n"
        "workflow { channel.value(strict([proteins: null])).filter { r -> !r.proteins && r.protiens }.view() }"
    )
    stopped = run(tmp_path, command=[nextflow_command(), "run", "main.nf"], succeeds=False, timeout=120)
    assert "There is no key 'protiens'" in stopped.output


def test_content_that_is_stored_meanwhile_keeps_its_first_copy(tmp_path):
    (tmp_path / "main.nf").write_text(
        f"include {{ stored }} from '{ROOT}/workflows/caching'\n"
        "workflow {\n"
        "    def digest = ('d' * 32).bytes\n"
        "    def path = stored('a', digest) { late ->\n"
        "        late.text = 'second'\n"
        "        stored('a', digest) { early -> early.text = 'first' }\n"
        "    }\n"
        '    println("kept the ${path.text} of ${path.parent.list().size()}")\n'
        "}"
    )
    assert "kept the first of 1" in run(tmp_path, command=[nextflow_command(), "run", "main.nf"]).output
