from dataclasses import replace

import numpy as np
import pandas as pd

from stressrank.core.catalogue import Catalogue
from stressrank.interpret.choosing import describe_ranking, shortlist
from stressrank.interpret.paralogues import near_identical
from stressrank.io.proteins import AMINO_ACIDS
from support.species import diverged


def test_the_shortlist_repeats_no_family_no_known_relative_and_no_near_copy():
    ids = list("abcdefgh")
    ranking = pd.DataFrame(
        {
            "gene_id": ids,
            "rank": range(1, 9),
            "known": [1, 0, 0, 0, 0, 0, 0, 0],
            "reasons": "",
            "nearest_known": ["", "a", "", "a", "a", "", "", ""],
            "likeness": [np.nan, 0.9, np.nan, 0.8, 0.1, np.nan, np.nan, np.nan],
        }
    )
    catalogue = Catalogue.of_ids(ids)
    genes = catalogue.genes.assign(family=[1, 1, 1, 2, 3, 4, 5, 6], paralogues=[[]] * 5 + [["g"], ["f"], []])
    described = describe_ranking(ranking, replace(catalogue, genes=genes), {"salt": [0], "cold": [0, 7]}, "salt")
    assert shortlist(described)["gene_id"].tolist() == ["b", "e", "f", "h"]
    assert described["also_known_for"].tolist() == ["cold", *[""] * 6, "cold"]


def test_near_copies_are_told_from_family_members():
    rng = np.random.default_rng(0)
    ancestors = ["".join(rng.choice(list(AMINO_ACIDS), 400)) for _ in range(100)]
    copies = [diverged(letters, 0.04, rng) for letters in ancestors]
    cousins = [diverged(letters, 0.25, rng) for letters in ancestors]
    pairs = near_identical([*ancestors, *copies, *cousins, "", "MKV"])
    assert set(zip(*pairs.nonzero(), strict=True)) == {(n, (n + 100) % 200) for n in range(200)}
