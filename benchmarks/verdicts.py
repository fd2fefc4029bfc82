"""How often labels drawn at random get a good verdict, and proteins with nothing to go on a yes.

Usage: benchmarks/run verdicts [random_labels|calls ...] [--work FOLDER]
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from timing import run_steps

from stressrank.core.evidence import Evidence
from stressrank.core.labels import Labels
from stressrank.core.layers import load_layers
from stressrank.evaluate.assessment import DEFAULT_METHOD, Effort, assess
from stressrank.evaluate.folds import make_folds
from stressrank.evaluate.relatives import find_relatives
from stressrank.evaluate.task import Task
from stressrank.io.proteins import read_proteins
from stressrank.protocol.learning import Learning
from stressrank.saved.model import SavedModel, quality
from stressrank.saved.proteins import ProteinScorer
from stressrank.simulate.study import write_study
from support.machine import DATA
from support.pipeline import run
from support.real_runs import cabbage_inputs
from support.simulated import make_layers

TRIALS = 200
# A gene table alone has no baseline, so only the test against chance stands in the way of a good verdict.
EVIDENCE = {"gene table": ["genomic"], "four layers": ["genomic", "expression", "interactions", "terms"]}


def trial(folders, seed):
    rng = np.random.default_rng(seed)
    evidence = Evidence(load_layers(folders))
    known = rng.choice(len(evidence), rng.integers(10, 31), replace=False).tolist()
    labels = Labels([str(gene) for gene in range(len(evidence))], {"drought": known}, ["drought"], [])
    recipe = Learning()
    folds = make_folds(labels, find_relatives(evidence, [], None), recipe.folds, recipe.repeats, seed)
    task = Task(evidence, labels.classes("drought"), evidence.covered)
    return assess(DEFAULT_METHOD, task, folds, Effort(recipe.repeats, seed, 1, lambda _step: None)).summary["verdict"]


def random_labels(folder):
    write_study(folder / "study", 1, replicates=4, reads=False)
    layers = make_layers(folder / "study", folder / "layers")
    kinds = np.resize(list(EVIDENCE), TRIALS)
    trials = (delayed(trial)([layers[name] for name in EVIDENCE[kind]], seed) for seed, kind in enumerate(kinds))
    print(pd.crosstab(np.array(Parallel(2)(trials)), kinds, rownames=["verdict"], colnames=["evidence"], margins=True))


def calls(folder):
    model = folder / "cabbage_default/results/model"
    if not model.exists():
        run(folder / "cabbage_default", *cabbage_inputs())
    scorer = ProteinScorer(SavedModel(model), 2)
    rng = np.random.default_rng(0)
    chosen = rng.choice(list(read_proteins(DATA / "cabbage/proteins.faa").sequences.values()), 200, replace=False)

    def changed(letters):
        own = np.array(list(letters))
        return "".join(np.where(rng.random(len(own)) < 0.3, rng.permutation(own), own))

    kinds = {"shuffled": lambda letters: "".join(rng.permutation(list(letters))), "30 % of residues redrawn": changed}
    for kind, alter in kinds.items():
        tables = scorer.score({f"new{number}": alter(letters) for number, letters in enumerate(chosen)})
        said = pd.DataFrame({stress: table["predicted"] for stress, table in tables.items()})
        with_a_yes = (said == "yes").any(axis=1).sum()
        with_no_call = (said == "no call").all(axis=1).sum()
        print(f"{kind}: {with_a_yes} with a yes for any stress, {with_no_call} with no call")
    for stress, own in scorer.scorers.items():
        print("{}: precision {precision:.2f}, recall {recall:.2f}".format(stress, **quality(own)))


if __name__ == "__main__":
    run_steps(random_labels, calls)
