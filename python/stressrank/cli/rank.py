from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.files import safe_name, write_json
from stressrank.io.labels import Labels
from stressrank.io.tables import write_table
from stressrank.learn.ranking import rank_genes
from stressrank.learn.tasks import load_task
from stressrank.protocol import read_protocol
from stressrank.saved.packing import save_scorer


@click.command()
@options.task
@click.option("--folds", type=options.FILE, required=True, help="folds.tsv from `stressrank folds`.")
@options.outdir
def command(
    stress: str,
    labels: Path,
    layers: list[Path],
    clusters: list[Path],
    protocol: Path | None,
    seed: int,
    cpus: int,
    folds: Path,
    outdir: Path,
) -> None:
    """Evaluate a model and rank every gene for one stress. What `save-model` needs goes in _scorers."""
    known, recipe = Labels.load(labels), read_protocol(protocol).learning
    dealt = pd.read_csv(folds, sep="\t", usecols=lambda name: name != "gene_id").set_axis(known.gene_ids)
    ranked = rank_genes(load_task(stress, known, layers, clusters, recipe), dealt, recipe, seed, cpus, click.echo)
    results, scorers = outdir / safe_name(stress), outdir / "_scorers" / safe_name(stress)
    ranking = ranked.ranking
    if known.given_ids:
        ranking.insert(1, "given_id", ranking["gene_id"].map(dict(zip(known.gene_ids, known.given_ids, strict=True))))
    if stress in known.unmatched:
        ranked.summary["notes"].append(known.unmatched[stress])
    write_table(ranking, results / "ranking.tsv")
    write_table(ranked.metrics, results / "metrics.tsv")
    write_json({"stress": stress} | ranked.summary, results / "summary.json")
    for kind, scorer in ranked.scorers.items():
        save_scorer(scorer, scorers / kind)
    ranked.default_ranking.to_parquet(scorers / "ranking.parquet", index=True)
