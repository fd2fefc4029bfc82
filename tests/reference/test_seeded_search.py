"""The search in a whole proteome, against aligning every pair."""

import numpy as np
import pyopal
import pytest

from stressrank.io.proteins import read_proteins
from stressrank.sources.proteins.alignment import Aligner
from stressrank.sources.proteins.repeats import mask_repeats
from stressrank.sources.proteins.scoring import bits
from stressrank.sources.proteins.seeded_search import SeededSearcher, identity
from support.machine import real_data


@pytest.fixture(scope="module")
def proteins():
    rice = list(read_proteins(real_data("rice") / "proteins_partial.faa.gz").sequences.values())
    cabbage = list(read_proteins(real_data("cabbage") / "proteins.faa").sequences.values())[::10]
    return cabbage, rice


def test_it_finds_the_best_hit_and_none_for_shuffled_proteins(proteins):
    queries, references = proteins
    searcher = SeededSearcher(dict(enumerate(references)))
    found = searcher.search(dict(enumerate(queries))).groupby("gene")["bits"].max().reindex(range(len(queries)))
    every_pair = Aligner([*map(mask_repeats, references)])
    best = np.array([bits(every_pair.scores(mask_repeats(query))).max() for query in queries])
    assert np.sum(best >= 100) > 60 and np.mean(found[best >= 100] == best[best >= 100]) > 0.9

    rng = np.random.default_rng(0)
    assert searcher.search({n: "".join(rng.permutation(list(query))) for n, query in enumerate(queries)}).empty


def test_identity_is_that_of_opals_alignment(proteins):
    queries, references = proteins
    hits = SeededSearcher(dict(enumerate(references))).search(dict(enumerate(queries[:40])))
    opal = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)
    for gene, row, _ in hits.nlargest(30, "bits").itertuples(index=False):
        steps = opal.align(queries[gene], pyopal.Database([references[row]]), mode="full", algorithm="sw")[0].alignment
        assert identity(queries[gene], references[row]) == pytest.approx(steps.count("M") / len(steps), abs=0.01)
