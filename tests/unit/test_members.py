"""The default model's own numerics, against scikit-learn's and against refitting."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics import roc_auc_score

from stressrank.core.blocks import Columns
from stressrank.core.evidence import Evidence, Genes
from stressrank.core.labels import OTHER_STRESS, POSITIVE, UNLABELLED
from stressrank.core.layers import Layer
from stressrank.model.calibration import calibrate
from stressrank.model.default import _prepare_training
from stressrank.model.members.extra_trees import MIN_GENES_IN_LEAF, SHARE_OF_COLUMNS, changes_by_column, grow_trees
from stressrank.model.members.kernel import _RIDGE, KernelRidge


def leaf_of(row, node, nodes):
    while nodes.column[node] >= 0:
        node = nodes.children[2 * node + int(row[nodes.column[node]] > nodes.threshold[node])]
    return node


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(1, 300), st.integers(1, 12), st.sampled_from([1, 2, 1000]))
def test_each_leaf_holds_enough_genes_and_their_share(seed, genes, columns, distinct_values):
    rng = np.random.default_rng(seed)
    table = rng.integers(distinct_values, size=(genes, columns)).astype(np.float32)
    positive = rng.random(genes) < 0.3
    roots, nodes = grow_trees(table, positive, 3, seed)

    leaves = np.array([[leaf_of(row, root, nodes) for row in table] for root in roots])
    for of_tree in leaves:
        by_leaf = pd.Series(positive).groupby(of_tree).agg(["mean", "size"])
        assert by_leaf["size"].min() >= min(MIN_GENES_IN_LEAF, genes)
        assert nodes.value[by_leaf.index] == pytest.approx(by_leaf["mean"].to_numpy(), abs=1e-6)
    shares = positive.mean() + changes_by_column(table, roots, nodes).sum(axis=1)
    assert shares == pytest.approx(nodes.value[leaves].mean(axis=0), abs=1e-5)


def test_trees_are_as_large_and_as_accurate_as_scikit_learns():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(4000, 20)).astype(np.float32)
    table[:, 10:] = table[:, 10:] > 1.5
    positive = table[:, 0] * table[:, 1] + table[:, 2] + rng.normal(size=4000) > 1
    roots, nodes = grow_trees(table[:2000], positive[:2000], 200, 0)
    peer = ExtraTreesRegressor(200, min_samples_leaf=MIN_GENES_IN_LEAF, max_features=SHARE_OF_COLUMNS, random_state=0)
    peer.fit(table[:2000], positive[:2000])

    ours = changes_by_column(table[2000:], roots, nodes).sum(axis=1)
    theirs = peer.predict(table[2000:])
    assert len(nodes.value) == pytest.approx(sum(tree.tree_.node_count for tree in peer), rel=0.1)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.97
    assert roc_auc_score(positive[2000:], ours) == pytest.approx(roc_auc_score(positive[2000:], theirs), abs=0.01)


def test_the_kernel_predicts_each_gene_as_if_refitted_without_its_group():
    rng = np.random.default_rng(0)
    evidence = Evidence([Layer("table", 500, [Columns(pd.DataFrame(rng.normal(size=(500, 12))).add_prefix("c"))])])
    classes = rng.choice([POSITIVE, OTHER_STRESS, UNLABELLED], 500)
    groups = rng.integers(250, size=500)
    training = _prepare_training(Genes(evidence, np.arange(500), groups), classes, 0)
    [(member, out_of_fold)] = KernelRidge.fit(training)

    anchors = member.anchors.positions
    likeness = member.anchors.likeness(training.genes, training.encoding).total.astype(float)
    for gene in range(60):
        kept = groups[anchors] != groups[gene]
        kernel = likeness[anchors[kept]][:, kept] + _RIDGE * np.eye(kept.sum())
        coefficients = np.linalg.solve(kernel, (classes[anchors[kept]] == POSITIVE) - member.mean)
        assert out_of_fold[gene] == pytest.approx(member.mean + likeness[gene, kept] @ coefficients, abs=1e-4)


def test_other_stresses_show_which_member_to_trust_and_leave_the_odds_alone():
    rng = np.random.default_rng(0)
    classes = np.repeat([POSITIVE, OTHER_STRESS, UNLABELLED], [10, 200, 5000])
    telling = rng.normal(size=len(classes)) + 2 * (classes != UNLABELLED)
    predictions = np.column_stack([telling, rng.normal(size=len(classes))])
    weights = np.ones(len(classes))
    neither = np.zeros(2, bool)

    alone, _ = calibrate(predictions, np.where(classes == POSITIVE, POSITIVE, UNLABELLED), weights, 20, neither)
    together, intercept = calibrate(predictions, classes, weights, 20, neither)
    assert together[0] / together[1] > 2 * alone[0] / alone[1]
    assert expit(predictions @ together + intercept).sum() == pytest.approx(10, rel=0.01)
