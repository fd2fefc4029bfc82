from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from stressrank.core.background import choose_background, sample_genes
from stressrank.core.blocks import Columns, Sets
from stressrank.core.evidence import Evidence
from stressrank.core.folds import random_folds
from stressrank.core.labels import OTHER_STRESS, POSITIVE, UNLABELLED, Labels
from stressrank.core.layers import Layer, load_layers
from stressrank.core.metrics import fold_metrics, precision_at_top
from stressrank.evaluate.assessment import Effort
from stressrank.evaluate.cross_validation import cross_validate
from stressrank.evaluate.ranking import rank_genes
from stressrank.evaluate.task import Task
from stressrank.papers.models import model_maker
from stressrank.protocol.learning import Learning
from stressrank.sources.proteins.source import describe_proteins
from support.simulated import make_layers

DEFAULT = model_maker(Learning())
SMALL_GRIDS = {
    "forest": {"n_estimators": [10, 20]},
    "xgboost": {"n_estimators": [5, 20], "max_depth": 2, "subsample": 0.8},
}


@pytest.fixture(scope="module")
def task(checked, layers):
    classes = Labels.load(checked / "labels.json").classes("drought")
    return Task(Evidence(load_layers(layers.values())), classes, np.ones(len(classes), bool))


@given(st.lists(st.integers(0, 2), min_size=1), st.dictionaries(st.integers(0, 2), st.integers(1, 9)))
def test_a_sample_keeps_its_limits_and_its_weights_restore_each_class(classes, limits):
    classes = np.array(classes)
    chosen, weights = sample_genes(classes, limits, 0)
    sizes = np.bincount(classes, minlength=3)
    assert np.bincount(classes[chosen], minlength=3).tolist() == [min(n, limits.get(k, n)) for k, n in enumerate(sizes)]
    np.testing.assert_allclose(np.bincount(classes[chosen], weights, minlength=3), sizes)


def columns_layer(name, **columns):
    table = pd.DataFrame(columns)
    return Layer(name, len(table), [Columns(table)])


def three_folds(task):
    return random_folds(task.classes, 3, np.random.default_rng(0))[None]


def unrelated(task):
    """A table of folds for genes that have no relatives."""
    folds = three_folds(task)[0]
    alone = np.arange(len(task.classes))
    return pd.DataFrame({"random_1": folds, "copies": alone, "family": alone, "family_1": folds})


@pytest.fixture(scope="module")
def relabelled(task, study, checked, tmp_path_factory):
    """The first fold's genes get labels at random, and all the evidence is made again, homology included."""
    folder = tmp_path_factory.mktemp("relabelled")
    held_out = three_folds(task)[0] == 0
    classes = np.where(held_out, np.random.default_rng(1).integers(3, size=len(held_out)), task.classes)
    stresses = pd.Series(classes, Labels.load(checked / "labels.json").gene_ids).map(
        {POSITIVE: "drought", OTHER_STRESS: "other"}
    )
    stresses.dropna().rename("stress").rename_axis("gene_id").to_csv(folder / "labels.csv")
    layers = make_layers(study, folder, folder / "labels.csv")
    assert (folder / "references.faa").read_text() != (checked / "references.faa").read_text()
    return replace(task, evidence=Evidence(load_layers(layers.values())), classes=classes)


@pytest.mark.parametrize("background", ["genome", "labelled"])
@pytest.mark.parametrize(
    "recipe",
    [
        {},
        {"balancing": "undersampling", "features": ["terms", "expression"]},
        {"model": "forest", "balancing": "dataset_2"},
        {"model": ["forest", "xgboost"], "tune": True, "balancing": "class_weights", "grids": SMALL_GRIDS},
        {"model": "svm", "features": ["AAC", "expression"], "select_features": True, "tune": True},
        {"model": "cnn", "features": ["genomic", "expression"], "balancing": "class_weights"},
        {"model": "neighbours", "features": "expression", "balancing": "class_weights"},
    ],
    ids=str,
)
def test_held_out_labels_and_cores_change_no_score(task, relabelled, recipe, background):
    folds = three_folds(task)
    held_out = folds[0] == 0
    results = []
    for own, cpus in ((task, 1), (relabelled, 3)):
        compared = choose_background(background, own.classes, own.evidence.covered, "drought")[1]
        results.append(cross_validate(model_maker(Learning(**recipe)), replace(own, compared=compared), folds, 5, cpus))
    assert np.array_equal(results[0].scores[0, held_out], results[1].scores[0, held_out])
    assert np.array_equal(results[0].calls[0, held_out], results[1].calls[0, held_out])
    assert not np.array_equal(results[0].scores, results[1].scores)
    assert metrics.roc_auc_score(task.classes == POSITIVE, results[0].scores[0]) > (
        0.5 if "dataset_2" in recipe.values() else 0.65
    )


def test_with_shuffled_labels_known_genes_rank_no_better_than_chance(task):
    areas = []
    for seed in range(6):
        shuffled = replace(task, classes=np.random.default_rng(seed).permutation(task.classes))
        result = cross_validate(DEFAULT, shuffled, three_folds(shuffled), seed, 2)
        areas.append(metrics.roc_auc_score(shuffled.classes == POSITIVE, result.scores[0]))
    # The standard error of this mean is about 0.02.
    assert np.mean(areas) == pytest.approx(0.5, abs=0.05)


def test_a_giant_family_costs_the_family_figures_and_nothing_else(task):
    is_known = (task.classes == POSITIVE).astype(int)
    folds = unrelated(task).assign(family=is_known, family_1=is_known)
    ranked = rank_genes(task, folds, Effort(repeats=1, cpus=2))
    assert ranked.metrics["method"].tolist() == [
        "default",
        "absolute fold change",
        "degree",
        "amount of annotation",
        "nearest homologue",
        "shuffled labels",
        "sequence only",
    ]
    assert ranked.summary["verdict"] == "untested" and "too few families" in ranked.summary["notes"][0]
    assert ranked.ranking["rank"].tolist() == list(range(1, 601))


def test_the_background_is_the_genome_only_where_the_evidence_covers_it():
    classes = np.repeat([POSITIVE, OTHER_STRESS, UNLABELLED], [10, 20, 100])
    assert choose_background(None, classes, np.arange(130) < 60, "salt")[0] == "genome"
    background, compared = choose_background(None, classes, np.arange(130) < 59, "salt")
    assert (background, compared.sum()) == ("labelled", 30)


def test_metrics_equal_scikit_learns():
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.3
    scores = rng.random(200)
    ours = fold_metrics(truth, scores, scores > 0.6)
    for name in ("accuracy", "precision", "recall", "f1"):
        assert ours[name] == pytest.approx(getattr(metrics, f"{name}_score")(truth, scores > 0.6))


def test_tied_genes_share_the_top_places():
    assert precision_at_top(np.array([1, 1, 0, 0, 0], bool), np.array([2, 1, 1, 1, 1]), top=3) == pytest.approx(0.5)


@pytest.mark.parametrize("kind", ["term", "number", "table of labelled genes only"])
def test_evidence_that_gives_the_label_away_is_left_out_and_named(task, kind):
    rng = np.random.default_rng(0)
    positive = task.classes == POSITIVE
    values = pd.Series(rng.normal(size=len(positive)))
    noise = columns_layer("genomic", noise=values)
    marks = np.column_stack([positive & (rng.random(len(positive)) < 0.95), rng.random(len(positive)) < 0.5])
    leak = {
        "term": Layer("terms", 600, [Sets(sparse.csr_array(marks, dtype=np.float32), ["curated", "b"])]),
        "number": columns_layer("coexpression", curated=5 * positive + values),
        "table of labelled genes only": columns_layer("coexpression", curated=values.where(task.classes != UNLABELLED)),
    }[kind]
    leaky = replace(task, evidence=Evidence([noise, leak]))
    folds = unrelated(task)
    ranked = rank_genes(leaky, folds, Effort(repeats=1, cpus=2))
    assert ranked.metrics["auroc"][0] < 0.62 and "left out: curated" in " ".join(ranked.summary["notes"])
    assert (
        rank_genes(replace(leaky, leave_out_leaks=False), folds, Effort(repeats=1, cpus=2)).metrics["auroc"][0] > 0.85
    )


def test_constant_evidence_ranks_at_chance(task):
    flat = replace(task, evidence=Evidence([columns_layer("genomic", same=np.ones(600))]))
    ranked = rank_genes(flat, unrelated(task), Effort(repeats=1, cpus=2))
    assert ranked.metrics["auroc"][0] == pytest.approx(0.5, abs=0.05)


def test_default_scores_are_calibrated(task):
    scores = cross_validate(DEFAULT, task, three_folds(task), 1, 2).scores[0]
    for part in np.array_split(np.argsort(scores), 4):
        assert scores[part].mean() == pytest.approx(np.mean(task.classes[part] == POSITIVE), abs=0.05)


@pytest.mark.parametrize("recipe", [{}, {"model": "forest", "features": ["genomic", "AAC"]}], ids=str)
def test_proteins_given_only_for_the_known_genes_are_left_out(task, recipe):
    rng = np.random.default_rng(0)
    known = np.flatnonzero(task.classes == POSITIVE).tolist()
    sequences = {gene: "".join(rng.choice(list("ACDEFGHIK"), 50)) for gene in known}
    proteins = Layer("proteins", 600, describe_proteins(sequences, 600), from_sequence=True)
    leaky = replace(task, evidence=Evidence([columns_layer("genomic", noise=rng.normal(size=600)), proteins]))
    result = cross_validate(model_maker(Learning(**recipe)), leaky, three_folds(task), 1, 2)
    assert metrics.roc_auc_score(task.classes == POSITIVE, result.scores[0]) < 0.62
