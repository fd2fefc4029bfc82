"""Each table of a protocol's study, with its title, explanation and plot."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from stressrank.papers.plots import dots, lines
from stressrank.report.results import StressResults
from stressrank.report.style import Picture

_FIVE = ["accuracy", "precision", "recall", "f1", "auroc"]
_FEATURES_SHOWN = 15
_MAX_ROWS = 400


@dataclass(frozen=True)
class StudySection:
    name: str
    title: str
    explanation: str
    picture: Picture | None
    # None where it is too long to show.
    table: pd.DataFrame | None


def _of(table: pd.DataFrame, *metrics: str) -> pd.DataFrame:
    return table[table["metric"].isin(metrics)]


def _by_metric(*rows: str) -> Callable[[pd.DataFrame], Figure]:
    return lambda table: dots(_of(table, *_FIVE), list(rows), "metric")


def _comparison(table: pd.DataFrame) -> Figure:
    short = _of(table, *_FIVE).assign(dataset=table["balancing"].str.removeprefix("dataset_").str[:8])
    return (
        lines(short, "dataset", "model", "metric") if table["balancing"].nunique() > 1 else _by_metric("model")(table)
    )


def _curves(table: pd.DataFrame) -> Figure:
    return lines(table[table["balancing"] == table["balancing"].iloc[-1]], "at", "model", "metric")


def _importance(table: pd.DataFrame) -> Figure:
    leading = table.groupby("feature")["published"].mean().nlargest(_FEATURES_SHOWN).index
    shown = table.set_index("feature").loc[leading].reset_index()
    return dots(shown.assign(panel=shown["model"] + ", " + shown["settings"]), ["feature"], "panel")


def _test_curves(table: pd.DataFrame) -> Figure:
    roc = _of(table, "roc").rename(columns={"at": "false positive rate"}).drop(columns="published")
    default = roc[roc["model"] == "default"]
    sets = [
        pd.concat([own, default.assign(features=name)]) for name, own in roc.drop(default.index).groupby("features")
    ]
    return lines(pd.concat(sets or [default]), "false positive rate", "model", "features")


_SECTIONS: dict[str, tuple[str, str, Callable[[pd.DataFrame], Figure] | None]] = {
    "datasets": ("Datasets", "Each keeps every known gene, and the negatives below an adjusted p-value.", None),
    "comparison": ("Models and balancing", "Each model with its default settings.", _comparison),
    "curves": ("ROC and precision-recall curves", "The plot is for the last way of balancing.", _curves),
    "stability": ("Three ways to evaluate", "Nested folds also tune the model.", _by_metric("model", "evaluation")),
    "loss_curves": (
        "Loss curves",
        "Cross-entropy after each epoch.",
        lambda table: lines(table, "epoch", "metric", "model"),
    ),
    "tuning": (
        "Tuned against default settings",
        "As published, the setting is picked on the test folds. Unbiased, it is picked on inner folds.",
        _by_metric("model", "settings"),
    ),
    "tuning_tests": (
        "Is tuning a gain?",
        "Seeds share their genes, so the paired test overstates; trust the corrected one.",
        None,
    ),
    "tuning_grid": ("The grid", "Each setting's mean over the test folds, and how often it was chosen.", None),
    "small_holdout": ("Five and five held-out genes", "Ten genes say very little.", _by_metric("model")),
    "sensitivity": (
        "Other negatives",
        "Ten sets drawn from the negatives that the dataset leaves out.",
        _by_metric("model", "set"),
    ),
    "importance": (
        "Importance",
        "The AUROC lost on held-out genes when a feature (of the first 100) is shuffled.",
        _importance,
    ),
    "ablation": ("Ablation", "The model without each layer, and on each alone.", _by_metric("model", "layers")),
    "screening": (
        "Descriptors by models",
        "Cross-validated on the training genes, with default settings.",
        lambda table: dots(_of(table, "auroc"), ["model"], "features"),
    ),
    "selection_curve": (
        "Feature elimination",
        "A linear SVM's cross-validated AUROC, by the number of features kept.",
        lambda table: lines(table.drop(columns="published"), "kept", "features", "metric"),
    ),
    "selected_models": (
        "Tuned models on selected features",
        "The folds of tuning helped to select the features, which flatters them. The test genes are unbiased.",
        lambda table: dots(_of(table, "cross_validated_auroc", "auroc"), ["features", "model"], "metric"),
    ),
    "test_curves": ("ROC curves on the test genes", "Recall for each set of selected features.", _test_curves),
    "best_model": (
        "The best model",
        "As published, it is picked on the test genes. Unbiased, on the training genes.",
        None,
    ),
    "discovery": (
        "New candidates that respond",
        "Unlabelled genes with p < 0.05 and |log2 fold change| ≥ 2, by the best model.",
        None,
    ),
}


def study_sections(stress: StressResults) -> list[StudySection]:
    sections = []
    for name, (title, explanation, plot) in _SECTIONS.items():
        if (table := stress.study.get(name)) is not None and not table.empty:
            picture = Picture(f"study_{stress.folder}_{name}", explanation, plot(table)) if plot else None
            sections.append(StudySection(name, title, explanation, picture, table if len(table) <= _MAX_ROWS else None))
    return sections
