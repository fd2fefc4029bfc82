"""Where users are: with no root, another Python, a site's configuration, and addresses that have died."""

import os
import pwd
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from stressrank.launch.environment import PYTHON, lock_file
from stressrank.launch.nextflow import nextflow_command
from support.archive import serving
from support.engines import podman_environment
from support.machine import ROOT, need, need_root, sh
from support.pipeline import copy_of_checkout, quick_protocol, run
from support.species import write_reference

# What any Linux has. There is no Java, Maven, compiler or ps among them.
BASICS = """awk basename bash cat chmod cp cut date dirname env expr find grep gzip head kill ln ls mkdir mkfifo
mktemp mv nproc
readlink realpath rm sed sh sleep sort stat sync tail tee touch tr uname wc which"""
SITE_CONFIG = """
params {
    config_profile_description = 'A university cluster'
    config_profile_url = 'https://example.org'
    max_memory = 750.GB
    igenomes_base = '/data/igenomes'
}
process.resourceLimits = [memory: 750.GB, cpus: 1, time: 30.d]
"""


def nextflow(folder, script, **options):
    (folder / "main.nf").write_text(script)
    return run(folder, command=[nextflow_command(), "run", "main.nf"], timeout=180, **options)


@pytest.fixture
def home():
    """Outside pytest's own folder, which only its owner may enter."""
    need_root()
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def test_an_ordinary_user_with_only_python_3_11_ranks_from_counts_proteins_and_a_reference(study, home):
    need(Path("/usr/bin/python3.11").exists(), "Debian 12's Python")
    (home / "bin").mkdir()
    for name in BASICS.split():
        if found := shutil.which(name, path="/usr/bin:/bin"):
            (home / "bin" / name).symlink_to(found)
    (home / "bin/python3").symlink_to("/usr/bin/python3.11")
    sh(
        sys.executable,
        "-m",
        "uv",
        "-q",
        "pip",
        "install",
        "--target",
        home / ".local/lib/python3.11/site-packages",
        "pip",
    )
    copy_of_checkout(home / "stressrank")
    shutil.copytree(study, home / "study")
    inputs = [
        "--input",
        "study/samples_for_counts.csv",
        "--counts",
        "study/counts.tsv",
        "--proteins",
        "study/proteins.faa",
    ]
    inputs += ["--reference", write_reference(study, home / "cress"), "--stress", "drought"]
    user = pwd.getpwnam("nobody")
    sh("chown", "-R", "--no-dereference", user.pw_uid, home)

    # A site's certificates are passed on, and nothing else.
    passed_on = [f"{name}={value}" for name, value in os.environ.items() if name in ("SSL_CERT_FILE", "PIP_CERT")]
    if (keys := Path("/etc/ssl/certs/java/cacerts")).exists():
        passed_on.append(f"MAVEN_OPTS=-Djavax.net.ssl.trustStore={keys}")
    as_user = ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
    hide_java = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        '[ ! -d /usr/lib/jvm ] || mount -t tmpfs none /usr/lib/jvm; exec "$@"',
        "-",
    ]
    bare = ["env", "-i", f"HOME={home}", f"PATH={home}/bin", "NXF_ANSI_LOG=false", *passed_on]
    done = run(home, *inputs, command=[*hide_java, *as_user, *bare, home / "stressrank/run"])

    assert len(done.table("drought/ranking.tsv")) == 600
    for fetched in (f"Python {PYTHON}", "maven", "procps-ng", "cxx-compiler"):
        assert f"{fetched} from conda-forge" in done.output


@pytest.mark.parametrize("platform", ["aarch64-apple-darwin", "aarch64-manylinux_2_28"])
@pytest.mark.parametrize("lock", ["core", "deep", "multiqc", "conda"])
def test_the_locks_resolve_with_no_compiler_on_other_processors(lock, platform, tmp_path):
    options = ["--dry-run", "--no-deps", "--target", tmp_path, "--python-platform", platform, "--only-binary", ":all:"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    sh(sys.executable, "-m", "uv", "pip", "install", *options, "-r", lock_file(lock), env=environment)


def test_a_sites_configuration_and_a_params_file_work_and_a_misspelling_is_still_caught(study, tmp_path):
    (tmp_path / "site.config").write_text(SITE_CONFIG)
    given = f"labels: {study}/labels.tsv\nfeatures: [{study}/features.tsv, {study}/eqtl.txt]\nseed: 7\n"
    (tmp_path / "given.yaml").write_text(given)
    arguments = ["-c", "site.config", "-params-file", "given.yaml", "--protocol", quick_protocol(tmp_path)]
    done = run(tmp_path, *arguments)
    assert "eqtl" in done.table("features/gene_table.tsv") and "WARN" not in done.output
    assert '"seed": 7' in (done.results / "pipeline_info/parameters.json").read_text()

    (tmp_path / "given.yaml").write_text(given + "protiens: x\n")
    plain = [nextflow_command(), "run", ROOT / "main.nf"]
    stopped = run(tmp_path, *arguments, "--termms", "x", command=plain, succeeds=False).output
    assert "mean --proteins?" in stopped and "mean --terms?" in stopped and "max_memory" not in stopped


def test_plain_nextflow_with_no_image_stops_with_the_remedy(study, tmp_path):
    environment = podman_environment()
    (tmp_path / "storage.conf").write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{tmp_path}/a"\nrunroot = "{tmp_path}/b"'
    )
    environment["CONTAINERS_STORAGE_CONF"] = str(tmp_path / "storage.conf")
    plain = [nextflow_command(), "run", ROOT / "main.nf"]
    stopped = run(tmp_path, "-profile", "test,docker", command=plain, env=environment, succeeds=False)
    assert "containers/build --engine docker" in stopped.output and stopped.trace.empty


def test_a_dead_address_has_ways_round_it(study, tmp_path):
    with serving() as server:
        server.files["features.tsv"] = (study / "features.tsv").read_bytes()
        folder = f"http://{server.host}/vol1"
        sources = f"features: {{url: [{folder}/moved.tsv, {folder}/features.tsv]}}, terms: {{url: '{folder}/gone.tsv'}}"
        (tmp_path / "crop.yaml").write_text(f"files: {{{sources}}}")
        inputs = ["--preset", "crop.yaml", "--preset_cache", "cache", "--download_attempts", 1]
        inputs += ["--labels", study / "labels.tsv"]
        stopped = run(tmp_path, *inputs, succeeds=False)
        done = run(tmp_path, *inputs, "--preset_without", "terms", "-stub-run")

    ending = stopped.output[stopped.output.index("The step FETCH_PRESET (terms) failed.") :]
    assert "gone.tsv" in ending and "--preset_without terms" in ending and "add -resume" in ending
    assert "Command executed" not in stopped.output and "CHECK_INPUTS" not in stopped.ran()
    assert done.ran("LAYER") == {"genomic"}


def test_a_core_that_the_executor_has_lost_is_found_again_and_progress_is_shown(tmp_path):
    (tmp_path / "nextflow.config").write_text("executor.cpus = 2")
    script = f"""
        include {{ monitors; watchTasks }} from '{ROOT}/workflows/watching'
        process FIRST {{ output: val 1; script: 'echo half way; sleep 4' }}
        process SECOND {{ cpus 2; input: val x; output: stdout; script: 'echo finished' }}
        workflow {{
            watchTasks(1)
            SECOND(FIRST().map {{ x -> monitors().first().availCpus -= 1 }}).view()
        }}"""
    output = nextflow(tmp_path, script).output
    assert "FIRST has run for 0 min: half way" in output and "finished" in output


def test_files_keep_their_file_system(tmp_path):
    (tmp_path / "packed/species").mkdir(parents=True)
    (tmp_path / "packed/species/a.faa").write_text("inside")
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "packed")
    script = f"""
        include {{ filesIn }} from '{ROOT}/workflows/support'
        include {{ written }} from '{ROOT}/workflows/inputs'
        workflow {{
            def top = java.nio.file.FileSystems.newFileSystem(file('packed.zip')).getPath('/')
            println('listed ' + filesIn(top.resolve('species')).first().text)
            println('stored ' + written([files: ['species/a.faa']], top, /.*/).first().text)
            written([files: ['species/absent.faa']], top, /.*/)
        }}"""
    output = nextflow(tmp_path, script, succeeds=False).output
    assert "listed inside" in output and "stored inside" in output and "absent.faa" in output
