"""What a protocol asks for, given the evidence at hand: its jobs, their trials, and the number of fits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from stressrank.core.folds import CHECKING_REPEATS
from stressrank.protocol import Protocol
from stressrank.protocol.grids import shared_fits
from stressrank.protocol.learning import (
    DEFAULT,
    DESCRIPTOR_NAMES,
    LAYER_NAMES,
    NETWORKS,
    Learning,
    Screening,
    Selection,
)

RESAMPLED_SETS = 10
SELECTION = "selection of "
ALL_EVIDENCE = "all evidence"
_PARTS = (
    "comparison",
    "stability",
    "tuning",
    "importance",
    "ablation",
    "small_holdout",
    "sensitivity",
    "loss_curves",
    "screening",
)


@dataclass(frozen=True)
class Trial:
    """One cross-validation. Its `settings` are the defaults, searched for, or those found by that search."""

    features: tuple[str, ...]
    balancing: str
    split: Literal["folds", "holdout", "small holdout", "training folds"] = "folds"
    settings: Literal["default", "searched", "tuned"] = "default"
    once: bool = False
    resampled_set: int = 0
    watch: Literal["", "importance", "losses"] = ""


def fit_to_evidence(protocol: Protocol, layers: Collection[str]) -> tuple[Protocol, list[str]]:
    """Without the steps whose inputs are missing, and with notes that say which."""
    recipe = protocol.learning
    study = protocol.study
    notes = []
    if not any(("proteins" if name in DESCRIPTOR_NAMES else name) in layers for name in recipe.features):
        notes.append(
            f"There is no input for the protocol's features ({', '.join(recipe.features)}), so all evidence is used."
        )
        recipe = recipe.but(features=list(LAYER_NAMES))
    elif "proteins" not in layers:
        recipe = recipe.but(features=[name for name in recipe.features if name not in DESCRIPTOR_NAMES])
    if "proteins" not in layers and (study.screening.models or study.selection.models):
        notes.append("Descriptors were not screened or selected, since there are no proteins.")
        study = study.model_copy(update={"screening": Screening(), "selection": Selection()})
    if "expression" not in layers:
        kept = [rule for rule in study.comparison.balancing if rule == "dataset_1" or not rule.startswith("dataset")]
        if kept != study.comparison.balancing or recipe.balancing.startswith("dataset"):
            notes.append("Datasets 2 to 6 were skipped, since there is no differential expression.")
            study = study.model_copy(
                update={"comparison": study.comparison.model_copy(update={"balancing": kept or ["none"]})}
            )
            recipe = recipe.but(balancing="none") if recipe.balancing.startswith("dataset") else recipe
        if study.selection.models and study.selection.candidates:
            notes.append(
                "Discovery was skipped, since there is no differential expression. Give --de_table or --counts."
            )
    if study.sensitivity and (recipe.balancing == "dataset_1" or not recipe.balancing.startswith("dataset")):
        notes.append(
            "The sensitivity analysis was skipped: it resamples the negatives that one of Datasets 2 to 6 leaves out."
        )
        study = study.model_copy(update={"sensitivity": []})
    return protocol.model_copy(update={"learning": recipe, "study": study}), notes


def jobs(protocol: Protocol) -> dict[str, bool]:
    """The study's tasks for each stress, and whether each needs TensorFlow."""
    study = protocol.study
    listed = {model: model in NETWORKS for part in _PARTS for model in study.models(part)}
    if study.selection.models:
        deep = any(model in NETWORKS for model in study.selection.models)
        listed |= {DEFAULT: False} | {SELECTION + "+".join(names): deep for names in study.selection.feature_sets}
    return listed


def trials(protocol: Protocol, model: str, layers: Collection[str]) -> dict[str, list[tuple[dict[str, object], Trial]]]:
    """For each part that has this model: its rows' headings and their trials."""
    recipe = protocol.learning
    study = protocol.study
    features = tuple(name for name in recipe.features if name in layers or name in DESCRIPTOR_NAMES)
    plain = Trial(features, recipe.balancing)
    everything = Trial(LAYER_NAMES, "none", once=True)
    searched = replace(plain, settings="searched") if model != DEFAULT else plain
    best = replace(plain, settings="tuned") if model in study.tuning else plain
    removals: list[Sequence[str]] = [*([name] for name in features), *study.ablation.also_without]
    ablated: dict[str, tuple[str, ...]] = {"all": features}
    for out in (out for out in removals if set(out) <= set(features)):
        ablated[f"without {' and '.join(out)}"] = tuple(name for name in features if name not in out)
    ablated |= {f"only {name}": (name,) for name in features if len(features) > 1}
    screened = (
        {ALL_EVIDENCE: LAYER_NAMES} if model == DEFAULT else {name: (name,) for name in study.screening.descriptors}
    )
    planned: dict[str, list[tuple[dict[str, object], Trial]]] = {
        "comparison": [({"balancing": rule}, replace(plain, balancing=rule)) for rule in study.comparison.balancing],
        "stability": [
            ({"evaluation": "nested"}, searched),
            ({"evaluation": "holdout"}, replace(plain, split="holdout")),
            ({"evaluation": "k-fold"}, plain),
        ],
        "tuning": [({"settings": "default"}, plain), ({"settings": "tuned"}, searched)],
        "importance": [
            ({"settings": one.settings}, replace(one, watch="importance")) for one in dict.fromkeys((plain, best))
        ],
        "ablation": [({"layers": name}, replace(best, features=kept)) for name, kept in ablated.items() if kept],
        "small_holdout": [({}, replace(best, split="small holdout"))],
        "sensitivity": [({"set": n}, replace(best, once=True, resampled_set=n)) for n in range(1, RESAMPLED_SETS + 1)],
        "loss_curves": [({}, replace(plain, split="holdout", once=True, watch="losses"))],
        "screening": [
            ({"features": name}, replace(everything, features=own, split="training folds"))
            for name, own in screened.items()
        ],
    }
    chosen = {part: rows for part, rows in planned.items() if model in study.models(part)}
    if model == DEFAULT and study.selection.models:
        chosen["selected_models"] = [({"features": ALL_EVIDENCE}, replace(everything, split="holdout"))]
    return chosen


def seeds_for(protocol: Protocol, model: str, shuffled: bool) -> int:
    """The default model is the slowest to fit, and hardly varies with its seed."""
    study = protocol.study
    return min(study.seeds, study.control_seeds) if shuffled or model == DEFAULT else study.seeds


def count_study_fits(protocol: Protocol, layers: Collection[str]) -> int:
    """For one stress, with real and shuffled labels. The linear SVMs of feature selection are not counted."""
    recipe = protocol.learning
    total = 0
    for job in jobs(protocol):
        if job.startswith(SELECTION):
            models = [model for model in protocol.study.selection.models if model != DEFAULT]
            total += 2 * sum(_fits_to_tune(recipe, [model], recipe.folds) + 1 for model in models)
            continue
        for trial in {trial for rows in trials(protocol, job, layers).values() for _, trial in rows}:
            arms = (False,) if trial.split == "training folds" else (False, True)
            repeats = sum(1 if trial.once else seeds_for(protocol, job, shuffled) for shuffled in arms)
            each = _fits_to_tune(recipe, [job], recipe.inner_folds + 1) if trial.settings == "searched" else 1
            total += repeats * (recipe.folds if trial.split.endswith("folds") else 1) * each
    return total


def count_ranking_fits(recipe: Learning, has_sequence_model: bool) -> int:
    def fits(repeats: int) -> int:
        """On random and on family folds, each with one more repeat of shuffled labels."""
        return recipe.folds * (repeats + 1 + min(repeats, CHECKING_REPEATS) + 1)

    total = fits(recipe.repeats)
    if recipe.tune:
        total *= 1 + _fits_to_tune(recipe, recipe.model, recipe.inner_folds)
    if not recipe.is_default:
        total += fits(min(recipe.repeats, CHECKING_REPEATS))
    if has_sequence_model:
        total += fits(1)
    return total


def _fits_to_tune(recipe: Learning, models: Collection[str], folds: int) -> int:
    fits = [shared_fits(model, recipe.grids.settings(model)) for model in models if model != DEFAULT]
    return folds * sum(map(len, fits))
