"""Options that several commands share."""

import os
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
samples = click.option("--samples", type=FILE, required=True, help="samples.json from `stressrank check`.")
counts = click.option("--counts", type=FILE, required=True, help="counts.parquet, from the check or a later step.")
protocol = click.option("--protocol", type=FILE, help="Protocol file.")
exclude = click.option("--exclude", type=FILE, help="Table of genes to leave out.")
numbered_proteins = click.option("--proteins", type=FILE, required=True, help="From `stressrank check`.")
output = click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
gene_ids = click.option("--gene_ids", type=FILE, required=True, help="gene_ids.txt from `stressrank check`.")
names = click.option("--names", type=FILE, required=True, help="names.parquet from `stressrank check`.")
catalogue = click.option("--catalogue", type=FILE, help="From `stressrank catalogue`. Without it, genes have only IDs.")
ranking = click.option("--ranking", type=FILE, required=True, help="ranking.parquet from `stressrank rank`.")
model = click.option("--model", type=FOLDER, required=True, help="A run's `model` folder.")
