from pathlib import Path

import click
import numpy as np
import pandas as pd

from stressrank.cli import options
from stressrank.core.blocks import NO_ROW
from stressrank.core.catalogue import Catalogue
from stressrank.core.layers import load_layers
from stressrank.evaluate.ranking import in_rank_order
from stressrank.evaluate.verdict import untested
from stressrank.interpret.choosing import describe_ranking, shortlist
from stressrank.io.files import read_lines, safe_name, write_json
from stressrank.io.tables import write_result
from stressrank.saved.model import SavedModel


@click.command()
@options.model
@click.option("--stress", required=True)
@options.gene_ids
@options.id_map
@options.layers
@options.seed
@options.cpus
@options.catalogue
@options.outdir
def command(
    model: Path,
    stress: str,
    gene_ids: Path,
    id_map: Path | None,
    layers: list[Path],
    seed: int,
    cpus: int,
    catalogue: Path | None,
    outdir: Path,
) -> None:
    """Rank every gene for one stress with a saved model."""
    saved = SavedModel(model, id_map)
    names = read_lines(gene_ids)
    folder = outdir / safe_name(stress)
    evidence, notes = saved.evidence(load_layers(layers), names)
    scorer, on_choice = saved.choose_scorer(stress, evidence)
    notes += on_choice + saved.notes({stress: scorer})
    own = int((evidence.positions != NO_ROW).sum())
    if own < len(names):
        notes.append(
            f"{own:,} of these {len(names):,} genes were recognised as the model's own. If the others are too, under "
            "other IDs, give --id_map."
        )
    ranking = in_rank_order(saved.score(stress, scorer, evidence, names, cpus), seed)
    known = {name: np.isin(evidence.positions, rows).nonzero()[0].tolist() for name, rows in saved.labels.known.items()}
    ranking = describe_ranking(ranking, Catalogue.load_or_bare(catalogue, names), known, stress)
    write_result(ranking, folder / "ranking.tsv")
    write_result(shortlist(ranking), folder / "shortlist.tsv")

    # Nothing was measured on these genes, so the model's own figures stand apart.
    of_training = pd.DataFrame(scorer.metrics or None, columns=None if scorer.metrics else ["folds", "method"])
    write_result(of_training.head(0), folder / "metrics.tsv")
    write_result(of_training, folder / "training_metrics.tsv")
    about = {"stress": stress, "model": scorer.summary["model"], "background": scorer.summary["background"]}
    write_json(about | untested() | {"notes": notes, "training_run": scorer.summary}, folder / "summary.json")
