from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.files import write_json
from stressrank.io.labels import POSITIVE, Labels
from stressrank.io.layers import load_layers
from stressrank.io.tables import write_table
from stressrank.learn.background import choose_background
from stressrank.learn.evaluation import Task
from stressrank.learn.evidence import Evidence
from stressrank.learn.ranking import rank_genes
from stressrank.protocol import read_protocol


@click.command()
@click.option("--stress", required=True)
@options.checked_labels
@options.layers
@click.option("--folds", type=options.FILE, required=True, help="folds.tsv from `stressrank folds`.")
@options.background
@options.protocol
@options.seed
@options.cpus
@options.outdir
def command(
    stress: str,
    labels: Path,
    layers: list[Path],
    folds: Path,
    background: str | None,
    protocol: Path | None,
    seed: int,
    cpus: int,
    outdir: Path,
) -> None:
    """Evaluate a model and rank every gene for one stress."""
    known, settings = Labels.load(labels), read_protocol(protocol).learning
    evidence, classes = Evidence(load_layers(layers)), known.classes(stress)
    background, compared = choose_background(background or settings.background, classes, evidence.covered, stress)
    dealt = pd.read_csv(folds, sep="\t", usecols=lambda name: name != "gene_id").set_axis(known.gene_ids)
    ranked = rank_genes(
        Task(evidence, classes, compared, settings.leave_out_leaks), dealt, settings.model, seed, cpus, click.echo
    )
    write_table(ranked.ranking, outdir / "ranking.tsv")
    write_table(ranked.metrics, outdir / "metrics.tsv")
    summary = {
        "stress": stress,
        "model": settings.model,
        "background": background,
        "compared": int(compared.sum()),
        "positives": int((classes[compared] == POSITIVE).sum()),
        "folds": settings.folds,
        "repeats": settings.repeats,
        "notes": ranked.notes,
    }
    write_json(summary, outdir / "summary.json")
