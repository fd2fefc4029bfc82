from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.labels import Labels
from stressrank.learn.tasks import load_task
from stressrank.protocol import read_protocol
from stressrank.study.jobs import run_job


@click.command()
@options.task
@click.option("--job", required=True, help="A model, or `selection of` and a set of descriptors.")
@options.outdir
def command(
    stress: str,
    labels: Path,
    layers: list[Path],
    clusters: list[Path],
    protocol: Path | None,
    seed: int,
    cpus: int,
    job: str,
    outdir: Path,
) -> None:
    """Run one job of a protocol's study."""
    known, settings = Labels.load(labels), read_protocol(protocol)
    task = load_task(stress, known, layers, clusters, settings.learning)
    outdir.mkdir(parents=True, exist_ok=True)
    for name, table in run_job(job, task, settings, known, seed, cpus, click.echo).items():
        table.to_parquet(outdir / f"{name}.parquet", index=False)
