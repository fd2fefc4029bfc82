from pathlib import Path

import click

from stressrank.cli import options
from stressrank.cli.learning import load_task, task_options
from stressrank.core.labels import Labels
from stressrank.papers.jobs import run_job
from stressrank.protocol import read_protocol


@click.command()
@task_options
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
    known = Labels.load(labels)
    settings = read_protocol(protocol)
    task = load_task(stress, known, layers, clusters, settings.learning)
    outdir.mkdir(parents=True, exist_ok=True)
    for name, table in run_job(job, task, settings, known, seed, cpus, click.echo).items():
        table.to_parquet(outdir / f"{name}.parquet", index=False)
