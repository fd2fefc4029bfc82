"""The model that a protocol names. Balancing, selection and tuning all happen inside `fit`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin

from stressrank.core.background import sample_genes
from stressrank.core.evidence import Genes
from stressrank.core.labels import OTHER_STRESS, POSITIVE, UNLABELLED
from stressrank.evaluate.assessment import DEFAULT_METHOD, Method
from stressrank.model.default import DefaultModel
from stressrank.papers.balancing import balance
from stressrank.papers.classifiers.elimination import select_features
from stressrank.papers.classifiers.sweep import Matrix, Sweep
from stressrank.papers.classifiers.tuning import choose
from stressrank.papers.features import Features, layers_for
from stressrank.protocol.learning import DEFAULT, Learning

# More cost time and teach a classifier little.
_MAX_GENES = dict.fromkeys((POSITIVE, OTHER_STRESS, UNLABELLED), 6000)
_GENES_PER_BLOCK = 8192


def model_maker(recipe: Learning, **options: Any) -> Callable[[int], BaseEstimator]:
    """A function from a seed to a new model."""
    return partial(BalancedDefault if recipe.model == [DEFAULT] else TabularModel, recipe, **options)


def method_of(recipe: Learning) -> Method:
    return DEFAULT_METHOD if recipe.is_default else Method(recipe.name, model_maker(recipe))


class BalancedDefault(ClassifierMixin, BaseEstimator):
    """The default model on a recipe's layers and training genes. Being calibrated, it takes no class weights."""

    def __init__(self, recipe: Learning, seed: int, priority: np.ndarray | None = None) -> None:
        self.recipe = recipe
        self.seed = seed
        self.priority = priority

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        kept = balance(genes, classes, self.recipe.balancing, self.priority, self.seed)
        self.model_ = DefaultModel(self.seed).fit(self._narrowed(genes[kept]), classes[kept])
        self.threshold_ = self.model_.threshold_
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        return self.model_.predict_proba(self._narrowed(genes))

    def can_call(self, genes: Genes) -> np.ndarray:
        return self.model_.can_call(self._narrowed(genes))

    def _narrowed(self, genes: Genes) -> Genes:
        return replace(genes, evidence=genes.evidence.only(layers_for(list(self.recipe.features))))


class TabularModel(ClassifierMixin, BaseEstimator):
    """One of the papers' classifiers.

    With `whole_grid`, the final fit covers every setting, so that a study can compare them.
    """

    def __init__(
        self,
        recipe: Learning,
        seed: int,
        priority: np.ndarray | None = None,
        columns: np.ndarray | None = None,
        whole_grid: bool = False,
    ) -> None:
        self.recipe = recipe
        self.seed = seed
        self.priority = priority
        self.columns = columns
        self.whole_grid = whole_grid

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        recipe = self.recipe
        balanced = np.flatnonzero(balance(genes, classes, recipe.balancing, self.priority, self.seed))
        sampled, weights = sample_genes(classes[balanced], _MAX_GENES, self.seed)
        self.training_ = genes[balanced[sampled]]
        positive = classes[balanced[sampled]] == POSITIVE
        self.classes_ = np.array([0, 1])
        self.negative_weight_ = weights[~positive].mean() / weights[positive].mean()
        # Even odds among the genes that the classifier saw.
        self.threshold_ = 1 / (1 + self.negative_weight_)

        self.features_ = Features.of(list(recipe.features), self.training_)
        self.columns_ = self.columns
        matrix = self.matrix(self.training_)
        groups = self.training_.own_groups
        if recipe.select_features:
            dense = matrix.toarray() if isinstance(matrix, sparse.csr_matrix) else matrix
            self.columns_ = select_features(dense, positive, groups, recipe.inner_folds, self.seed).columns
            matrix = matrix[:, self.columns_]

        model = str(recipe.model[0])
        self.setting_ = recipe.setting
        if recipe.tune:
            model, self.setting_, self.merit_ = choose(recipe, matrix, positive, groups, self.seed)
        settings = recipe.grids.settings(model) if self.whole_grid else [self.setting_]
        self.sweep_ = Sweep.fit(model, settings, matrix, positive, self.seed, recipe.balancing == "class_weights")
        return self

    def matrix(self, genes: Genes) -> Matrix:
        matrix = self.features_.matrix(genes)
        return matrix if self.columns_ is None else matrix[:, self.columns_]

    def predict_proba(self, genes: Genes) -> np.ndarray:
        """On the scale of all training genes, not of the sample."""
        chosen = self.sweep_.settings.index(self.setting_)
        scores = np.concatenate(
            [self.sweep_.scores(self.matrix(part))[chosen] for part in genes.batches(_GENES_PER_BLOCK)]
        )
        odds = np.column_stack([(1 - scores) * self.negative_weight_, scores])
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, genes: Genes) -> np.ndarray:
        return (self.predict_proba(genes)[:, 1] >= self.threshold_).astype(int)
