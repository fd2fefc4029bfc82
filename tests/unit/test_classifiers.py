"""The quick ways to fit, against scikit-learn's and Keras's plain ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_selection import RFECV
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from stressrank.core.metrics import auroc
from stressrank.papers.classifiers.adaboost import AdaBoost
from stressrank.papers.classifiers.elimination import eliminate, select_features
from stressrank.papers.classifiers.forest import RandomForest, rank_columns
from stressrank.papers.classifiers.registry import make_classifier
from stressrank.papers.classifiers.svm import RadialSvm
from stressrank.papers.classifiers.sweep import Sweep
from stressrank.papers.classifiers.tree_kernels import NODE, Rules, add_scores, grow_tree
from stressrank.papers.classifiers.tuning import inner_splits
from stressrank.protocol.grids import Grids


def problem(genes=400, columns=20, seed=0):
    matrix, classes = make_classification(genes, columns, n_informative=6, weights=[0.7], flip_y=0.1, random_state=seed)
    half = genes // 2
    return matrix[:half].astype(np.float32), classes[:half] == 1, matrix[half:].astype(np.float32), classes[half:] == 1


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 4)), min_size=2).filter(
        lambda rows: len({r[0] for r in rows}) == 2
    )
)
def test_auroc_equals_scikit_learns(rows):
    truth, scores = map(np.array, zip(*rows, strict=True))
    assert auroc(truth, scores) == pytest.approx(roc_auc_score(truth, scores))


def test_the_svm_equals_libsvms_own_kernel():
    matrix, positive, new, _ = problem()
    theirs = SVC(C=30, class_weight="balanced").fit(matrix, positive).decision_function(new)
    ours = RadialSvm(30).fit(matrix, positive).predict_proba(new)
    np.testing.assert_allclose(np.log(ours[:, 1] / ours[:, 0]), theirs, atol=0.01)


@pytest.mark.parametrize("model", ["xgboost", "adaboost", "gradient_boosting", "bagging", "mlp", "neighbours"])
def test_a_sweep_equals_fitting_each_setting(model):
    matrix, positive, new, _ = problem()
    settings = Grids().settings(model)[::7] if model == "xgboost" else Grids().settings(model)
    swept = Sweep.fit(model, settings, matrix, positive, 3, False).scores(new)
    for setting, scores in zip(settings, swept, strict=True):
        alone = make_classifier(model, 3, setting).fit(matrix, positive * 1).predict_proba(new)[:, 1]
        np.testing.assert_allclose(scores, alone, atol=1e-6)


def test_the_svms_kernel_is_symmetric_for_repeated_genes_with_large_counts():
    matrix, positive, _, _ = problem(columns=500)
    repeated = np.vstack([matrix, matrix]) * np.float32(30)
    svm = RadialSvm(30).fit(repeated, np.tile(positive, 2))
    # All genes, as during the fit, which keeps only the support vectors.
    svm.anchors_ = repeated - svm.centre_
    kernel = svm._kernel(repeated)
    assert np.abs(kernel - kernel.T).max() < 1e-12 and kernel.max() < 1 + 1e-12


@given(st.integers(0, 1000), st.integers(1, 4), st.sampled_from([20, 50]), st.sampled_from([0, 1, 5]))
def test_a_tree_that_tries_every_column_equals_scikit_learns(seed, depth, min_split, decimals):
    matrix, positive, _, _ = problem(600, 10, seed)
    matrix = matrix.round(decimals)
    rng = np.random.default_rng(seed)
    weights = rng.random(len(matrix)) * (rng.random(len(matrix)) < 0.7)
    theirs = DecisionTreeClassifier(max_depth=depth, min_samples_split=min_split).fit(matrix, positive, weights)
    nodes = np.empty(600, NODE)
    rules = Rules(10, depth, min_split)
    scores = np.zeros(len(matrix))
    count = grow_tree(rank_columns(matrix), positive * 1.0, weights, rules, rng, nodes)
    add_scores(matrix.T.copy(), nodes, np.array([0, count]), rules, scores)
    # Two columns may part the training genes alike, and other genes differently.
    np.testing.assert_allclose(scores[weights > 0], theirs.predict_proba(matrix)[weights > 0, 1], atol=1e-9)
    assert nodes[0]["bar"] == pytest.approx(theirs.tree_.threshold[0], abs=1e-6)


def test_adaboost_weighs_its_trees_and_scores_as_scikit_learns_does():
    matrix, positive, new, truth = problem(2000)
    # Equal weights would leave ties between splits to chance.
    weights = np.random.default_rng(0).uniform(1, 3, len(positive))
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=6), random_state=0).fit(matrix, positive, weights)
    ours = AdaBoost().fit(matrix, positive, weights)
    np.testing.assert_allclose(ours.total_say_, np.cumsum(theirs.estimator_weights_))
    scores = [model.predict_proba(new)[:, 1] for model in (ours, theirs)]
    assert np.abs(scores[0] - scores[1]).mean() < 0.06
    assert auroc(truth, scores[0]) == pytest.approx(auroc(truth, scores[1]), abs=0.01)


def test_adaboost_stops_at_a_perfect_tree_and_at_a_useless_one():
    positive = np.arange(20) >= 10
    for column, expected in ((positive, [0.119, 0.881]), (np.ones(20), [0.5, 0.5])):
        matrix = column[:, None].astype(np.float32)
        assert AdaBoost().fit(matrix, positive).predict_proba(matrix[[0, -1]])[:, 1].round(3).tolist() == expected


def test_a_kernel_holds_a_bounded_sample_of_many_genes():
    matrix, positive, new, truth = problem(60_000, 8)
    svm = RadialSvm().fit(matrix, positive)
    assert len(svm.anchors_) <= 5000 and auroc(truth[:2000], svm.predict_proba(new[:2000])[:, 1]) > 0.9
    assert 0 < len(select_features(matrix, positive, np.arange(len(matrix)), 2, 1).columns) <= 8


def test_the_forest_takes_a_sparse_matrix_as_a_dense_one_whatever_the_blocks(monkeypatch):
    monkeypatch.setattr("stressrank.papers.classifiers.forest._BLOCK", 1024)
    matrix = (np.random.default_rng(0).random((2200, 2100)) < 0.05).astype(np.float32)
    positive = matrix[:, -5:].any(axis=1)
    dense, thin = (
        RandomForest(30).fit(form[:1000], positive[:1000]).predict_proba(form)[:, 1]
        for form in (matrix, sparse.csr_matrix(matrix))
    )
    assert np.array_equal(dense, thin) and auroc(positive[1000:], dense[1000:]) > 0.95


def test_the_forest_parts_neighbouring_numbers_and_leaves_identical_genes_together():
    low = np.nextafter(np.float32(1), np.float32(2))
    matrix = np.repeat([[low, 7], [np.nextafter(low, np.float32(2)), 7]], 40, axis=0).astype(np.float32)
    scores = RandomForest().fit(matrix, np.arange(80) >= 20).predict_proba(matrix[[0, -1]])[:, 1]
    assert scores.tolist() == [pytest.approx(0.5, abs=0.05), 1]


def test_forests_cut_short_match_scikit_learns_forests_grown_short():
    matrix, positive, new, _ = problem()
    settings = Grids(forest={"n_estimators": [50, 400], "max_depth": [2, 30], "min_samples_split": [2, 60]}).settings(
        "forest"
    )
    swept = Sweep.fit("forest", settings, matrix, positive, 3, False).scores(new)
    alone = np.array(
        [
            RandomForestClassifier(random_state=3, **s).fit(matrix, positive).predict_proba(new)[:, 1]
            for s in settings[4:]
        ]
    )
    # They draw other random numbers, so the two agree as two seeds do.
    differences = np.abs(swept[4:, None] - alone).mean(axis=2)
    assert differences.argmin(axis=1).tolist() == [0, 1, 2, 3] and differences.diagonal().max() < 0.025


@pytest.mark.parametrize("columns", [30, 300])
def test_each_step_of_elimination_is_liblinears_svm(columns):
    matrix, positive, _, _ = problem(200, columns)
    for kept, weights in list(eliminate(matrix, positive))[::9]:
        theirs = LinearSVC(class_weight="balanced", dual=False, tol=1e-9, max_iter=100_000).fit(
            matrix[:, kept], positive
        )
        np.testing.assert_allclose(weights, theirs.coef_[0], atol=2e-3)


def test_selection_equals_rfecv_where_both_drop_one_at_a_time():
    matrix, positive, _, _ = problem(columns=30)
    svm = LinearSVC(class_weight="balanced", dual=False, tol=1e-9)
    theirs = RFECV(svm, cv=list(inner_splits(positive, np.arange(len(matrix)), 5, 1)), scoring="roc_auc").fit(
        matrix, positive
    )
    ours = select_features(matrix, positive, np.arange(len(matrix)), 5, 1)
    np.testing.assert_allclose(ours.curve.mean(axis=1), theirs.cv_results_["mean_test_score"], atol=2e-3)
    assert ours.columns.tolist() == np.flatnonzero(theirs.support_).tolist()


@pytest.mark.parametrize(
    ("architecture", "weights"), [("cnn", 256 + 21 * 64 * 64 + 64 + 65), ("mlp", 2880 + 8320 + 8256 + 65)]
)
def test_networks_have_the_papers_sizes_and_learn_as_keras_does(architecture, weights):
    import keras

    from stressrank.papers.classifiers.networks import Network, build

    matrix, positive, new, truth = problem(1200, 44)
    keras.utils.set_random_seed(0)
    plain = build(architecture, 44)
    plain.compile("adam", keras.losses.BinaryCrossentropy(from_logits=True))
    plain.fit(matrix, positive, epochs=10, batch_size=32, verbose=0)
    theirs = keras.ops.convert_to_numpy(keras.ops.sigmoid(plain(new)))[:, 0]
    ours = Network(architecture).fit(matrix, positive).predict_proba(new)[:, 1]
    assert plain.count_params() == weights
    assert auroc(truth, ours) == pytest.approx(auroc(truth, theirs), abs=0.03) and np.abs(ours - theirs).mean() < 0.1
