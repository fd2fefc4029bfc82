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
from stressrank.io.labels import read_labels
from stressrank.io.spelling import spell_like
from stressrank.io.stress_names import OTHER, check_stress_names
from stressrank.saved.folder import TOP_FILES
from stressrank.settings.inputs import Inputs

MAX_STRESSES = 50
_UNMATCHED_NAMED = 40
_TAKEN_FOLDERS = TOP_FILES | {
    "code.zip",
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
    assert inputs.labels
    name = inputs.labels.name
    wanted = list(dict.fromkeys(stress.lower() for stress in inputs.stress))
    rows = read_labels(inputs.labels, wanted, index)
    pairs, match = index.join(rows["gene_id"], name)
    checked.findings.matches.append(match)
    known: dict[str, list[int]] = {stress: [] for stress in sorted(rows["stress"].unique())}
    for stress, genes in pairs["gene"].groupby(rows["stress"].to_numpy()[pairs["row"]]):
        known[stress] = sorted(set(genes.tolist()))
    sizes = {stress: len(genes) for stress, genes in known.items()}

    problems = Problems()
    with problems.collect():
        check_stress_names(Counter(rows["stress"]), MIN_GENES, name)
    to_rank = wanted
    with problems.collect():
        to_rank = wanted or _with_enough_genes(sizes, name)
    if not wanted and (few := [stress for stress in known if stress not in (*to_rank, OTHER)]):
        checked.findings.notes.append(f"Not ranked, having under {MIN_GENES} known genes: {examples(few, 12)}.")
    if len(to_rank) > MAX_STRESSES:
        problems.add(
            f"{name} has {len(to_rank)} stresses, and one run ranks up to {MAX_STRESSES}. Name some with --stress."
        )
    set_aside = []
    if checked.protocol.labels.single_stress:
        stresses = Counter(gene for stress, genes in known.items() if stress != OTHER for gene in genes)
        set_aside = sorted(gene for gene, count in stresses.items() if count > 1)
        checked.findings.notes.append(f"{len(set_aside):,} genes of several stresses were not trained or tested on.")
    given_ids = spell_like(index, rows["gene_id"])
    unmatched = _on_unmatched(rows, match)
    checked.findings.notes += [sentence for stress, sentence in unmatched.items() if stress in to_rank]
    labels = Labels(
        index.genes, known, to_rank, index.twins(), set_aside, given_ids if any(given_ids) else [], unmatched
    )
    folders = [safe_name(stress) for stress in to_rank]
    for stress, folder in zip(to_rank, folders, strict=True):
        if stress not in known:
            guess = "".join(f" Did you mean {close}?" for close in get_close_matches(stress, known, 1))
            problems.add(f"--stress {stress} is not in {name}, which has {_listed(sizes)}.{guess}")
        elif folder in _TAKEN_FOLDERS or folders.count(folder) > 1:
            problems.add(f"{name}: the name '{stress}' is taken by another output folder. Rename the stress.")
    problems.raise_if_any()
    checked.labels = labels
    checked.stresses = to_rank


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
    _with_enough_genes(Counter(stresses), inputs.labels.name)


def _with_enough_genes(sizes: dict[str, int], source: str) -> list[str]:
    if enough := [stress for stress, size in sizes.items() if stress != OTHER and size >= MIN_GENES]:
        return enough
    raise InputError(
        f"{source}: no stress has {MIN_GENES} known genes among the genes to rank. It has {_listed(sizes)}."
    )


def _listed(sizes: dict[str, int]) -> str:
    return examples((f"{stress} ({size})" for stress, size in sizes.items()), 12)
