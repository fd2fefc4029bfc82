"""The demo in real containers and on a real Slurm. Between them, the runs use every process."""

import gzip
import os
import re

import pandas as pd
import pytest

from stressrank.launch.images import IMAGES
from stressrank.launch.nextflow import nextflow_command
from stressrank.simulate.study import write_study
from support.archive import serving
from support.engines import apptainer_environment, loopback_only, podman_environment, slurm
from support.machine import ROOT, sh
from support.pipeline import quick_protocol, run

ESM = "facebook/esm2_t6_8M_UR50D"


@pytest.fixture(scope="module")
def in_docker(tmp_path_factory):
    """With copied inputs and scratch folders, as where there is no shared disk."""
    folder = tmp_path_factory.mktemp("docker")
    (folder / "site.config").write_text("process { scratch = true; stageInMode = 'copy' }")
    options = ["--images", "debian", "--protocol", quick_protocol(folder), "-c", "site.config"]
    return run(folder, "-profile", "test,docker", *options, env=podman_environment())


@pytest.fixture(scope="module")
def on_slurm(tmp_path_factory):
    """In Singularity, by the paper's protocol, with a ready index and three samples from the archives."""
    folder = tmp_path_factory.mktemp("slurm")
    # The run itself has no network, so set-up comes first.
    environment = apptainer_environment()
    tools = [tool for tool in IMAGES if tool not in ("fastp", "deep")]
    sh(ROOT / "containers/build", "--engine", "singularity", *tools, env=os.environ | environment)
    nextflow_command()
    write_study(folder, 1)
    (folder / "index").mkdir()
    sh("hisat2-build", "-q", "--large-index", folder / "genome.fa", folder / "index" / "any name")
    paper = (ROOT / "assets/protocols/rice-paper.yaml").read_text().split("learning:")[0]
    protocol = quick_protocol(folder, paper.replace("expression:", "expression:\n  min_network_samples: 8"))

    with loopback_only(), serving() as archive, slurm(tmp_path_factory.mktemp("cluster")) as cluster:
        sheet = pd.read_csv(folder / "samples.csv").assign(accession="")
        for row in range(3):
            mates = [folder / name for name in sheet.loc[row, ["fastq_1", "fastq_2"]]]
            archive.add(f"SRR00000{row}", {f"_{n}": path.read_bytes() for n, path in enumerate(mates, 1)})
            sheet.loc[row, ["fastq_1", "fastq_2", "accession"]] = ["", "", f"SRR00000{row}"]
        # Five samples are sequenced. The rest come as counts, which spares the scheduler a hundred jobs.
        counted = sheet.index[4:-1]
        sheet.loc[counted, ["fastq_1", "fastq_2"]] = ""
        sheet.to_csv(folder / "samples.csv", index=False)
        counts = pd.read_csv(folder / "counts.tsv", sep="\t", index_col=0)
        counts[sheet["sample"][counted]].to_csv(folder / "some_counts.csv")

        archive.delay = 1
        archive.faults["SRR000002_2.fastq.gz"] = ["corrupt"]
        for path in mates:
            path.with_suffix("").write_bytes(gzip.decompress(path.read_bytes()))
        settings = archive.add_to_ncbi("SRR000002", [path.with_suffix("") for path in mates], folder)
        (folder / "site.config").write_text(
            f"singularity.runOptions = '--no-privs -B {folder}'\nenv.NCBI_SETTINGS = '{settings}'\n"
            "executor.pollInterval = '500ms'"
        )
        done = run(
            folder,
            *("-profile", "test,slurm,singularity", "-c", "site.config", "--images", "debian"),
            *("--input", "samples.csv", "--counts", "some_counts.csv", "--hisat2_index", "index"),
            *("--protocol", protocol, "--ena_url", archive.url, "--download_attempts", 1, "--parallel_downloads", 1),
            env=environment | cluster,
        )
    return done, archive, counts


@pytest.fixture(scope="module")
def with_embeddings(study, tmp_path_factory):
    """The model is fetched from inside the image, so this run has the host's network and its settings."""
    folder = tmp_path_factory.mktemp("embeddings")
    passed_on = [f"-e {name}" for name in os.environ if name.startswith(("HF_", "SSL_CERT_FILE", "REQUESTS_CA"))]
    if certificates := os.environ.get("SSL_CERT_FILE"):
        passed_on.append(f"-v {certificates}:{certificates}:ro")
    (folder / "site.config").write_text(f"podman.runOptions = '--network host {' '.join(passed_on)}'")
    inputs = ["--labels", study / "labels.tsv", "--proteins", study / "proteins.faa", "--embeddings", ESM]
    options = ["-profile", "podman", "-c", "site.config", "--protocol", quick_protocol(folder)]
    return run(folder, *inputs, *options, env=podman_environment())


def test_embeddings_in_their_own_image(with_embeddings):
    assert with_embeddings.trace.query("step == 'EMBED'")["container"].str.contains("/deep:").all()
    assert with_embeddings.table("drought/metrics.tsv")["auroc"].iloc[0] > 0.6


def test_the_demo_in_docker_with_no_shared_disk(in_docker):
    assert len(in_docker.table("drought/ranking.tsv")) == 600
    for wrapper in in_docker.results.parent.glob("work/*/*/.command.run"):
        text = wrapper.read_text()
        assert "docker run" in text and str(ROOT / "python") not in text


def test_the_demo_on_slurm_in_singularity(on_slurm):
    done, _, _ = on_slurm
    assert len(done.table("drought/ranking.tsv")) == 600
    assert sorted(done.trace["native_id"]) == list(range(1, len(done.trace) + 1))


def test_downloads_come_from_ena_one_at_a_time_or_else_from_sra_tools(on_slurm):
    done, archive, truth = on_slurm
    assert done.ran("ENA_DOWNLOAD") == {"SRR000000", "SRR000001"} and done.ran("SRA_DOWNLOAD") == {"SRR000002"}
    assert archive.most_at_once == 1
    counts = done.table("counts/counts.tsv")
    assert counts.corrwith(truth).min() > 0.98


def test_the_papers_gene_table_has_its_44_features(on_slurm):
    layers = on_slurm[0].table("features/columns.tsv")["layer"].value_counts().to_dict()
    assert layers == {"genomic": 28, "expression": 8, "coexpression": 6, "interactions": 2, "terms": 1, "proteins": 1}


def test_every_process_has_run_in_an_image(in_docker, with_embeddings, on_slurm):
    trace = pd.concat([in_docker.trace, with_embeddings.trace, on_slurm[0].trace]).query("status == 'COMPLETED'")
    assert trace["container"].str.contains("stressrank[/-]").all()
    ran = {re.sub(r".*_LAYER", "LAYER", step) for step in trace["step"]}
    assert ran == {module.stem.upper() for module in (ROOT / "modules").glob("*.nf")}
