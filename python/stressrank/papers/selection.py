"""MLAS's models on one set of selected descriptors: chosen and tuned on the training genes, tested on the rest."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from stressrank.core.blocks import Responses
from stressrank.core.evidence import Genes
from stressrank.core.folds import NEVER_TESTED
from stressrank.evaluate.cross_validation import Fit, cross_validate
from stressrank.papers.classifiers.elimination import select_features
from stressrank.papers.features import Features
from stressrank.papers.models import model_maker
from stressrank.papers.parts import curve_rows
from stressrank.papers.trials import PUBLISHED, UNBIASED, TrialRunner
from stressrank.papers.tuning import spelt
from stressrank.protocol.learning import DEFAULT

CROSS_VALIDATED = "cross_validated_auroc"
MAX_P_VALUE = 0.05
MIN_LOG2_FOLD_CHANGE = 2


def selection_tables(
    runner: TrialRunner, name: str, gene_ids: list[str], progress: Callable[[str], None]
) -> dict[str, pd.DataFrame]:
    task = runner.task
    holdout = runner.holdouts[:1]
    recipe = runner.protocol.learning
    recipe = recipe.but(
        features=name.split("+"), tune=True, tune_by=["auroc"], inner_folds=recipe.folds, select_features=False
    )
    training = Genes(task.evidence, np.flatnonzero(task.compared & (holdout[0] == NEVER_TESTED)))
    features = Features.of(name.split("+"), training)
    progress(f"{name}: eliminating features")
    with threadpool_limits(1):
        truth = runner.truth[training.rows]
        selected = select_features(features.matrix(training), truth, training.own_groups, recipe.folds, runner.seed)
    curve = selected.curve.agg(["mean", "std"], axis=1).set_axis(["value", "sd"], axis=1).reset_index(names="kept")
    tables = {
        "selection_curve": [curve.assign(metric="auroc", style=style) for style in (PUBLISHED, UNBIASED)],
        "selected_features": [
            pd.DataFrame({"feature": np.array(features.dense_names(task.evidence))[selected.columns]})
        ],
    }
    candidates = _responding(runner)
    tested = {PUBLISHED: task.compared, UNBIASED: task.compared}

    def keep(fit: Fit) -> tuple[float, str, np.ndarray]:
        genes = Genes(fit.held_out.evidence, candidates.index.to_numpy())
        return (
            fit.model.merit_,
            spelt(fit.model.setting_),
            fit.model.predict_proba(genes)[:, 1] if len(genes) else np.empty(0),
        )

    for model in (model for model in runner.protocol.study.selection.models if model != DEFAULT):
        progress(f"{name}: {model}")
        make = model_maker(recipe.but(model=[model]), columns=selected.columns)
        result = cross_validate(make, task, holdout, runner.seed, 1, "none", keep)
        merit, setting, scores = result.kept[0, 1]
        figures = runner.figures(result, tested)
        # Tuning's folds helped to select the features, so only the test genes give an unbiased figure.
        on_test = figures.query(f"metric == 'auroc' and style == '{UNBIASED}'")["value"].iloc[0]
        flattered = pd.DataFrame({"style": [PUBLISHED, UNBIASED], "metric": CROSS_VALIDATED, "value": [merit, on_test]})
        own = {
            "selected_models": pd.concat([figures, flattered]),
            "test_curves": curve_rows(result, runner.truth, tested),
            "selected_settings": pd.DataFrame({"setting": [setting]}),
            "candidates": candidates.assign(gene_id=np.array(gene_ids)[candidates.index], score=scores),
        }
        for part, table in own.items():
            tables.setdefault(part, []).append(table.assign(model=model))
    return {part: pd.concat(own).assign(features=name) for part, own in tables.items()}


def _responding(runner: TrialRunner) -> pd.DataFrame:
    """The genes with a protein, and no part in training or testing, that respond strongly in some table."""
    evidence = runner.task.evidence
    is_new = ~runner.task.compared & ~runner.truth & (evidence.sequences != "")
    found = []
    if runner.protocol.study.selection.candidates:
        for responses in evidence.blocks(Responses).values():
            for name, p_values in responses.pvalue.items():
                change = responses.log2_fold_change[name]
                is_strong = (p_values < MAX_P_VALUE) & (change.abs() >= MIN_LOG2_FOLD_CHANGE)
                found.append(pd.DataFrame({"log2_fold_change": change, "pvalue": p_values})[is_new & is_strong])
    table = pd.concat(found).sort_values("pvalue") if found else pd.DataFrame(index=np.arange(0))
    return table[~table.index.duplicated()]
