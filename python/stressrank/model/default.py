"""The default model, as a scikit-learn classifier. docs/methods.md describes it in words."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from stressrank.core.background import sample_genes
from stressrank.core.evidence import Genes
from stressrank.core.folds import inner_folds
from stressrank.core.labels import POSITIVE, UNLABELLED
from stressrank.core.metrics import best_threshold
from stressrank.model.blend import Blend
from stressrank.model.calibration import calibrate, shrinkage_for
from stressrank.model.encoding import Encoding
from stressrank.model.members.member import InnerFold, Scoring, Training
from stressrank.model.members.registry import MEMBERS
from stressrank.model.tree_table import TREE_COMPONENTS
from stressrank.model.votes import Votes

_INNER_FOLDS = 4
# More cost time, and teach the members little.
_MAX_UNLABELLED = 9000


class DefaultModel(ClassifierMixin, BaseEstimator):
    """Members that see the evidence differently, weighed on genes that they did not see.

    Its X is `Genes`, and its y each gene's class: POSITIVE, OTHER_STRESS or UNLABELLED. It predicts POSITIVE or
    not. The members, listed in members/registry.py, ask different questions: which stress, whether any stress,
    and how near the known genes.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, genes: Genes, classes: np.ndarray) -> Self:
        training = _prepare_training(genes, classes, self.seed)

        # 1. Fit each member. It also predicts each training gene as if it had seen neither it nor its relatives.
        trained = [one for kind in MEMBERS for one in kind.fit(training)]
        out_of_fold = np.column_stack([one.out_of_fold for one in trained])

        # 2. Weigh the members by those predictions, so that the blend gives log odds.
        shrinkage = shrinkage_for(genes.own_groups[classes == POSITIVE])
        are_log_odds = np.array([one.member.gives_log_odds for one in trained])
        slopes, intercept = calibrate(out_of_fold, training.classes, training.weights, shrinkage, are_log_odds)

        # 3. Find the score from which a gene is called a yes.
        scores = expit(out_of_fold @ slopes + intercept)
        self.threshold_ = best_threshold(training.positive, scores, training.weights)

        self.classes_ = np.array([0, 1])
        self.blend_ = Blend(
            encoding=training.encoding,
            votes=training.votes,
            tree_components=TREE_COMPONENTS,
            members=[one.member for one in trained],
            slopes=slopes,
            intercept=intercept,
            threshold=self.threshold_,
        )
        return self

    def predict_proba(self, genes: Genes) -> np.ndarray:
        scores = self.blend_.scores(genes)
        return np.column_stack([1 - scores, scores])

    def predict(self, genes: Genes) -> np.ndarray:
        reaches_threshold = self.predict_proba(genes)[:, 1] >= self.threshold_
        return (reaches_threshold & self.can_call(genes)).astype(int)

    def can_call(self, genes: Genes) -> np.ndarray:
        return self.blend_.can_call(genes)


def _prepare_training(genes: Genes, classes: np.ndarray, seed: int) -> Training:
    """Members learn from a sample of the genes, but all the genes vote."""
    rng = np.random.default_rng(seed)
    encoding = Encoding.of(genes.evidence)
    # Each gene has its own random numbers, so that a few new labels reshuffle nothing.
    for_sample, for_folds, for_trees = rng.random((3, len(genes.evidence)))[:, genes.rows]
    sampled, weights = sample_genes(classes, {UNLABELLED: _MAX_UNLABELLED}, seed, for_sample)
    fold_of_gene = inner_folds(classes, genes.own_groups, _INNER_FOLDS, rng, for_folds)

    folds = []
    for fold in np.unique(fold_of_gene[sampled]).tolist():
        in_fold = fold_of_gene == fold
        votes = Votes.of(genes[~in_fold], classes[~in_fold])
        scoring = Scoring(genes[sampled], encoding, votes, TREE_COMPONENTS)
        folds.append(InnerFold(scoring, is_held_out=in_fold[sampled], seed=seed + fold))
    return Training(
        genes=genes[sampled],
        classes=classes[sampled],
        weights=weights,
        draws=for_trees[sampled],
        encoding=encoding,
        votes=Votes.of(genes, classes),
        inner_folds=folds,
        rng=rng,
    )
