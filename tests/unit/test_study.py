import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from jinja2 import Environment
from scipy import stats

from stressrank.cli.learning import load_task
from stressrank.core.evidence import Genes
from stressrank.core.folds import NEVER_TESTED
from stressrank.core.labels import OTHER_STRESS, POSITIVE, Labels
from stressrank.errors import InputError
from stressrank.model.default import DefaultModel
from stressrank.papers.classifiers import sweep
from stressrank.papers.jobs import join_jobs, run_job
from stressrank.papers.models import model_maker
from stressrank.papers.plan import count_study_fits, fit_to_evidence, jobs, trials
from stressrank.papers.sections import study_sections
from stressrank.papers.selection import selection_tables
from stressrank.papers.trials import trial_runners
from stressrank.papers.tuning import t_tests
from stressrank.protocol import Protocol, read_protocol
from stressrank.report.results import StressResults
from stressrank.report.templating import LOADER, configure
from support.machine import ROOT

EVERY_PART = """
learning:
  features: [genomic, interactions, expression]
  background: labelled
  balancing: dataset_2
  folds: 3
  inner_folds: 2
  grids: {xgboost: {n_estimators: [5, 20], max_depth: [2, 4], learning_rate: 0.2, subsample: 1, reg_lambda: 1}}
study:
  seeds: 2
  control_seeds: 1
  comparison: {models: [xgboost, naive_bayes], balancing: [dataset_1, class_weights, undersampling, dataset_2]}
  stability: [xgboost, mlp]
  tuning: xgboost
  importance: [xgboost, forest]
  ablation: {models: xgboost, also_without: [[expression, genomic], [expression, coexpression]]}
  small_holdout: xgboost
  sensitivity: xgboost
  loss_curves: mlp
  screening: {models: [svm], descriptors: [AAC, CTD]}
  selection: {models: [svm, logistic], feature_sets: [AAC, [AAC, DDE]], candidates: 5}
"""


@pytest.fixture(scope="module")
def protocol():
    return Protocol.model_validate(yaml.safe_load(EVERY_PART))


@pytest.fixture(scope="module")
def labels(checked, layers):
    return Labels.load(checked / "labels.json")


@pytest.fixture(scope="module")
def task(labels, layers, protocol):
    return load_task("drought", labels, layers.values(), [], protocol.learning)


@pytest.fixture(scope="module")
def studied(task, protocol, labels):
    """The tables, and how many models were fitted for them."""
    fits = []
    make = sweep.make_classifier
    fit = DefaultModel.fit
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep, "make_classifier", lambda *given: fits.append(1) or make(*given))
        patch.setattr(DefaultModel, "fit", lambda *given: fits.append(1) or fit(*given))
        parts = [item for job in jobs(protocol) for item in run_job(job, task, protocol, labels, 1, 2).items()]
    return join_jobs(parts, 5), len(fits)


def with_flipped(task, genes):
    return replace(task, classes=np.where(genes & task.compared, POSITIVE + OTHER_STRESS - task.classes, task.classes))


def test_the_fits_announced_are_the_fits_made(studied, protocol, layers):
    assert studied[1] == count_study_fits(protocol, layers)


def test_every_published_figure_stands_beside_the_unbiased_and_the_shuffled(studied):
    tables = studied[0]
    plain = {"datasets", "screening", "selected_features", "selected_settings", "discovery"}
    for name in tables.keys() - plain:
        assert tables[name][["published", "unbiased", "shuffled"]].notna().any().all(), name
    for name in ("comparison", "stability", "ablation", "small_holdout", "sensitivity", "screening", "selected_models"):
        assert "default" in set(tables[name]["model"]), name
    assert set(tables["ablation"]["layers"]) == {
        "all",
        *(f"{how} {layer}" for how in ("without", "only") for layer in ("genomic", "interactions", "expression")),
        "without expression and genomic",
    }


def test_filtering_negatives_by_expression_makes_shuffled_labels_look_good(studied):
    areas = studied[0]["comparison"].query("model == 'xgboost' and metric == 'auroc'").set_index("balancing")
    assert areas.loc["dataset_2", "shuffled"] > 0.65 > areas.loc["dataset_1", "shuffled"]
    assert areas.loc["dataset_1", "published"] == areas.loc["dataset_1", "unbiased"] > 0.8
    assert studied[0]["datasets"]["negatives"].is_monotonic_decreasing


def test_discovery_gives_unlabelled_genes_that_respond(studied, labels):
    found = studied[0]["discovery"]
    assert len(found) == 5 and found["score"].is_monotonic_decreasing
    assert (found["pvalue"] < 0.05).all() and (found["log2_fold_change"].abs() >= 2).all()
    assert not labels.classes(None)[[labels.gene_ids.index(gene) for gene in found["gene_id"]]].any()


def test_every_table_has_its_section_and_every_plot_draws(studied):
    macros = configure(Environment(loader=LOADER)).get_template("parts.html").module
    assert "±" in macros.plain_table(studied[0]["comparison"]) and "Sim0" in macros.plain_table(studied[0]["discovery"])
    sections = study_sections(StressResults("drought", {}, {}, studied[0]))
    assert {section.name for section in sections} == studied[0].keys() - {"selected_features", "selected_settings"}
    for picture in filter(None, (section.picture for section in sections)):
        picture.figure.draw_without_rendering()
        assert all(axes.has_data() for axes in picture.figure.axes), picture.name


def test_no_held_out_label_reaches_any_trials_model(task, protocol, labels):
    runner = trial_runners(task, protocol, labels, "xgboost", 1, 2)[False]
    held_out = (runner.folds[0] == 1) & task.compared
    other = trial_runners(with_flipped(task, held_out), protocol, labels, "xgboost", 1, 2)[False]
    planned = [trial for rows in trials(protocol, "xgboost", task.evidence.layers).values() for _, trial in rows]
    for trial in (trial for trial in planned if trial.split == "folds" and not trial.watch):
        first, second = (own.run("xgboost", trial).scores[0] for own in (runner, other))
        assert np.array_equal(first[held_out], second[held_out]), trial
        assert not np.array_equal(first, second, equal_nan=True)


def test_no_test_label_reaches_mlas_selection_or_tuning(task, protocol, labels):
    runner = trial_runners(task, protocol, labels, "svm", 1, 1)[False]
    other = trial_runners(with_flipped(task, runner.holdouts[0] != NEVER_TESTED), protocol, labels, "svm", 1, 1)[False]
    first, second = (selection_tables(own, "AAC", labels.gene_ids, print) for own in (runner, other))
    for name in ("selected_features", "selection_curve", "selected_settings", "candidates"):
        pd.testing.assert_frame_equal(first[name], second[name])
    assert not first["selected_models"].equals(second["selected_models"])


@pytest.mark.parametrize("known", [10, 15, 25, 200])
def test_a_holdout_gets_its_share_of_a_small_class(task, protocol, labels, known):
    few = replace(labels, known={"drought": list(range(known))})
    holdouts = trial_runners(task, protocol, few, "svm", 1, 1)[False].holdouts
    assert np.abs((holdouts[:, :known] == 1).sum(axis=1) - 0.3 * known).max() <= 1


def test_a_protocol_in_any_letter_case_and_with_any_line_ends(write):
    typed = write("\ufeffLearning:\r\n  Model: SVM\r\n  features: [cksaap, Terms]\r\n", "typed.yaml")
    assert read_protocol(typed) == Protocol(learning={"model": "svm", "features": ["CKSAAP", "terms"]})


def test_a_fixed_setting_reaches_the_model(write, task):
    recipe = read_protocol(write("learning: {model: forest, setting: {N_Estimators: 7}}", "fixed.yaml")).learning
    rows = np.flatnonzero(task.compared)
    [(forest, _)] = model_maker(recipe)(1).fit(Genes(task.evidence, rows), task.classes[rows]).sweep_.fits
    assert len(forest.roots_) == 7 + 1


def test_the_two_t_tests():
    gains = np.random.default_rng(0).normal(0.01, 0.02, (20, 5))
    found = t_tests(
        pd.DataFrame(
            {"auroc": gains.ravel()}, pd.MultiIndex.from_product([range(20), range(5)], names=["repeat", "fold"])
        )
    )
    assert found["p_paired", "auroc"] == pytest.approx(stats.ttest_1samp(gains.mean(axis=1), 0).pvalue)
    shrunk = stats.ttest_1samp(gains.ravel(), 0).statistic / np.sqrt(1 + 100 * 0.2 / 0.8)
    assert found["p_corrected", "auroc"] == pytest.approx(2 * stats.t.sf(shrunk, 99))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("study: {ablasion: forest}", "did you mean 'ablation'"),
        ("study: {stability: [forrest]}", "study.stability.0"),
        ("study: {tuning: default}", "tuning is for models other than the default"),
        ("learning: {grids: {forest: {max_depth: [0]}}}", "learning.grids.forest.max_depth.0"),
        ("learning: {grids: {svm: {c: []}}}", "learning.grids.svm.c"),
        ("learning: {model: [svm, forest]}", "need `tune: true`"),
        ("learning: {grids: {naive_bayes: {c: 1}}}", "'c' is not a key"),
        ("learning: {model: forest, setting: {max_depht: 3}}", "did you mean 'max_depth'"),
        ("learning: {model: forest, setting: {max_depth: 0}}", "learning.setting.max_depth"),
        ("learning: {model: forest, setting: {max_depth: [3, 4]}}", "each key takes one value"),
        ("learning: {model: forest, tune: true, setting: {max_depth: 3}}", "without `tune`"),
        ("labels: {max_identity: 80}", "labels.max_identity"),
        ("learning: {folds: 3}\nlearning: {repeats: 2}", "given again on line 2"),
    ],
)
def test_a_faulty_protocol_is_refused_by_name(write, text, message):
    with pytest.raises(InputError, match=message):
        read_protocol(write(text, "mine.yaml"))


@pytest.mark.parametrize(
    ("name", "layers", "skipped"),
    [("rice-paper", ["proteins"], 3), ("mlas", ["genomic"], 2), ("mlas", ["proteins"], 1)],
)
def test_steps_without_input_are_skipped_with_a_note(write, name, layers, skipped):
    protocol, notes = fit_to_evidence(read_protocol(ROOT / f"assets/protocols/{name}.yaml"), layers)
    assert len(notes) == skipped and not protocol.learning.balancing.startswith("dataset")
    assert read_protocol(write(json.dumps(protocol.model_dump()), "again.json")) == protocol
