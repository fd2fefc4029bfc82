import numpy as np
import pyopal
from hypothesis import given
from hypothesis import strategies as st

from stressrank.io.proteins import read_proteins
from stressrank.sources.proteins.alignment import MAX_SCORE, Aligner
from stressrank.sources.proteins.repeats import mask_repeats
from stressrank.sources.proteins.scoring import LETTERS
from support.machine import real_data

OPAL = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)


def opal_scores(query, references):
    return [hit.score for hit in OPAL.align(query, pyopal.Database(references), mode="score", algorithm="sw")]


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=6), min_size=2, max_size=70), st.integers(0, 99))
def test_scores_equal_opals_for_proteins_that_share_pieces(recipes, seed):
    rng = np.random.default_rng(seed)
    pieces = ["".join(rng.choice(list(LETTERS), size)) for size in (1, 2, 3, 9, 14, 31)]
    query, *references = ("".join(pieces[number] for number in recipe) for recipe in recipes)
    assert Aligner(references).scores(query).tolist() == opal_scores(query, references)


def test_scores_equal_opals_for_real_proteins():
    proteins = [*map(mask_repeats, read_proteins(real_data("cabbage") / "proteins.faa").sequences.values())]
    aligner = Aligner(proteins)
    for query in [*proteins[::200], max(proteins, key=len)]:
        assert aligner.scores(query).tolist() == opal_scores(query, proteins)


def test_a_score_too_high_to_hold_stops_at_the_limit():
    giant = "".join(np.random.default_rng(0).choice(list("WCHY"), 5000))
    scores = Aligner([giant, giant[:2000]]).scores(giant)
    assert scores.tolist() == [MAX_SCORE, *opal_scores(giant, [giant[:2000]])]
