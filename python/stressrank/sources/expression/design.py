"""What a sample sheet asks to be compared, and whether that can be estimated.

Design matrices are built here, so the user's names never pass through a formula.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stressrank.errors import InputError, Problems, examples
from stressrank.io.files import safe_name
from stressrank.io.samples import NO_GROUP, Sheet

# A results table carries its treatment's name under this key of its `attrs`.
TREATMENT = "treatment"


@dataclass(frozen=True)
class Contrast:
    """One results table: a column of the design matrix, and the samples that it compares."""

    name: str
    column: str
    samples: list[str]
    treatment: str


@dataclass(frozen=True)
class Design:
    matrix: pd.DataFrame
    contrasts: list[Contrast]


def plan_designs(sheet: Sheet, *, model_study: bool = True) -> tuple[list[Design], list[str]]:
    """The designs for each group and for the groups' interaction. Also notes for the report."""
    problems = Problems()
    designs = []
    for group, samples in sheet.samples.groupby("group", sort=False):
        with problems.collect():
            _require_both_sides(sheet, group, samples)
            for treatments, own in _by_studies(sheet, samples):
                # A study that is confounded with condition spoils corrected counts just as much.
                design = _group_design(sheet, group, own, treatments, model_study=True)
                if not model_study:
                    design = _group_design(sheet, group, own, treatments, model_study=False)
                designs.append(design)
    names = [contrast.name.lower() for design in designs for contrast in design.contrasts]
    if len(set(names)) < len(names):
        problems.add(f"{sheet.name}: two pairs of group and condition give the same file name. Rename one.")
    problems.raise_if_any()

    notes = [
        f"The covariate {name} is modelled as a {'number' if _is_continuous(sheet.samples[name]) else 'category'}."
        for name in sheet.covariates
    ]
    interactions = []
    for treatments, own in _by_studies(sheet, sheet.samples):
        groups = sorted(own["group"].unique(), key=str.lower)
        if len(groups) == 2 and (both := _interaction_design(sheet, own, treatments, groups[1], model_study)):
            interactions.append(both)
            notes.append(f"The interaction is the response in {groups[1]} minus the response in {groups[0]}.")
    if not interactions and sheet.samples["group"].nunique() > 1:
        notes.append("No interaction was tested: that needs exactly two groups with a treatment in common.")
    tested = {sample for design in designs for sample in design.matrix.index}
    if untreated := sheet.samples["study"].drop(list(tested)).unique().tolist():
        notes.append(
            f"Samples of the study {examples(untreated)} have no treated ones beside them, and are in no test."
        )
    return designs + interactions, notes


def _by_studies(sheet: Sheet, samples: pd.DataFrame) -> list[tuple[list[str], pd.DataFrame]]:
    """Treatments, with the samples of the studies that have them.

    Any other study says nothing of a treatment, but would change its genes' dispersions and so its p-values.
    """
    treatments: dict[frozenset[str], list[str]] = {}
    for treatment, own in samples[samples["condition"] != sheet.control].groupby("condition", sort=False):
        treatments.setdefault(frozenset(own["study"]), []).append(treatment)
    return [(names, samples[samples["study"].isin(studies)]) for studies, names in treatments.items()]


def indicators(column: pd.Series, reference: str | None = None) -> pd.DataFrame:
    """A 0/1 column for each level but the reference, which is by default the first in the alphabet."""
    levels = sorted(column.unique())
    levels.remove(levels[0] if reference is None else reference)
    return pd.DataFrame({f"{column.name}={level}": column == level for level in levels}, column.index, dtype=float)


def covariate_columns(sheet: Sheet, samples: pd.DataFrame) -> list[pd.DataFrame]:
    blocks = []
    for name in sheet.covariates:
        if _is_continuous(sheet.samples[name]):
            values = _as_numbers(sheet.samples[name])
            blocks.append(((values - values.mean()) / values.std()).loc[samples.index].to_frame())
        else:
            blocks.append(indicators(samples[name]))
    return blocks


def independent_columns(blocks: list[pd.DataFrame]) -> pd.DataFrame:
    """An intercept and the blocks, less each column that the ones before it determine."""
    matrix = pd.concat([pd.DataFrame({"intercept": 1.0}, blocks[0].index), *blocks], axis=1)
    kept: list[str] = []
    for name in matrix:
        if np.linalg.matrix_rank(matrix[[*kept, name]]) > len(kept):
            kept.append(name)
    return matrix[kept]


def _as_numbers(column: pd.Series) -> pd.Series:
    return pd.to_numeric(column.str.replace(",", "."), errors="coerce")


def _is_continuous(column: pd.Series) -> bool:
    """Batches coded 1, 2, 3 are categories; ages and RNA integrity numbers are not."""
    values = _as_numbers(column)
    if values.isna().any() or values.nunique() < 3:
        return False
    has_fractions = (values % 1 != 0).any()
    mostly_distinct = values.nunique() > len(values) / 2
    return bool(has_fractions or mostly_distinct)


def _nuisance(sheet: Sheet, samples: pd.DataFrame, model_study: bool) -> list[pd.DataFrame]:
    studies = [indicators(samples["study"])] if model_study else []
    return studies + covariate_columns(sheet, samples)


def _contrast_name(sheet: Sheet, prefix: str, treatment: str) -> str:
    return f"{prefix}_{safe_name(treatment)}" if sheet.samples["condition"].nunique() > 2 else prefix


def _where(sheet: Sheet, group: str) -> str:
    return sheet.name if group == NO_GROUP else f"{sheet.name}, group {group}"


def _require_both_sides(sheet: Sheet, group: str, samples: pd.DataFrame) -> None:
    if sheet.control not in samples["condition"].array or samples["condition"].nunique() < 2:
        raise InputError(
            f"{_where(sheet, group)}: there must be both {sheet.control} and treated samples.\n"
            + _cross_table(sheet.samples, ["group"])
        )


def _confounded(sheet: Sheet, group: str) -> InputError:
    samples = sheet.samples[sheet.samples["group"] == group]
    factors = [name for name in ["study", *sheet.covariates] if samples[name].nunique() > 1]
    named = " and ".join("study (or batch)" if name == "study" else name for name in factors)
    return InputError(
        f"{_where(sheet, group)}: the effect of condition cannot be told apart from that of {named}. "
        f"Treated samples need {sheet.control} samples that share their {named}.\n" + _cross_table(samples, factors)
    )


def _group_design(sheet: Sheet, group: str, samples: pd.DataFrame, treatments: list[str], model_study: bool) -> Design:
    where = _where(sheet, group)
    condition = samples["condition"]
    if sheet.control not in condition.array:
        raise _confounded(sheet, group)
    tested = indicators(condition, sheet.control)
    matrix = independent_columns([*_nuisance(sheet, samples, model_study), tested])
    if not tested.columns.isin(matrix.columns).all():
        raise _confounded(sheet, group)
    if len(matrix) <= matrix.shape[1]:
        raise InputError(
            f"{where}: {len(matrix)} samples leave no replicates for a design of {matrix.shape[1]} terms. "
            "Add replicates, or drop a covariate.\n" + _cross_table(samples, ["study"])
        )
    contrasts = [
        Contrast(
            _contrast_name(sheet, f"de_{safe_name(group)}", treatment),
            f"condition={treatment}",
            samples.index[condition.isin([sheet.control, treatment])].tolist(),
            treatment,
        )
        for treatment in treatments
    ]
    return Design(matrix, contrasts)


def _interaction_design(
    sheet: Sheet, samples: pd.DataFrame, treatments: list[str], second_group: str, model_study: bool
) -> Design | None:
    treated = indicators(samples["condition"], sheet.control)
    differently = treated.mul(samples["group"] == second_group, axis=0).add_prefix("interaction:")
    blocks = [*_nuisance(sheet, samples, model_study), indicators(samples["group"]), treated, differently]
    matrix = independent_columns(blocks)
    contrasts = [
        Contrast(
            _contrast_name(sheet, "interaction", treatment),
            column,
            samples.index[samples["condition"].isin([sheet.control, treatment])].tolist(),
            treatment,
        )
        for treatment in treatments
        if (column := f"interaction:condition={treatment}") in matrix
    ]
    return Design(matrix, contrasts) if contrasts else None


def _cross_table(samples: pd.DataFrame, factors: list[str]) -> str:
    return pd.crosstab([samples[name] for name in factors], samples["condition"]).to_string()


def correctable_samples(samples: pd.DataFrame) -> pd.DataFrame:
    """Without one-sample studies, in which the study cannot be told from the sample."""
    return samples[samples["study"].duplicated(keep=False)]
