"""One stress's ranking, and the figures that say how far to trust it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from stressrank.errors import examples
from stressrank.io.labels import POSITIVE
from stressrank.learn.baselines import baselines
from stressrank.learn.evaluation import OutOfFold, Task, cross_validate, summarise
from stressrank.learn.leaks import Leaks
from stressrank.learn.models import MODELS

SHUFFLED = "shuffled labels"


@dataclass(frozen=True)
class Ranked:
    ranking: pd.DataFrame
    metrics: pd.DataFrame
    notes: list[str]


def rank_genes(
    task: Task, folds: pd.DataFrame, model: str, seed: int, cpus: int, progress: Callable[[str], None] = print
) -> Ranked:
    """`folds` is the table of `make_folds`, indexed by gene ID."""
    rows, notes, results = [], [], {}
    unscreened = replace(task, leave_out_leaks=False)
    for kind in ("random", "family"):
        repeats = folds.filter(regex=rf"^{kind}_\d+$").to_numpy().T
        if not len(repeats):
            notes.append("The model was not tested on unseen families, since the genes' families are not known.")
            continue
        if not all(map(task.can_use, repeats)):
            notes.append("The model was not tested on unseen families: one family holds nearly all of a class.")
            continue
        trials = [(model, MODELS[model], task, repeats)]
        trials += [(name, make, unscreened, repeats) for name, make in baselines(task.evidence).items()]
        trials.append((SHUFFLED, MODELS[model], task.shuffled(repeats[0], seed), repeats[:1]))
        for name, make_model, trial, trial_folds in trials:
            progress(f"{kind} folds: {name}")
            results[kind, name] = cross_validate(
                make_model, trial, trial_folds, seed, cpus, (kind, name) == ("random", model)
            )
            rows.append({"folds": kind, "method": name, **summarise(results[kind, name], trial)})
    notes += _leak_notes(results["random", model].leaks)
    return Ranked(ranking_table(results["random", model], task, folds.index, seed), pd.DataFrame(rows), notes)


def _leak_notes(found: set[Leaks]) -> list[str]:
    kinds = {
        "terms": {name for leaks in found for name in leaks.terms},
        "columns": {name for leaks in found for name in leaks.columns},
        "layers": {name for leaks in found for name in leaks.layers},
    }
    return [
        f"These {kind} all but give the label away, and were left out: {examples(sorted(names), 30)}. Other evidence "
        "from the same source may leak too."
        for kind, names in kinds.items()
        if names
    ]


def ranking_table(result: OutOfFold, task: Task, gene_ids: pd.Index, seed: int) -> pd.DataFrame:
    scores = result.scores.mean(axis=0)
    ranks = rankdata(-result.scores, method="min", axis=1).astype(int)
    table = pd.DataFrame(
        {
            "gene_id": gene_ids,
            "score": scores,
            "known": (task.classes == POSITIVE).astype(int),
            "best_rank": ranks.min(axis=0),
            "worst_rank": ranks.max(axis=0),
            "missing_evidence": _missing_layers(task),
        }
    )
    # Ties are broken at random, since a file's own order may follow the labels.
    table = table.iloc[np.lexsort((np.random.default_rng(seed).random(len(scores)), -scores))]
    table.insert(1, "rank", np.arange(1, len(table) + 1))
    return table


def _missing_layers(task: Task) -> list[str]:
    absent = pd.DataFrame({name: ~layer.covered for name, layer in task.evidence.layers.items()})
    names = absent.columns.to_numpy()
    return [", ".join(names[row]) for row in absent.to_numpy()]
