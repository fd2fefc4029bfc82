import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stressrank.errors import InputError
from stressrank.io.ids import GeneIndex, read_id_map, union_of, without_isoform
from stressrank.io.spelling import spell_like

RAP = ["Os01g0100100", "Os01g0100200", "Os01g0100300", "Os01g0100400"]
MAP = (
    "Os01g0100100\tLOC_Os01g01010.1,LOC_Os01g01010.2\nOs01g0100200\tLOC_Os01g01020.1,LOC_Os01g01030.1\n"
    "Os01g0100300\tLOC_Os01g01030.1\nOs01g0100400\tNone\nNone\tLOC_Os01g01099.1\n"
)


@pytest.mark.parametrize(
    ("identifier", "gene"),
    [
        ("AT1G01010.2", "AT1G01010"),
        ("Os01t0100100-01", "Os01g0100100"),
        ("Zm00001eb000010_T001", "Zm00001eb000010"),
        ("Solyc01g005000.3.1", "Solyc01g005000"),
        ("Glyma.01G000100.1.p", "Glyma.01G000100"),
        ("Bra000008.1-P", "Bra000008"),
        ("gene:TraesCS1A02G000100", "TraesCS1A02G000100"),
        ("g12.t1", "g12"),
        ("MSTRG.12", "MSTRG.12"),
        ("BraA01g000010.3C", "BraA01g000010.3C"),
    ],
)
def test_isoform_suffixes(identifier, gene):
    assert without_isoform(identifier) == gene


def test_a_many_to_many_map_links_one_step_only(write):
    index = GeneIndex(RAP, read_id_map(write(MAP)))
    assert index.find("loc_os01g01010") == (0,)
    assert index.find("LOC_Os01g01030.3") == (1, 2)
    assert index.find("LOC_Os01g01020") == (1,)
    assert index.find("LOC_Os01g01099") == index.find("None") == ()


def test_an_id_that_fits_two_genes_by_case_or_stem_matches_neither():
    index = GeneIndex(["abc1", "ABC1", "ctg12345.1", "ctg12345.2"])
    assert index.find("ABC1") == (1,)
    assert index.find("Abc1") == index.find("ctg12345.3") == ()


def test_a_join_counts_matches_and_lists_the_rest():
    _, match = GeneIndex(RAP).join(pd.Series(["OS01G0100100", "Os01g0100100.1", "nothing", "nothing"]), "list")
    assert (match.ids, match.matched, match.genes, match.unmatched) == (3, 2, 1, ["nothing"])


def test_another_id_system_stops_the_run_and_names_the_remedy():
    with pytest.raises(InputError, match=r"features.csv: 0 of 1 IDs.*LOC_Os01g01010.*--id_map"):
        GeneIndex(RAP).join(pd.Series(["LOC_Os01g01010"]), "features.csv")


def test_a_second_source_adds_only_its_new_genes():
    index = union_of([("a", pd.Series(RAP[:2])), ("b", pd.Series([RAP[1].upper(), RAP[2]]))], [])
    assert index.genes == RAP[:3]


def test_all_genes_are_spelt_as_the_labels_spell_them(write):
    assert spell_like(GeneIndex([f"{gene.upper()}.1" for gene in RAP]), pd.Series(RAP[:1])) == RAP
    in_msu = spell_like(GeneIndex(RAP, read_id_map(write(MAP))), pd.Series(["LOC_Os01g01010"]))
    assert in_msu == ["LOC_Os01g01010", "LOC_Os01g01020", "LOC_Os01g01030", "Os01g0100400"]


@given(st.lists(st.integers(0, 99999), min_size=1, unique=True), st.randoms())
def test_any_spelling_finds_its_own_gene_and_no_other(numbers, random):
    genes = [f"At1g{number:05d}" for number in numbers]
    spelt = [random.choice([str.upper, str.lower, str])(gene) + random.choice(["", ".1", ".12"]) for gene in genes]
    index = GeneIndex(genes)
    assert index.pairs(spelt).to_numpy().tolist() == [[row, row] for row in range(len(genes))]
    assert len(set(spell_like(index, pd.Series(spelt[::2])))) == len(genes)
