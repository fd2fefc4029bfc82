from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.cli.learning import load_task, task_options
from stressrank.core.catalogue import Catalogue
from stressrank.core.labels import Labels
from stressrank.evaluate.assessment import Effort
from stressrank.evaluate.borrowed import rank_by_references
from stressrank.evaluate.later import assess_later
from stressrank.evaluate.ranking import rank_genes
from stressrank.interpret.choosing import describe_ranking, shortlist, with_term_names
from stressrank.io.files import safe_name, write_json
from stressrank.io.tables import write_result
from stressrank.papers.models import method_of
from stressrank.protocol import read_protocol
from stressrank.saved.folder import FULL, SEQUENCE, write_stress
from stressrank.saved.store import pack


@click.command()
@task_options
@click.option("--folds", type=options.FILE, required=True, help="folds.parquet from `stressrank folds`.")
@options.catalogue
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
    catalogue: Path | None,
    outdir: Path,
) -> None:
    """Evaluate a model and rank every gene for one stress. What `save-model` needs goes in _scorers."""
    known = Labels.load(labels)
    recipe = read_protocol(protocol).learning
    task = load_task(stress, known, layers, clusters, recipe)
    effort = Effort(recipe.repeats, seed, cpus, click.echo)
    fold_table = pd.read_parquet(folds).set_index("gene_id")
    if task.compared.any():
        ranked = rank_genes(task, fold_table, effort, method_of(recipe))
        later = assess_later(method_of(recipe), task, known, fold_table, effort)
        ranked = ranked.with_later(later) if later else ranked
    else:
        ranked = rank_by_references(task, fold_table.index, effort)
    # A large genome's evidence takes gigabytes.
    del task

    ranking = ranked.ranking
    if known.given_ids:
        given_ids = dict(zip(known.gene_ids, known.given_ids, strict=True))
        ranking.insert(1, "given_id", ranking["gene_id"].map(given_ids))
    if stress in known.unmatched:
        ranked.summary["notes"].append(known.unmatched[stress])
    results = outdir / safe_name(stress)
    genes = Catalogue.load_or_bare(catalogue, known.gene_ids)
    ranking = describe_ranking(ranking, genes, known.known, stress)
    write_result(ranking, results / "ranking.tsv")
    write_result(shortlist(ranking), results / "shortlist.tsv")
    write_result(ranked.metrics, results / "metrics.tsv")
    write_json({"stress": stress} | ranked.summary, results / "summary.json")

    scorers = {FULL: pack(ranked.scorer)}
    if ranked.sequence_scorer:
        scorers[SEQUENCE] = pack(ranked.sequence_scorer)
    stored = ranked.default_ranking
    stored["reasons"] = with_term_names(stored["reasons"], genes.term_names)
    write_stress(outdir / "_scorers" / safe_name(stress), scorers, stored)
