"""Which stress each comparison is about, and what a stress's comparisons say together."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from stressrank.core.blocks import Columns
from stressrank.core.scales import Scales
from stressrank.io.files import safe_name
from stressrank.io.samples import NO_GROUP
from stressrank.io.stress_names import OTHER, stresses_named_in
from stressrank.sources.expression.regulation import MAX_ADJUSTED_P, regulation


@dataclass(frozen=True)
class Comparison:
    """`results` has DESeq2's headings, and a row for each gene to rank."""

    name: str
    results: pd.DataFrame
    # The sample sheet's condition, where the comparison is the run's own.
    treatment: str = ""
    # Whether it compares two groups' responses, and is not itself a response.
    is_interaction: bool = False

    @property
    def stresses(self) -> list[str]:
        """Two, for a combined treatment."""
        return stresses_named_in(self.treatment) or stresses_named_in(self.name) or [self.treatment.lower() or OTHER]

    @property
    def setting(self) -> str:
        """For a reason, such as `under drought in tolerant`."""
        if self.is_interaction:
            return "in one group's response than in the other's"
        if not self.treatment:
            return f"in {self.name.replace('_', ' ')}"
        group = self.name.removesuffix(f"_{safe_name(self.treatment)}")
        return f"under {self.treatment}" if group == NO_GROUP else f"under {self.treatment} in {group}"


def by_stress(comparisons: Sequence[Comparison]) -> dict[str, list[Comparison]]:
    grouped: dict[str, list[Comparison]] = {}
    for comparison in comparisons:
        for stress in comparison.stresses:
            grouped.setdefault(stress, []).append(comparison)
    return dict(sorted(grouped.items()))


def mean_response(comparisons: Sequence[Comparison]) -> pd.Series:
    """The mean normal score, so that a deep study counts no more than a shallow one. Up is positive."""
    statistics = [one.results.get("stat", one.results["log2FoldChange"]) for one in comparisons]
    return pd.concat(map(_normal_scores, statistics), axis=1).mean(axis=1)


def significant_change(comparisons: Sequence[Comparison]) -> pd.Series:
    changes = [one.results["log2FoldChange"] * (one.results["padj"] < MAX_ADJUSTED_P) for one in comparisons]
    return pd.concat(changes, axis=1).median(axis=1)


def summarise(comparisons: Sequence[Comparison]) -> Columns:
    """A few columns for each stress, however many comparisons there are. Each is over those that have the gene."""
    columns = {}
    subjects = {"expression_percentile": "percentile of expression"}
    changes: dict[str, str] = {}
    for stress, own in by_stress(comparisons).items():
        fold_changes = pd.concat([one.results["log2FoldChange"] for one in own], axis=1)
        directions = pd.concat([regulation(one.results) for one in own], axis=1)
        tested = fold_changes.count(axis=1)
        columns[f"mean_response_{stress}"] = mean_response(own)
        median = f"median_log2_fold_change_{stress}"
        columns[median] = fold_changes.median(axis=1)
        columns[f"share_of_studies_up_{stress}"] = (directions > 0).sum(axis=1) / tested
        columns[f"share_of_studies_down_{stress}"] = (directions < 0).sum(axis=1) / tested
        changes |= dict.fromkeys([median, f"mean_response_{stress}"], median)
        subjects[median] = f"in the median of {len(own)} {stress} comparisons"
        subjects[f"share_of_studies_up_{stress}"] = f"share of {stress} studies in which it rises"
        subjects[f"share_of_studies_down_{stress}"] = f"share of {stress} studies in which it falls"
    levels = [one.results["baseMean"].rank(pct=True) for one in comparisons if "baseMean" in one.results]
    if levels:
        columns["expression_percentile"] = 100 * pd.concat(levels, axis=1).mean(axis=1)
    return Columns(pd.DataFrame(columns), subjects=subjects, changes=changes)


def _normal_scores(values: pd.Series) -> pd.Series:
    table = values.to_frame("values")
    scores = Scales.of(table, flag_missing=False).apply(table)[:, 0]
    return pd.Series(scores, values.index, float).where(values.notna())
