"""Building the container images that containers/images.json describes."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from stressrank.errors import InputError
from stressrank.launch.environment import PIPELINE, PYTHON, cache_folder, call, say

BASE_IMAGE = f"docker.io/library/python:{PYTHON}-slim-bookworm"
_OCI_ENGINES = ("podman", "docker")
# Singularity compresses an archive's layers before it unpacks them. Only Podman can spare it that.
_SAVED_AS = {"podman": (["--format", "oci-dir", "--uncompressed"], "oci"), "docker": ([], "docker-archive")}
RECIPES = PIPELINE / "containers"
IMAGES = json.loads((RECIPES / "images.json").read_text())


def build_images(tools: Iterable[str], engine: str, folder: Path | None = None) -> None:
    """Those that are missing, under the names that conf/containers.config expects."""
    if not shutil.which(engine):
        raise InputError(f"There is no `{engine}` on PATH. Install it, or leave out its profile to use native tools.")
    for tool in tools:
        if engine in _OCI_ENGINES:
            _oci_image(tool, engine)
            continue
        image = (folder or cache_folder() / "images") / f"stressrank-{tool}-{IMAGES[tool]['tag']}.sif"
        if not image.exists():
            image.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=image.parent) as scratch:
                _build_sif(tool, engine, Path(scratch)).replace(image)


def _base_image() -> str:
    return os.environ.get("STRESSRANK_BASE_IMAGE", BASE_IMAGE)


def _succeeds(*command: str) -> bool:
    return bool(shutil.which(command[0])) and not subprocess.run(command, capture_output=True).returncode


def _oci_image(tool: str, engine: str) -> str:
    name = f"localhost/stressrank/{tool}:{IMAGES[tool]['tag']}"
    if not _succeeds(engine, "image", "inspect", name):
        say(f"building {name} (once)")
        with tempfile.TemporaryDirectory() as context:
            _write_context(tool, Path(context) / "recipe")
            options = ["-f", RECIPES / "Dockerfile", "--build-arg", f"BASE={_base_image()}"]
            call([engine, "build", *options, "-t", name, context], f"Building the {tool} image")
    return name


def _build_sif(tool: str, engine: str, scratch: Path) -> Path:
    """Converted where podman or Docker works, since that needs no privileges of Singularity."""
    say(f"building the {tool} image for {engine} (once)")
    if helper := next((name for name in _OCI_ENGINES if _succeeds(name, "info")), None):
        form, scheme = _SAVED_AS[helper]
        call([helper, "save", *form, "-o", scratch / "saved", _oci_image(tool, helper)], f"Saving the {tool} image")
        options = ["--disable-cache"]
        source = f"{scheme}:{scratch / 'saved'}"
    else:
        _write_context(tool, scratch / "recipe")
        kind = "localimage" if Path(_base_image()).exists() else "docker"
        sections = RECIPES / "sections.def"
        (scratch / "image.def").write_text(f"Bootstrap: {kind}\nFrom: {_base_image()}\n\n{sections.read_text()}")
        options = ["--bind", f"{scratch / 'recipe'}:/mnt"]
        if os.geteuid() != 0:
            options.append("--fakeroot")
        source = str(scratch / "image.def")
    call([engine, "build", *options, scratch / "image.sif", source], f"Building the {tool} image")
    return scratch / "image.sif"


def _write_context(tool: str, folder: Path) -> None:
    folder.mkdir()
    about = IMAGES[tool]
    shutil.copy(RECIPES / "install.sh", folder)
    (folder / "packages").write_text(about["packages"])
    for lock in about.get("locks", "").split():
        shutil.copy(PIPELINE / lock, folder)
    # Sites whose proxy has its own certificate need it for the build.
    if certificates := os.environ.get("SSL_CERT_FILE"):
        shutil.copy(certificates, folder / "certificates.pem")
