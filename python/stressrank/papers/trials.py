"""Running a study's trials, on real or on shuffled labels."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from stressrank.core.folds import NEVER_TESTED
from stressrank.core.labels import POSITIVE, Labels
from stressrank.evaluate.cross_validation import Fit, OutOfFold, cross_validate, fold_seed, per_fold
from stressrank.evaluate.folds import even_folds
from stressrank.evaluate.relatives import twins_alone
from stressrank.evaluate.task import Task
from stressrank.papers.balancing import admitted, stand_ins
from stressrank.papers.models import model_maker
from stressrank.papers.plan import Trial, seeds_for
from stressrank.papers.watching import LOSS_EPOCHS, losses, permutation_importance
from stressrank.protocol import Protocol

PUBLISHED = "published"
UNBIASED = "unbiased"
SHUFFLED = "shuffled"
METRICS = ["accuracy", "precision", "recall", "f1", "auroc", "average_precision"]
SMALL_HOLDOUT = 5
_HOLDOUT_PARTS = 20


@dataclass
class TrialRunner:
    """Runs trials on one set of labels. `make_folds(folds, repeats)` gives repeats by genes, for every model alike."""

    task: Task
    protocol: Protocol
    make_folds: Callable[[int, int], np.ndarray]
    seeds: int
    seed: int
    cpus: int
    _done: dict[tuple[str, Trial], OutOfFold] = field(default_factory=dict)

    @cached_property
    def truth(self) -> np.ndarray:
        return self.task.classes == POSITIVE

    @cached_property
    def folds(self) -> np.ndarray:
        return self.make_folds(self.protocol.learning.folds, self.seeds)

    @cached_property
    def holdouts(self) -> np.ndarray:
        # The tested parts are spread evenly, since a small class is dealt to the first few only.
        reached = np.round(np.arange(_HOLDOUT_PARTS + 1) * self.protocol.study.test_share)
        return np.where(np.diff(reached)[self.make_folds(_HOLDOUT_PARTS, self.seeds) - 1] > 0, 1, NEVER_TESTED)

    def run(self, model: str, trial: Trial) -> OutOfFold:
        if (model, trial) not in self._done:
            task = self.task
            folds = self._split(trial)[:1] if trial.once else self._split(trial)
            if trial.split == "training folds":
                task = replace(task, compared=task.compared & (self.holdouts[0] == NEVER_TESTED))
            make = self._maker(model, trial)
            keep = self._keeper(trial)
            self._done[model, trial] = cross_validate(make, task, folds, self.seed, self.cpus, "none", keep)
        return self._done[model, trial]

    def tested(self, trial: Trial) -> dict[str, np.ndarray]:
        """The genes behind each style of figure. The papers test on the same filtered negatives that they train on."""
        compared = self.task.compared
        passing = admitted(self.task.evidence, trial.balancing)
        if trial.split == "training folds":
            return {UNBIASED: compared & (self.holdouts[0] == NEVER_TESTED)}
        if trial.resampled_set:
            passing = stand_ins(passing, compared & ~self.truth, self._priority(trial.resampled_set))
        styles = {PUBLISHED: compared & (self.truth | passing), UNBIASED: compared}
        if trial.split != "small holdout":
            return styles
        return {
            style: self._draw(genes & self.truth) | self._draw(genes & ~self.truth) for style, genes in styles.items()
        }

    def figures(self, result: OutOfFold, tested: dict[str, np.ndarray]) -> pd.DataFrame:
        """Rows of style and metric, with the mean and standard deviation over seeds, or over one seed's folds."""
        rows = {}
        for style, genes in tested.items():
            values = per_fold(result, self.truth, genes)[METRICS]
            values = values.groupby("repeat").mean() if len(result.folds) > 1 else values
            rows[style] = pd.DataFrame({"value": values.mean(), "sd": values.std()})
        return pd.concat(rows, names=["style", "metric"]).reset_index()

    def _split(self, trial: Trial) -> np.ndarray:
        if trial.split == "small holdout":
            return np.where(np.any(list(self.tested(trial).values()), axis=0), 1, NEVER_TESTED)
        return self.holdouts if trial.split == "holdout" else self.folds

    def _priority(self, number: int) -> np.ndarray:
        return np.random.default_rng([self.seed, number, 1]).random(len(self.truth))

    def _draw(self, genes: np.ndarray) -> np.ndarray:
        """A few of these from each repeat's first fold, which that fold's tuning never saw."""
        drawn = np.zeros(self.folds.shape, bool)
        for repeat, folds in enumerate(self.folds):
            pool = np.flatnonzero(genes & (folds == 1))
            drawn[repeat, pool[np.argsort(self._priority(repeat)[pool])[:SMALL_HOLDOUT]]] = True
        return drawn

    def _maker(self, model: str, trial: Trial) -> Callable[[int], BaseEstimator]:
        searches = trial.settings == "searched"
        recipe = self.protocol.learning.but(
            model=[model],
            features=list(trial.features),
            balancing=trial.balancing,
            tune=searches,
            setting={"epochs": LOSS_EPOCHS} if trial.watch == "losses" else {},
            select_features=False,
        )
        options: dict[str, object] = {"whole_grid": True} if searches else {}
        if trial.resampled_set:
            options["priority"] = self._priority(trial.resampled_set)
        if trial.settings != "tuned":
            return model_maker(recipe, **options)
        # Each fold takes the setting that was found without its genes.
        search = next(done for (name, one), done in self._done.items() if (name, one.settings) == (model, "searched"))
        found = {fold_seed(self.seed, *fold): setting for fold, (setting, _) in search.kept.items()}
        return lambda seed: model_maker(recipe.but(setting=found[seed]), **options)(seed)

    def _keeper(self, trial: Trial) -> Callable[[Fit], object] | None:
        if trial.settings == "searched":
            return lambda fit: (fit.model.setting_, fit.model.sweep_.scores(fit.model.matrix(fit.held_out)))
        if not trial.watch:
            return None
        watch = permutation_importance if trial.watch == "importance" else losses
        tested = self.tested(trial)
        return lambda fit: watch(fit, self.truth, tested)


def trial_runners(
    task: Task, protocol: Protocol, labels: Labels, model: str, seed: int, cpus: int
) -> dict[bool, TrialRunner]:
    """By whether the labels are shuffled. That comes before any filter, so that the filter's own effect shows."""

    def random_folds(folds: int, repeats: int) -> np.ndarray:
        return even_folds(labels, twins_alone(labels.twins, len(labels.gene_ids)).copies, folds, repeats, seed)

    tasks = {False: task, True: task.shuffled(random_folds(protocol.learning.folds, 1)[0], seed)}
    return {
        key: TrialRunner(one, protocol, random_folds, seeds_for(protocol, model, key), seed, cpus)
        for key, one in tasks.items()
    }
