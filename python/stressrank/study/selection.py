"""MLAS's models on one set of selected descriptors: chosen and tuned on the training genes, tested on the rest."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from stressrank.learn.classifiers.elimination import select_features
from stressrank.learn.evaluation import Fit, cross_validate
from stressrank.learn.evidence import Genes
from stressrank.learn.features import Features
from stressrank.learn.folds import NEVER_TESTED
from stressrank.learn.models import model_maker
from stressrank.protocol.learning import DEFAULT
from stressrank.study.bench import PUBLISHED, UNBIASED, Bench
from stressrank.study.parts import curve_rows
from stressrank.study.tuning import spelt

CROSS_VALIDATED = "cross_validated_auroc"
MAX_P_VALUE = 0.05
MIN_LOG2_FOLD_CHANGE = 2


def selection_tables(
    bench: Bench, name: str, gene_ids: list[str], progress: Callable[[str], None]
) -> dict[str, pd.DataFrame]:
    task, holdout = bench.task, bench.holdouts[:1]
    recipe = bench.protocol.learning
    recipe = recipe.but(
        features=name.split("+"), tune=True, tune_by=["auroc"], inner_folds=recipe.folds, select_features=False
    )
    training = Genes(task.evidence, np.flatnonzero(task.compared & (holdout[0] == NEVER_TESTED)))
    features = Features.of(name.split("+"), training)
    progress(f"{name}: eliminating features")
    with threadpool_limits(1):
        truth = bench.truth[training.rows]
        selected = select_features(features.matrix(training), truth, training.own_groups, recipe.folds, bench.seed)
    curve = selected.curve.agg(["mean", "std"], axis=1).set_axis(["value", "sd"], axis=1).reset_index(names="kept")
    tables = {
        "selection_curve": [curve.assign(metric="auroc", style=style) for style in (PUBLISHED, UNBIASED)],
        "selected_features": [pd.DataFrame({"feature": np.array(features.names(task.evidence))[selected.columns]})],
    }
    candidates, tested = _responding(bench), {PUBLISHED: task.compared, UNBIASED: task.compared}

    def keep(fit: Fit) -> tuple[float, str, np.ndarray]:
        genes = Genes(fit.held_out.evidence, candidates.index.to_numpy())
        return (
            fit.model.merit_,
            spelt(fit.model.setting_),
            fit.model.predict_proba(genes)[:, 1] if len(genes) else np.empty(0),
        )

    for model in (model for model in bench.protocol.study.selection.models if model != DEFAULT):
        progress(f"{name}: {model}")
        make = model_maker(recipe.but(model=[model]), columns=selected.columns)
        result = cross_validate(make, task, holdout, bench.seed, 1, "none", keep)
        merit, setting, scores = result.kept[0, 1]
        figures = bench.figures(result, tested)
        # Tuning's folds helped to select the features, so only the test genes give an unbiased figure.
        on_test = figures.query(f"metric == 'auroc' and style == '{UNBIASED}'")["value"].iloc[0]
        flattered = pd.DataFrame({"style": [PUBLISHED, UNBIASED], "metric": CROSS_VALIDATED, "value": [merit, on_test]})
        own = {
            "selected_models": pd.concat([figures, flattered]),
            "test_curves": curve_rows(result, bench.truth, tested),
            "selected_settings": pd.DataFrame({"setting": [setting]}),
            "candidates": candidates.assign(gene_id=np.array(gene_ids)[candidates.index], score=scores),
        }
        for part, table in own.items():
            tables.setdefault(part, []).append(table.assign(model=model))
    return {part: pd.concat(own).assign(features=name) for part, own in tables.items()}


def _responding(bench: Bench) -> pd.DataFrame:
    """The genes with a protein, and no part in training or testing, that respond strongly in some table."""
    evidence, found = bench.task.evidence, []
    new = ~bench.task.compared & ~bench.truth & evidence.layers["proteins"].covered
    if "expression" in evidence.layers and bench.protocol.study.selection.candidates:
        layer = evidence.layers["expression"]
        for heading, p_values in layer.aside.filter(regex="^pvalue_").items():
            change = layer.columns[heading.replace("pvalue_", "log2_fold_change_", 1)]
            strong = new & (p_values < MAX_P_VALUE) & (change.abs() >= MIN_LOG2_FOLD_CHANGE)
            found.append(pd.DataFrame({"log2_fold_change": change, "pvalue": p_values})[strong])
    table = pd.concat(found).sort_values("pvalue") if found else pd.DataFrame(index=np.arange(0))
    return table[~table.index.duplicated()]
