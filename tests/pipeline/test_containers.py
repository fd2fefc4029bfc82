"""The demo in real containers and on a real Slurm. Between them, the runs use every process."""

import gzip
import io
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from stressrank.io.proteins import read_proteins, write_fasta
from stressrank.launch.images import IMAGES
from stressrank.launch.nextflow import nextflow_command
from stressrank.simulate.study import write_study
from support.archive import serving
from support.engines import apptainer_environment, loopback_only, podman_environment, slurm
from support.hexaploid import write_hexaploid
from support.machine import ROOT, sh
from support.peers import read
from support.pipeline import quick_protocol, run
from support.species import write_reference

ESM = "facebook/esm2_t6_8M_UR50D"


@pytest.fixture(scope="module")
def in_docker(study, tmp_path_factory):
    """With copied inputs and scratch folders, as where there is no shared disk."""
    folder = tmp_path_factory.mktemp("docker")
    (folder / "site.config").write_text("process { scratch = true; stageInMode = 'copy' }")
    options = ["--images", "debian", "--protocol", quick_protocol(folder), "-c", "site.config"]
    options += ["--reference", write_reference(study, folder / "cress"), "--stress", "drought"]
    return run(folder, "-profile", "test,docker", *options, env=podman_environment())


@pytest.fixture(scope="module")
def aligned_in_podman(tmp_path_factory):
    """HISAT2 as it runs on request: after fastp, on an index of its own making."""
    folder = tmp_path_factory.mktemp("aligned")
    write_hexaploid(folder, 30, 20_000, spacing=300)
    inputs = ["--input", "samples.csv", "--fasta", "genome.fa", "--gff", "genes.gff3", "--quantifier", "hisat2"]
    return run(folder, "-profile", "podman", "--images", "debian", *inputs, env=podman_environment())


@pytest.fixture(scope="module")
def on_slurm(tmp_path_factory):
    """In Singularity, by the paper's protocol, with a ready index and three samples from the archives."""
    folder = tmp_path_factory.mktemp("slurm")
    # The run itself has no network, so set-up comes first.
    environment = apptainer_environment()
    tools = [tool for tool in IMAGES if tool not in ("fastp", "kallisto", "deep", "cdhit")]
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
    options = ["-profile", "podman", "-c", "site.config", "--images", "debian"]
    study_of_mlp = "study: {seeds: 1, comparison: {models: mlp}}"
    # Proteins alone say little in the simulated study, so training on half the genes is not enough.
    protocol = quick_protocol(folder, f"labels: {{max_identity: 0.5}}\n{study_of_mlp}", folds=5)
    proteins = read_proteins(study / "proteins.faa").sequences
    known = read(study / "labels.tsv").query("stress == 'drought'").index
    # Under names that CD-HIT would cut short: a protein too short for it, and two copies.
    extra = {f"{'long' * 6}{n}": letters for n, letters in enumerate(["MELKW", proteins[known[0]], proteins[known[0]]])}
    write_fasta(proteins | extra, folder / "all.faa")
    write_fasta({f"new{n}": letters[5:] for n, letters in enumerate(list(proteins.values())[:9])}, folder / "new.faa")
    (folder / "labels.tsv").write_text(
        (study / "labels.tsv").read_text() + "".join(f"{name}\tdrought\n" for name in extra)
    )
    with serving() as server:
        server.files["all.faa"] = (folder / "all.faa").read_bytes()
        (folder / "preset.yaml").write_text(f"files: {{proteins: {{url: 'http://{server.host}/vol1/all.faa'}}}}")
        inputs = ["--labels", "labels.tsv", "--preset", "preset.yaml", "--preset_cache", "cache", "--embeddings", ESM]
        trained = run(folder, *inputs, *options, "--protocol", protocol, env=podman_environment())
    shutil.copy(folder / "site.config", (second := tmp_path_factory.mktemp("applied")))
    inputs = ["--model", trained.results / "model", "--proteins", folder / "new.faa"]
    return trained, run(second, *inputs, *options, env=podman_environment())


@pytest.mark.long
def test_tensorflow_runs_only_in_its_own_image(with_embeddings):
    trained, _ = with_embeddings
    deep = trained.trace[trained.trace["container"].str.contains("/deep:")]
    assert set(deep["step"]) == {"FETCH_ESM", "EMBED", "STUDY"} and "drought, default" not in set(deep["tag"])
    assert trained.table("drought/metrics.tsv")["auroc"].iloc[0] > 0.6
    assert set(trained.table("drought/study/comparison.tsv").index) == {"mlp", "default"}


@pytest.mark.long
def test_cd_hit_sets_aside_copies_and_keeps_short_proteins(with_embeddings):
    trained, _ = with_embeddings
    task = Path(trained.trace.query("step == 'CDHIT' and tag == 'drought'")["workdir"].iloc[0])
    clusters = read(task / "drought.clusters.tsv")
    known = trained.table("drought/ranking.tsv")["known"].sum()
    assert len(clusters) == known - 1 and clusters.loc[[601, 602], "representative"].sum() < 2
    assert (
        f'"positives": {clusters["representative"].sum() + 1},'
        in (trained.results / "drought/summary.json").read_text()
    )


@pytest.mark.long
def test_a_model_with_embeddings_scores_alike_in_the_pipeline_and_in_predict(with_embeddings):
    trained, applied = with_embeddings
    inputs = ["--model", trained.results / "model", "--proteins", trained.results.parent / "new.faa"]
    predicted = read(io.StringIO(sh(sys.executable, "-m", "stressrank", "predict", *inputs)))["drought_score"]
    assert predicted.to_dict() == pytest.approx(applied.table("drought/ranking.tsv")["score"].to_dict(), abs=1e-4)


def test_the_demo_in_docker_with_no_shared_disk(in_docker):
    assert len(in_docker.table("drought/ranking.tsv")) == 600
    assert in_docker.ran("SEARCH") == {"cress"} and "from_references" in in_docker.table("drought/ranking.tsv")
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


@pytest.mark.long
def test_every_process_has_run_in_an_image(in_docker, aligned_in_podman, with_embeddings, on_slurm):
    runs = [in_docker, aligned_in_podman, *with_embeddings, on_slurm[0]]
    trace = pd.concat([one.trace for one in runs]).query("status == 'COMPLETED'")
    assert trace["container"].str.contains("stressrank[/-]").all()
    assert set(trace["step"]) == {module.stem.upper() for module in (ROOT / "modules").glob("*.nf")}
