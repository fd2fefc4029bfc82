from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.io.files import read_lines, safe_name, write_json
from stressrank.io.layers import load_layers
from stressrank.io.tables import write_table
from stressrank.learn.evidence import NEW
from stressrank.learn.ranking import in_rank_order
from stressrank.learn.verdict import untested
from stressrank.saved.model import SavedModel


@click.command()
@options.model
@click.option("--stress", required=True)
@options.gene_ids
@options.id_map
@options.layers
@options.seed
@options.cpus
@options.outdir
def command(
    model: Path,
    stress: str,
    gene_ids: Path,
    id_map: Path | None,
    layers: list[Path],
    seed: int,
    cpus: int,
    outdir: Path,
) -> None:
    """Rank every gene for one stress with a saved model."""
    saved, names, folder = SavedModel(model, id_map), read_lines(gene_ids), outdir / safe_name(stress)
    evidence, notes = saved.evidence(load_layers(layers), names)
    scorer, on_choice = saved.choose_scorer(stress, evidence)
    notes += on_choice + saved.notes({stress: scorer})
    if (own := int((evidence.positions != NEW).sum())) < len(names):
        notes.append(
            f"{own:,} of these {len(names):,} genes were recognised as the model's own. If the others are too, under "
            "other IDs, give --id_map."
        )
    write_table(in_rank_order(saved.score(stress, scorer, evidence, names, cpus), seed), folder / "ranking.tsv")

    # Nothing was measured on these genes, so the model's own figures stand apart.
    of_training = pd.DataFrame(scorer.metrics)
    write_table(of_training.head(0), folder / "metrics.tsv")
    write_table(of_training, folder / "training_metrics.tsv")
    about = {"stress": stress, "model": scorer.summary["model"], "background": scorer.summary["background"]}
    write_json(about | untested() | {"notes": notes, "training_run": scorer.summary}, folder / "summary.json")
