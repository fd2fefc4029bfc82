import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stressrank.errors import InputError
from stressrank.evaluate.relatives import family_numbers
from stressrank.io.proteins import AMINO_ACIDS, parse_proteins, read_proteins
from stressrank.sources.proteins.descriptors import DESCRIPTORS, describe
from stressrank.sources.proteins.hits import ReferenceProteins
from stressrank.sources.proteins.homology import Searcher
from stressrank.sources.proteins.motifs import find_motifs
from stressrank.sources.proteins.repeats import mask_repeats
from stressrank.sources.proteins.scoring import self_bits
from support.machine import real_data
from support.peers import read

PAPERS_MOTIFS = {
    "cold": ["NTKFCYYNNY", "FCKSCRRYWT", "KALKCPRCNS"],
    "heat": ["YRKLALKYHP", "FVRQLNTYGF", "LPKYFKHNNF"],
    "drought": ["ERNRREKJNE", "IQTAFRGYLA", "QLTIFYGGKV"],
    "salt": ["SCRLRWCNQL", "TDNAVKNHWN", "FGNKWATIAR"],
}


def parse(text):
    return parse_proteins(text.splitlines(), "proteins.faa")


def random_proteins(number, length, seed=0):
    return ["".join(row) for row in np.random.default_rng(seed).choice(list(AMINO_ACIDS), (number, length))]


@pytest.mark.parametrize(
    "headers",
    [
        ("AT1G01010.1", "AT1G01010.2 | NAC"),
        ("P1 pep chromosome:1 gene:AT1G01010 transcript:T1", "P2 pep gene:AT1G01010"),
        ("NP_171609.1 [gene=NAC001] [locus_tag=AT1G01010]", "NP_171610.1 [locus_tag=AT1G01010]"),
        ("a gene=AT1G01010", "b gene=AT1G01010"),
        ("AT1G01010 isoform 1", "AT1G01010 isoform 2"),
        ("AT1G01010|AT1G01010.1", "AT1G01010|AT1G01010.2"),
        ("AT1G01010.1 locus=Chr1:100:900:+", "AT1G01010.2.p locus=scaffold00012"),
    ],
)
def test_the_longest_isoform_stands_for_its_gene(headers):
    assert parse(f">{headers[0]}\nMEL\n>{headers[1]}\nmeL\nKW*\n").sequences == {"AT1G01010": "MELKW"}


@pytest.mark.parametrize(
    "headers", [("Gene 1", "Gene 2"), ("XP_01.1 [gene=HSP70]", "XP_02.1 [gene=HSP70]"), ("Zmays|g1", "Zmays|g2")]
)
def test_proteins_that_only_share_a_word_stay_apart(headers):
    assert list(parse(f">{headers[0]}\nMEL\n>{headers[1]}\nMELKW\n").sequences.values()) == ["MEL", "MELKW"]


def test_a_stated_gene_needs_no_serial_number():
    assert parse(">mRNA3 gene=gene1\nMEL\n>mRNA4 gene=gene1\nMELKW\n").sequences == {"gene1": "MELKW"}


def test_stops_and_unusual_residues_are_flagged():
    proteins = parse(">a\nMASL.LET*\n>b\nMEUK.\n>c\n>sp|Q1|NAME\nMEL\n")
    assert proteins.sequences == {"a": "MASLXLET", "b": "MEUK", "Q1": "MEL"}
    assert [note.split("(")[1] for note in proteins.notes] == ["c).", "a).", "b).", "a, b, Q1)."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\n" + "ATGC" * 20, "holds DNA or RNA"),
        ("MEL\n", "line 1: FASTA starts"),
        (">a\nME%L", "holds '%'"),
        ("", "no sequences"),
        (">a\nMEL\n>a\nMKW", "line 3: another protein is named a"),
    ],
)
def test_what_is_not_protein_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@given(st.lists(st.text(AMINO_ACIDS + "XU", max_size=12), min_size=1, max_size=6), st.sampled_from(list(DESCRIPTORS)))
def test_descriptors_are_finite_and_do_not_depend_on_neighbours(sequences, kind):
    together = describe(sequences, kind)
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together, np.vstack([describe([one], kind) for one in sequences]), rtol=1e-6, atol=1e-7)


def test_a_protein_scores_its_own_bits_against_itself():
    proteins = random_proteins(3, 200) + random_proteins(1, 900)
    np.testing.assert_allclose(Searcher(proteins).search(proteins).diagonal(), self_bits(proteins), rtol=0.01)


def test_families_follow_shared_domains_and_not_repeats():
    domain, other, *tails = random_proteins(7, 60)
    proteins = [domain + tails[0], tails[1] + domain, other + "Q" * 60, tails[2] + "Q" * 60, domain + other[:40]]
    assert "QQQQ" not in mask_repeats(proteins[2])
    families = ReferenceProteins.of(dict(enumerate(proteins[:4]))).families(Searcher(proteins[:4]).search(proteins))
    assert pd.factorize(family_numbers(families.memberships, 5))[0].tolist() == [0, 0, 1, 2, 0]


def test_the_papers_motifs_are_found_and_none_in_shuffled_proteins():
    cabbage = real_data("cabbage")
    proteins = read_proteins(cabbage / "proteins.faa").sequences
    stress = read(cabbage / "labels.tsv")["stress"][list(proteins)]
    family = read(cabbage / "folds.tsv")["family"][list(proteins)]
    rng = np.random.default_rng(0)
    shuffled = ["".join(rng.permutation(list(letters))) for letters in proteins.values()]

    def overlap(a, b):
        return max(sum(x == y for x, y in zip("-" * 9 + a, "+" * shift + b, strict=False)) for shift in range(19))

    found = 0
    for name, published in PAPERS_MOTIFS.items():
        ours = find_motifs(list(proteins.values()), (stress == name).to_numpy(), family.to_numpy())
        found += sum(any(overlap(wanted, motif.consensus) >= 6 for motif in ours) for wanted in published)
        assert all(motif.families <= motif.proteins for motif in ours)
        assert find_motifs(shuffled, (stress == name).to_numpy(), family.to_numpy()) == []
    assert found >= 10
