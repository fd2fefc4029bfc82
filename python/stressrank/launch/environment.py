"""The locked Python environments that tasks and tests run in.

Only the standard library is used here: `./run` calls this before anything is installed.
"""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from stressrank.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the pipeline inside the package; in a checkout it is the root.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]
# TensorFlow has no build for a later one.
PYTHON = (PIPELINE / ".python-version").read_text().strip()


def protocol_file(name: str) -> Path:
    """One of ours by name, or else the user's own."""
    ours = PIPELINE / "assets" / "protocols" / f"{name}.yaml"
    return ours if ours.exists() else Path(name)


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stressrank"
    return Path(os.environ.get("STRESSRANK_CACHE") or default).absolute()


def say(message: str) -> None:
    print(f"stressrank: {message}", file=sys.stderr, flush=True)


def call(command: Sequence[object], doing: str, **variables: str) -> None:
    if subprocess.run([str(word) for word in command], stdout=sys.stderr, env=os.environ | variables).returncode:
        raise InputError(f"{doing} failed; the cause is printed above. Run again once it is put right.")


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def once(folder: Path, doing: str, make: Callable[[], None], step: str = "ready") -> Path:
    """Run `make` unless it has finished before. An interrupted one runs again, and never two at a time."""
    stamp = folder / f".{step}"
    if not stamp.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".stressrank-lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not stamp.exists():
                say(f"{doing} (once, into {folder})")
                make()
                stamp.touch()
    return folder


def lock_file(name: str) -> Path:
    return PIPELINE / ("requirements.lock" if name == "core" else f"locks/{name}.lock")


def python_environment(*locks: str) -> Path:
    """The `bin` folder of an environment made from the first lock file, with the others added."""
    folder = _environment_folder(locks[0])
    for name in locks:

        def install(name: str = name) -> None:
            if name == locks[0]:
                options = ["--allow-existing", "--no-project", "--directory", PIPELINE, "--python", _python()]
                call([_uv(), "venv", "-q", *options, folder], "Setting up Python")
            options = ["--require-hashes", "--no-deps", "--compile-bytecode", "--python", folder / "bin" / "python"]
            call([_uv(), "pip", "install", "-q", *options, "-r", lock_file(name)], "Installing Python packages")

        once(folder, f"installing Python packages: {name}", install, digest(lock_file(name).read_text()))
    return folder / "bin"


def conda_environment(*packages: str) -> Path:
    """The `bin` folder of these packages from conda-forge, which need no root."""
    folder = cache_folder() / f"conda-{digest(*packages)}"
    script = ["--with-requirements", lock_file("conda"), PIPELINE / "locks/conda.py", folder, *packages]

    def install() -> None:
        call([_uv(), "run", "-q", "--no-project", "--python", sys.executable, *script], "Fetching from conda-forge")

    return once(folder, f"fetching {' and '.join(packages)} from conda-forge", install) / "bin"


def kallisto_folders() -> list[Path]:
    """Its makers' own build, where they have one for this machine. Systems' packages are too old to take a genome."""
    builds = {("Linux", "x86_64"): "linux", ("Darwin", "x86_64"): "darwin", ("Darwin", "arm64"): "darwin/m1"}
    build = builds.get((platform.system(), platform.machine()))
    if build is None:
        return []
    return list(python_environment("kallisto").parent.glob(f"lib/*/site-packages/kb_python/bins/{build}/kallisto"))


def has_installed(first: str, name: str) -> bool:
    return (_environment_folder(first) / f".{digest(lock_file(name).read_text())}").exists()


def _environment_folder(name: str) -> Path:
    return cache_folder() / f"{name}-{digest(PYTHON, lock_file(name).read_text())}"


def _python() -> Path:
    if sys.version.startswith(f"{PYTHON}."):
        return Path(sys.executable)
    return conda_environment(f"python={PYTHON}") / "python3"


def _uv() -> str:
    # `uv run` names itself in UV; otherwise uv is one of our dependencies.
    if found := os.environ.get("UV") or shutil.which("uv", path=Path(sys.executable).parent):
        return found
    import uv

    return uv.find_uv_bin()


if __name__ == "__main__":
    try:
        print(python_environment(*sys.argv[1:]))
    except InputError as error:
        sys.exit(f"Error: {error}")
