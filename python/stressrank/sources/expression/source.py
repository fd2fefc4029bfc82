"""Differential expression, from this run's tests or from the user's tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.core.blocks import Baseline, Block, Columns, Responses, StressResponses
from stressrank.core.parameters import Group, from_pipeline, from_protocol, several_files
from stressrank.errors import InputError, Problems
from stressrank.io.de_tables import DeTable, read_de_table
from stressrank.io.files import stem
from stressrank.io.findings import Findings
from stressrank.io.identity import Listing
from stressrank.io.ids import GeneIndex
from stressrank.sources.expression.design import TREATMENT
from stressrank.sources.expression.regulation import regulation
from stressrank.sources.expression.summaries import Comparison, by_stress, mean_response, significant_change, summarise
from stressrank.sources.joining import per_gene, read_step_result, says_nothing
from stressrank.sources.source import ColumnChooser, Source

# With more, their columns would outnumber all other evidence.
_MAX_COMPARISONS_SHOWN_APART = 6


@dataclass(frozen=True)
class Expression(Source):
    """The paper's four columns for each comparison. With many comparisons, a few summaries for each stress."""

    name = "expression"
    description = "differential expression"
    lists_genes = True

    de_table: Sequence[Path] = several_files(
        "Finished tables of fold changes, such as DESeq2's, edgeR's or Cuffdiff's, in place of counts.",
        group=Group.EXPRESSION,
    )
    response_tests: Sequence[Path] = from_pipeline("From `stressrank de`.")
    interaction_tests: Sequence[Path] = from_pipeline("From `stressrank de`.")
    # Adds the Wald statistics and the interactions.
    extended_features: bool = from_protocol("expression", default=True)
    summarise: bool = from_protocol("expression", default=True)

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        comparisons = self._comparisons(genes, findings)
        treated = [one for one in comparisons if not one.is_interaction]
        of_stresses = by_stress(treated)
        if self.summarise and len(treated) > _MAX_COMPARISONS_SHOWN_APART:
            interactions = self._columns([one for one in comparisons if one.is_interaction])
            summaries = summarise(treated)
            columns = Columns(
                summaries.table.join(interactions.table),
                file_names=interactions.file_names,
                subjects=summaries.subjects | interactions.subjects,
                changes=summaries.changes | interactions.changes,
            )
            counts = ", ".join(f"{stress} {len(own)}" for stress, own in of_stresses.items())
            findings.notes.append(f"The comparisons were summarised by the stress that their names give: {counts}.")
        else:
            columns = self._columns(comparisons)

        responses = {one.name: one.results for one in treated}
        fold_changes = pd.DataFrame({name: results["log2FoldChange"] for name, results in responses.items()})
        padj = pd.DataFrame({name: results["padj"] for name, results in responses.items()})
        pvalue = pd.DataFrame({name: results.get("pvalue", results["padj"]) for name, results in responses.items()})
        return [
            columns,
            StressResponses(
                pd.DataFrame({stress: mean_response(own) for stress, own in of_stresses.items()}),
                pd.DataFrame({stress: significant_change(own) for stress, own in of_stresses.items()}),
            ),
            Responses(fold_changes, pvalue, padj),
            Baseline("absolute fold change", fold_changes.abs().max(axis=1).to_numpy()),
        ]

    def check_alone(self, problems: Problems) -> None:
        for path in self.de_table:
            with problems.collect():
                read_de_table(path)

    def listings(self, choose_column: ColumnChooser, problems: Problems) -> list[Listing]:
        listings = []
        for path in self.de_table:
            with problems.collect():
                table = read_de_table(path)
                listings.append(table.listing(_gene_column(table, choose_column)))
        return listings

    def _comparisons(self, genes: GeneIndex, findings: Findings) -> list[Comparison]:
        names = iter(_distinct_names([*self.response_tests, *self.interaction_tests, *self.de_table]))
        comparisons = []
        for path in self.response_tests:
            results = read_step_result(path, genes)
            comparisons.append(Comparison(next(names), results, results.attrs.get(TREATMENT, "")))
        for path in self.interaction_tests:
            comparisons.append(Comparison(next(names), read_step_result(path, genes), is_interaction=True))
        for path in self.de_table:
            name = next(names)
            for part, results in _users_results(path, genes, findings).items():
                comparisons.append(Comparison(f"{name}_{part}" if part else name, results))
        return comparisons

    def _columns(self, comparisons: list[Comparison]) -> Columns:
        columns = {}
        file_names = {}
        depth_dependent = []
        subjects = {}
        changes = {}
        for comparison in comparisons:
            change = f"{'difference' if comparison.is_interaction else 'log2_fold_change'}_{comparison.name}"
            subjects[change] = comparison.setting
            for measure, values in self._measures(comparison).items():
                column = f"{measure}_{comparison.name}"
                columns[column] = values
                file_names[column] = comparison.name
                if measure == "base_mean":
                    depth_dependent.append(column)
                    subjects[column] = "mean read count"
                else:
                    changes[column] = change
        table = pd.DataFrame(columns)
        return Columns(table, [], file_names, depth_dependent, subjects=subjects, changes=changes)

    def _measures(self, comparison: Comparison) -> dict[str, pd.Series]:
        results = comparison.results
        measures = {}
        if self.extended_features and "stat" in results:
            measures["wald"] = results["stat"]
        if comparison.is_interaction:
            if self.extended_features:
                measures["difference"] = results["log2FoldChange"]
            return measures

        if "baseMean" in results:
            measures["base_mean"] = results["baseMean"]
        direction = regulation(results)
        measures["log2_fold_change"] = results["log2FoldChange"]
        measures["up"] = direction.clip(lower=0).abs()
        measures["down"] = direction.clip(upper=0).abs()
        return measures


def _distinct_names(paths: Sequence[Path]) -> list[str]:
    names: list[str] = []
    for path in paths:
        name = stem(path).removeprefix("de_")
        while name in names:
            name += "_2"
        names.append(name)
    return names


def _gene_column(table: DeTable, choose_column: ColumnChooser) -> pd.Series:
    """The table's own gene IDs. Where it has probes instead, another column may name the genes."""
    if table.names_genes:
        return table.ids[0]
    probes, *others = table.ids
    return choose_column([ids for ids in [*others, probes] if (ids != "").any()])


def _users_results(path: Path, genes: GeneIndex, findings: Findings) -> dict[str, pd.DataFrame]:
    """By the name of the comparison, which is empty where the table has only one."""
    table = read_de_table(path)
    ids = genes.best_of(table.ids)
    pairs, match = genes.join(ids, path.name)
    findings.matches.append(match)

    by_comparison = {}
    for name, values in table.comparisons.items():
        is_in_comparison = ids.index.isin(values.index)
        own_pairs = pairs[is_in_comparison[pairs["row"]]]
        of_all_rows = values.reindex(ids.index)
        # Of several probes or IDs for one gene, the most significant speaks for it.
        by_significance = np.argsort(of_all_rows["padj"].to_numpy()[own_pairs["row"]], kind="stable")
        results = per_gene(of_all_rows, own_pairs.iloc[by_significance].drop_duplicates("gene"), len(genes))
        if says_nothing(results["log2FoldChange"].nunique(), match.genes):
            raise InputError(f"{path.name} has the same fold change for every gene, or none, so it is no evidence.")
        by_comparison[name] = results
    return by_comparison
