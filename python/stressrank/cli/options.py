"""Options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def comma_list(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str]:
    return list(dict.fromkeys(word.strip() for word in (text or "").split(",") if word.strip()))


outdir = click.option("--outdir", type=click.Path(file_okay=False, path_type=Path), required=True)
seed = click.option("--seed", type=click.IntRange(0), default=1)
cpus = click.option("--cpus", type=click.IntRange(1), envvar="STRESSRANK_CPUS", default=os.cpu_count())
genes = click.option("--genes", type=FILE, required=True, help="genes.txt from `stressrank check`.")
id_map = click.option("--id_map", type=FILE, help="Table of equivalent IDs.")
checked_labels = click.option("--labels", type=FILE, required=True, help="labels.json from `stressrank check`.")
layers = click.option("--layer", "layers", type=FOLDER, multiple=True, required=True)
sheet = click.option("--input", "sheet", type=FILE, required=True, help="Sample sheet.")
counts = click.option("--counts", type=FILE, required=True, help="counts.tsv from `stressrank check`.")
control = click.option("--control", default="control", help="The reference condition.")
covariates = click.option("--covariates", callback=comma_list, help="Further sheet columns to adjust for.")
trust_samples = click.option("--trust_samples", callback=comma_list, help="Samples whose condition is surely right.")
drop_features = click.option("--drop_features", callback=comma_list, help="Gene table columns to leave out.")
protocol = click.option("--protocol", type=FILE, help="Protocol file.")
exclude = click.option("--exclude", type=FILE, help="Table of genes to leave out.")
numbered_proteins = click.option("--proteins", type=FILE, required=True, help="From `stressrank check`.")
output = click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
gene_ids = click.option("--gene_ids", type=FILE, required=True, help="gene_ids.txt from `stressrank check`.")
ranking = click.option("--ranking", type=FILE, required=True)
model = click.option("--model", type=FOLDER, required=True, help="A run's `model` folder.")


def task(command: Callable) -> Callable:
    """What `rank` and `study` both take."""
    clusters = click.option("--clusters", type=FILE, multiple=True, help="CD-HIT's representatives.")
    for option in (cpus, seed, protocol, clusters, layers, checked_labels, click.option("--stress", required=True)):
        command = option(command)
    return command
