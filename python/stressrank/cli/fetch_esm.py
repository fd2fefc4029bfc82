from pathlib import Path

import click
from huggingface_hub import hf_hub_download

from stressrank.cli import options
from stressrank.errors import InputError
from stressrank.sources.proteins.esm_files import ESM_FILES


@click.command()
@click.option("--name", required=True)
@options.outdir
def command(name: str, outdir: Path) -> None:
    """Fetch an ESM-2 model from the model hub."""
    try:
        for file in ESM_FILES:
            hf_hub_download(name if "/" in name else f"facebook/{name}", file, local_dir=outdir)
    except (OSError, ValueError) as error:
        raise InputError(f"--embeddings {name} is no folder, and the model hub did not deliver it: {error}") from error
