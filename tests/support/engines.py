"""Real container engines and a real Slurm, set up to work as root on a machine with no image registry."""

import ctypes
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from stressrank.launch.environment import PYTHON, cache_folder, once
from support.machine import need_program, need_root, sh

BASE = f"localhost/stressrank/test-base:{PYTHON}-bookworm"
BASE_PACKAGES = "procps,ca-certificates,libexpat1,libffi8,libreadline8,libsqlite3-0"
# crun refuses some cgroup layouts, and the default limits are higher than root may set in a sandbox.
PODMAN_SETTINGS = """
[engine]
runtime = "runc"
[containers]
netns = "none"
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
"""


def podman_environment():
    """With `docker` a link to podman, and a base image of Debian with the Python that runs the tests."""
    need_root()
    need_program("podman", "debootstrap")
    folder = cache_folder() / "test-podman"

    def prepare():
        (folder / "containers.conf").write_text(PODMAN_SETTINGS)
        (folder / "docker").unlink(missing_ok=True)
        (folder / "docker").symlink_to(shutil.which("podman"))

    once(folder, "configuring podman", prepare)
    environment = {
        "CONTAINERS_CONF": str(folder / "containers.conf"),
        "BUILDAH_ISOLATION": "chroot",
        "STRESSRANK_BASE_IMAGE": BASE,
        "PATH": f"{folder}:{os.environ['PATH']}",
    }
    if subprocess.run(["podman", "image", "exists", BASE], env=os.environ | environment).returncode:
        shutil.rmtree(folder / "base", ignore_errors=True)
        sh("debootstrap", "--variant=minbase", f"--include={BASE_PACKAGES}", "bookworm", folder / "base")
        unwanted = shutil.ignore_patterns("site-packages", "test", "__pycache__")
        shutil.copytree(sys.base_prefix, folder / "base/usr/local/python", symlinks=True, ignore=unwanted)
        (folder / "base/usr/local/bin/python3").symlink_to(f"../python/bin/python{PYTHON}")
        sh("sh", "-c", f"tar -C '{folder}/base' -c . | podman import - {BASE}", env=os.environ | environment)
        shutil.rmtree(folder / "base")
    return environment


def apptainer_environment():
    environment = podman_environment()
    folder = cache_folder() / "test-apptainer"
    if not shutil.which("apptainer"):
        need_program("micromamba")
        install = ["micromamba", "create", "-y", "-q", "-p", folder / "env", "-c", "conda-forge", "apptainer"]
        once(folder, "installing Apptainer", lambda: sh(*install))
    return environment | {
        "PATH": f"{environment['PATH']}:{folder}/env/bin",
        "APPTAINER_NO_PRIVS": "1",
        "APPTAINER_MKSQUASHFS_ARGS": "-comp lz4",
    }


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def slurm(folder):
    """A one-node cluster on loopback. Gives the environment that reaches it."""
    need_root()
    need_program("munged", "slurmctld", "slurmd")
    host = socket.gethostname().split(".")[0]
    (folder / "spool").mkdir()
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    (folder / "slurm.conf").write_text(f"""
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=all Nodes={host} Default=YES State=UP
""")
    environment = {"SLURM_CONF": str(folder / "slurm.conf")}
    munge = [f"--{option}={folder}/munge.{kind}" for option, kind in MUNGE_FILES.items()]
    daemons = []
    with (folder / "daemons.log").open("w") as log:
        try:
            for command in (["munged", "--foreground", "--force", *munge], ["slurmctld", "-D"], ["slurmd", "-D"]):
                daemons.append(subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log))
                wait_until((folder / "munge.socket").exists)
            state = ["sinfo", "--noheader", "--format=%T"]
            wait_until(
                lambda: b"idle\n" in subprocess.run(state, env=os.environ | environment, capture_output=True).stdout
            )
            yield environment
        finally:
            for daemon in daemons[::-1]:
                daemon.terminate()
                daemon.wait(30)


MUNGE_FILES = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


@contextmanager
def loopback_only():
    """This thread, and all that it starts, get a network of their own that leads nowhere else."""
    need_root()
    libc = ctypes.CDLL(None, use_errno=True)
    new_network = 0x40000000
    with Path("/proc/thread-self/ns/net").open() as original:
        assert libc.unshare(new_network) == 0, os.strerror(ctypes.get_errno())
        try:
            sh("ip", "link", "set", "lo", "up")
            # With 127.0.0.1 alone, the C library takes the machine to have no IPv4 and resolves nothing.
            sh("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
            yield
        finally:
            assert libc.setns(original.fileno(), new_network) == 0
