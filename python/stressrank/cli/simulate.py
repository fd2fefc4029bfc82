from pathlib import Path

import click

from stressrank.cli import options
from stressrank.errors import InputError
from stressrank.simulate.study import write_study


@click.command()
@options.seed
@click.option("--genes", type=click.IntRange(300), default=600)
@click.option("--replicates", type=click.IntRange(1), default=2, help="Per study, group and condition.")
@click.option("--reads/--no-reads", default=True, help="Also write a genome, its annotation and reads.")
@options.outdir
def command(seed: int, genes: int, replicates: int, reads: bool, outdir: Path) -> None:
    """Write a simulated study with planted drought genes: an example of every kind of input."""
    if outdir.exists() and any(outdir.iterdir()):
        raise InputError(f"{outdir} already holds files. Name a new folder, so that none is overwritten.")
    write_study(outdir, seed, genes=genes, replicates=replicates, reads=reads)
