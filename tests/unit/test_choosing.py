from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.core.catalogue import Catalogue
from stressrank.interpret.choosing import describe_ranking, shortlist
from stressrank.interpret.enrichment import Processes, enrich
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


def test_enrichment_lists_genes_marks_repeats_and_drops_the_root():
    terms = pd.DataFrame({"term": ["GO:0008150", "GO:1", "GO:2", "GO:3", "GO:4"], "name": list("rabcd")})
    carriers = [range(12), range(10), range(9), range(10, 20), range(400)]
    member = sparse.csr_array(np.column_stack([np.isin(np.arange(400), own) for own in carriers]))
    names = np.array([f"g{number}" for number in range(400)])
    table = enrich(Processes(member, terms, []), np.arange(400), np.zeros(400, bool), names)
    table = table.query("genes == 'new candidates'").set_index("term")
    assert table["repeats"].to_dict() == {"GO:1": "", "GO:3": "", "GO:2": "GO:1"}
    assert table.loc["GO:2", "gene_ids"] == ", ".join(names[:9])
