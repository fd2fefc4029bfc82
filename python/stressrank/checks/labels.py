"""Labels joined to the genes, and which stresses have enough of them."""

from collections import Counter
from difflib import get_close_matches

import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.core.background import MIN_GENES
from stressrank.core.labels import Labels
from stressrank.errors import InputError, Problems, examples
from stressrank.io.files import safe_name
from stressrank.io.ids import GeneIndex, Match
from stressrank.io.labels import read_label_details, read_labels
from stressrank.io.spelling import spell_like
from stressrank.io.stress_names import OTHER, check_stress_names
from stressrank.saved.folder import TOP_FILES
from stressrank.settings.inputs import Inputs
from stressrank.sources.references.reading import stresses_of_reference
from stressrank.sources.references.reference import no_rows

MAX_STRESSES = 50
_UNMATCHED_NAMED = 40
_TAKEN_FOLDERS = TOP_FILES | {
    "code.zip",
    "all_stresses.tsv",
    "simulated_inputs",
    "alignments",
    "counts",
    "expression",
    "features",
    "figures",
    "model",
    "motifs",
    "multiqc",
    "pipeline_info",
    "previous",
    "report.html",
}


def check_labels(inputs: Inputs, index: GeneIndex, checked: Checked) -> None:
    name = inputs.labels.name if inputs.labels else "the references"
    wanted = list(dict.fromkeys(stress.lower() for stress in inputs.stress))
    rows = _label_rows(inputs, wanted, index, checked)
    pairs, match = index.join(rows["gene_id"], name) if len(rows) else (index.pairs([]), None)
    joined = rows.iloc[pairs["row"]].assign(gene=pairs["gene"].to_numpy())
    borrowed = {stress for reference in checked.species for stress in stresses_of_reference(reference)}
    known = _genes_by_stress(joined, sorted({*rows["stress"], *borrowed}))
    sizes = {stress: len(genes) for stress, genes in known.items()}

    problems = Problems()
    with problems.collect():
        # A slip in a reference's stress must be caught too, however few genes have it.
        check_stress_names(Counter(rows["stress"]) + Counter(dict.fromkeys(borrowed, MIN_GENES)), MIN_GENES, name)
    to_rank = wanted
    with problems.collect():
        to_rank = wanted or _rankable(sizes, borrowed, name)
    _check_stresses(to_rank, sizes, name, problems)
    problems.raise_if_any()

    notes = checked.findings.notes
    too_few = [stress for stress in known if stress not in (*to_rank, OTHER)]
    if too_few and not wanted:
        notes.append(f"Not ranked, having under {MIN_GENES} known genes: {examples(too_few, 12)}.")
    set_aside = []
    if checked.protocol.labels.single_stress:
        set_aside = _genes_of_several_stresses(known)
        notes.append(f"{len(set_aside):,} genes of several stresses were not trained or tested on.")
    unmatched = {}
    if match:
        checked.findings.matches.append(match)
        unmatched = _on_unmatched(rows.drop_duplicates(["gene_id", "stress"]), match)
        notes += [sentence for stress, sentence in unmatched.items() if stress in to_rank]

    given_ids = spell_like(index, rows["gene_id"]) if len(rows) else []
    cut_year, later = _later_discoveries(joined, inputs.cut_year, name)
    checked.stresses = to_rank
    checked.labels = Labels(
        gene_ids=index.genes,
        known=known,
        to_rank=to_rank,
        twins=index.twins(),
        set_aside=set_aside,
        given_ids=given_ids if any(given_ids) else [],
        unmatched=unmatched,
        cut_year=cut_year,
        later=_genes_by_stress(later, sorted(set(later["stress"]))),
    )


def _label_rows(inputs: Inputs, wanted: list[str], index: GeneIndex, checked: Checked) -> pd.DataFrame:
    tables = [no_rows(gene_id="str", stress="str", year=float), *checked.labels_of_references]
    if inputs.labels:
        tables.append(read_label_details(inputs.labels, wanted, index))
    return pd.concat(tables, ignore_index=True)


def _genes_by_stress(rows: pd.DataFrame, stresses: list[str]) -> dict[str, list[int]]:
    return {stress: sorted(set(rows["gene"][rows["stress"] == stress].tolist())) for stress in stresses}


def _genes_of_several_stresses(known: dict[str, list[int]]) -> list[int]:
    stresses = Counter(gene for stress, genes in known.items() if stress != OTHER for gene in genes)
    return sorted(gene for gene, count in stresses.items() if count > 1)


def _later_discoveries(rows: pd.DataFrame, cut_year: int | None, source: str) -> tuple[int | None, pd.DataFrame]:
    """The cut year, and the labels that came after it. A label with no year counts as an early one."""
    first_known = rows.assign(year=rows["year"].fillna(0)).sort_values("year").drop_duplicates(["gene", "stress"])
    years = first_known["year"][first_known["year"] > 0]
    if cut_year and not (years > cut_year).any():
        raise InputError(f"--cut_year {cut_year}: no known gene in {source} has a later `year`.")
    if years.nunique() > 1:
        before_last = years[years < years.max()].max()
        cut_year = cut_year or int(min(years.median(), before_last))
    if not cut_year:
        return None, first_known.head(0)
    return cut_year, first_known[first_known["year"] > cut_year]


def _check_stresses(to_rank: list[str], sizes: dict[str, int], source: str, problems: Problems) -> None:
    if len(to_rank) > MAX_STRESSES:
        problems.add(
            f"{source} has {len(to_rank)} stresses, and one run ranks up to {MAX_STRESSES}. Name some with --stress."
        )
    folders = [safe_name(stress) for stress in to_rank]
    for stress, folder in zip(to_rank, folders, strict=True):
        if stress not in sizes:
            guess = "".join(f" Did you mean {close}?" for close in get_close_matches(stress, sizes, 1))
            problems.add(f"--stress {stress} is not in {source}, which has {_listed(sizes)}.{guess}")
        elif folder in _TAKEN_FOLDERS or folders.count(folder) > 1:
            problems.add(f"{source}: the name '{stress}' is taken by another output folder. Rename the stress.")


def _on_unmatched(rows: pd.DataFrame, match: Match) -> dict[str, str]:
    sentences = {}
    for stress, ids in rows[rows["gene_id"].isin(match.unmatched)].groupby("stress")["gene_id"]:
        # Ambiguous names come first, since the user can settle those at once.
        named = [f"{name} (could be {examples(match.ambiguous[name])})" for name in ids if name in match.ambiguous]
        named += [name for name in ids if name not in match.ambiguous]
        sentences[stress] = (
            f"Of the known {stress} genes in {match.source}, {len(ids):,} matched no gene, so they may come back as "
            f"new candidates: {examples(named, _UNMATCHED_NAMED)}. Write their gene IDs, or give them in --id_map."
        )
    return sentences


def check_labels_alone(inputs: Inputs) -> None:
    """What can be told where another fault hides the genes to rank."""
    assert inputs.labels
    stresses = read_labels(inputs.labels, list(inputs.stress))["stress"]
    check_stress_names(Counter(stresses), MIN_GENES, inputs.labels.name)
    if not inputs.reference:
        _rankable(Counter(stresses), set(), inputs.labels.name)


def _rankable(sizes: dict[str, int], borrowed: set[str], source: str) -> list[str]:
    """The stresses with enough known genes, here or in a reference."""
    enough = [stress for stress, size in sizes.items() if stress != OTHER and (size >= MIN_GENES or stress in borrowed)]
    if not enough:
        raise InputError(
            f"{source}: no stress has {MIN_GENES} known genes among the genes to rank. It has {_listed(sizes)}. With "
            "fewer, add other species' by --reference arabidopsis,rice."
        )
    return enough


def _listed(sizes: dict[str, int]) -> str:
    return examples((f"{stress} ({size})" for stress, size in sizes.items()), 12)
