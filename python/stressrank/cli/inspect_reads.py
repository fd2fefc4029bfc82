from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

from stressrank.cli import options
from stressrank.io.files import write_json
from stressrank.reads.inspection import inspect_reads


@click.command()
@click.option("--fastq", "fastqs", type=options.FILE, multiple=True, required=True)
@click.option("--mates", callback=options.comma_list, required=True, help="Files in each run, such as 2,2.")
@click.option("--words", type=options.FILE, help="strand_words.npy from `stressrank transcripts`.")
@options.output
def command(fastqs: list[Path], mates: list[str], words: Path | None, output: Path) -> None:
    """Count one sample's reads and check that its files are whole."""
    files = iter(fastqs)
    runs = [[next(files) for _ in range(int(count))] for count in mates]
    write_json(asdict(inspect_reads(runs, np.load(words) if words else None)), output)
