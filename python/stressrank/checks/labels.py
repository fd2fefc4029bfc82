"""Labels joined to the genes, and which stresses have enough of them."""

from difflib import get_close_matches

import numpy as np

from stressrank.checks.inputs import Checked, Inputs
from stressrank.errors import Problems, examples
from stressrank.io.files import safe_name
from stressrank.io.ids import GeneIndex
from stressrank.io.labels import OTHER, Labels, read_labels
from stressrank.io.spelling import spell_like
from stressrank.learn.background import MIN_GENES, choose_background

_TAKEN_FOLDERS = {
    "alignments",
    "counts",
    "expression",
    "features",
    "figures",
    "model",
    "motifs",
    "multiqc",
    "pipeline_info",
    "report.html",
}


def check_labels(inputs: Inputs, index: GeneIndex, checked: Checked) -> None:
    assert inputs.labels
    name = inputs.labels.name
    wanted = list(dict.fromkeys(stress.lower() for stress in inputs.stress))
    rows = read_labels(inputs.labels, wanted)
    pairs, match = index.join(rows["gene_id"], name)
    checked.findings.matches.append(match)
    known: dict[str, list[int]] = {stress: [] for stress in sorted(rows["stress"].unique())}
    for stress, genes in pairs["gene"].groupby(rows["stress"].to_numpy()[pairs["row"]]):
        known[stress] = sorted(set(genes.tolist()))
    sizes = examples((f"{stress} ({len(genes)})" for stress, genes in known.items()), 12)

    problems = Problems()
    to_rank = wanted or [stress for stress in known if stress != OTHER and len(known[stress]) >= MIN_GENES]
    if not to_rank:
        problems.add(f"{name}: no stress has {MIN_GENES} known genes among the genes to rank. It has {sizes}.")
    if not wanted and (few := [stress for stress in known if stress not in (*to_rank, OTHER)]):
        checked.findings.notes.append(f"Not ranked, having under {MIN_GENES} known genes: {examples(few, 12)}.")
    labels = Labels(spell_like(index, rows["gene_id"]), known, to_rank, index.twins())
    folders = [safe_name(stress) for stress in to_rank]
    for stress, folder in zip(to_rank, folders, strict=True):
        if stress not in known:
            guess = "".join(f" Did you mean {close}?" for close in get_close_matches(stress, known, 1))
            problems.add(f"--stress {stress} is not in {name}, which has {sizes}.{guess}")
        elif folder in _TAKEN_FOLDERS or folders.count(folder) > 1:
            problems.add(f"{name}: the name '{stress}' is taken by another output folder. Rename the stress.")
        else:
            with problems.collect():
                requested = inputs.background or checked.protocol.learning.background
                choose_background(requested, labels.classes(stress), np.ones(len(index), bool), stress)
    problems.raise_if_any()
    checked.labels = labels
