"""Building the container images that containers/images.json describes."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from stressrank.errors import InputError
from stressrank.launch.environment import PIPELINE, cache_folder, call, say

BASE_IMAGE = "docker.io/library/debian:bookworm-slim"
RECIPES = PIPELINE / "containers"
IMAGES = json.loads((RECIPES / "images.json").read_text())


def build_images(tools: Iterable[str], engine: str, folder: Path | None = None) -> None:
    """Those that are missing, under the names that conf/containers.config expects."""
    if not shutil.which(engine):
        raise InputError(f"There is no `{engine}` on PATH. Install it, or leave out its profile to use native tools.")
    for tool in tools:
        if engine in ("docker", "podman"):
            name = f"localhost/stressrank/{tool}:{IMAGES['tag']}"
            if subprocess.run([engine, "image", "inspect", name], capture_output=True).returncode:
                _build(tool, engine, name)
        else:
            image = (folder or cache_folder() / "images") / f"stressrank-{tool}-{IMAGES['tag']}.sif"
            if not image.exists():
                image.parent.mkdir(parents=True, exist_ok=True)
                partial = image.with_suffix(f".{os.getpid()}.partial")
                _build(tool, engine, str(partial))
                partial.replace(image)


def _build(tool: str, engine: str, target: str) -> None:
    say(f"building the {tool} image for {engine} (once)")
    base = os.environ.get("STRESSRANK_BASE_IMAGE", BASE_IMAGE)
    with tempfile.TemporaryDirectory() as context:
        _write_context(tool, recipe := Path(context) / "recipe")
        if engine in ("docker", "podman"):
            command = [
                engine,
                "build",
                "-f",
                RECIPES / "Dockerfile",
                "--build-arg",
                f"BASE={base}",
                "-t",
                target,
                context,
            ]
        else:
            source = "localimage" if Path(base).exists() else "docker"
            definition = Path(context) / "image.def"
            definition.write_text(f"Bootstrap: {source}\nFrom: {base}\n\n{(RECIPES / 'sections.def').read_text()}")
            command = [
                engine,
                "build",
                *["--fakeroot"] * (os.geteuid() != 0),
                "--bind",
                f"{recipe}:/mnt",
                target,
                definition,
            ]
        call(command, f"Building the {tool} image")


def _write_context(tool: str, folder: Path) -> None:
    folder.mkdir()
    about = IMAGES["tools"][tool]
    shutil.copy(RECIPES / "install.sh", folder)
    (folder / "packages").write_text(about["packages"])
    for lock in about.get("locks", "").split():
        shutil.copy(PIPELINE / lock, folder)
    # Sites whose proxy has its own certificate need it for the build. It does not stay in the image.
    if certificates := os.environ.get("SSL_CERT_FILE"):
        shutil.copy(certificates, folder / "certificates.pem")
