import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stressrank.errors import InputError
from stressrank.io.id_map import read_id_map
from stressrank.io.identity import Listing, gather_genes
from stressrank.io.ids import GeneIndex, read_gene_index
from stressrank.io.proteins import AMINO_ACIDS
from stressrank.io.spelling import spell_like
from support.machine import real_data
from support.readers import checked

RAP = ["Os01g0100100", "Os01g0100200", "Os01g0100300", "Os01g0100400"]
MAP = (
    "Os01g0100100\tLOC_Os01g01010.1,LOC_Os01g01010.2\nOs01g0100200\tLOC_Os01g01020.1,LOC_Os01g01030.1\n"
    "Os01g0100300\tLOC_Os01g01030.1\nOs01g0100400\tNone\nNone\tLOC_Os01g01099.1\n"
)
# A gene and its isoforms, from a place `c`, a number `n` and an isoform `i`. Some systems have no isoforms.
SYSTEMS = {
    "Arabidopsis": ("AT{c}G{n:05}", "{gene}.{i}"),
    "rice, RAP-DB": ("Os{c:02}g{n:07}", "Os{c:02}t{n:07}-{i:02}"),
    "rice, MSU": ("LOC_Os{c:02}g{n:05}", "{gene}.{i}"),
    "wild rice": ("ONIVA{c:02}G{n:05}", "{gene}.{i}"),
    "wheat": ("TraesCS{c}A02G{n:06}", "{gene}.{i}"),
    "wheat, low confidence": ("TraesCS{c}B03G{n:07}LC", "{gene}.{i}"),
    "barley": ("HORVU.MOREX.r3.{c}HG{n:07}", "{gene}.{i}"),
    "maize": ("Zm0000{c}eb{n:06}", "{gene}_T{i:03}"),
    "maize proteins": ("GRMZM{c}G{n:06}", "{gene}_P{i:02}"),
    "sorghum": ("Sobic.{c:03}G{n:06}", "{gene}.{i}.p"),
    "millet": ("Seita.{c}G{n:06}", "{gene}.{i}.v2.2"),
    "soybean": ("Glyma.{c:02}G{n:06}", "{gene}.{i}.Wm82.a2.v1"),
    "cassava": ("Manes.{c:02}G{n:06}", "{gene}.{i}"),
    "tomato": ("Solyc{c:02}g{n:06}", "{gene}.3.{i}"),
    "potato": ("Soltu.DM.{c:02}G{n:06}", "{gene}.{i}"),
    "cotton": ("Ghir_A{c:02}G{n:06}", "{gene}.{i}"),
    "grape": ("Vitvi{c:02}g{n:05}", "{gene}.t{i:02}"),
    "cabbage": ("Bra{c}{n:05}", "{gene}.{i}-P"),
    "quinoa": ("AUR62{c}{n:05}", "{gene}-R{letter}"),
    "BRAKER": ("g{c}{n}", "{gene}.t{i}"),
    "MAKER": ("maker-scaffold{c}000-snap-gene-0.{n}", "{gene}-mRNA-{i}"),
    "Trinity": ("TRINITY_DN{c}_c0_g{n}", "{gene}_i{i}.p1"),
    "StringTie": ("MSTRG.{c}{n}", "{gene}.{i}"),
    "indica rice": ("BGIOSGA{c}{n:05}", "{gene}-P{letter}"),
    "maize, version 3": ("AC14815{c}.3_FG{n:03}", "AC14815{c}.3_FGP{n:03}"),
    "PASA": ("evm.model.Chr{c}.{n}", "{gene}.{i}.5d9b1f2a"),
    "by contig, with a t": ("contig{c}_t{n}", None),
    "cabbage, version 3": ("BraA{c:02}g{n:06}.3C", None),
    "oilseed rape": ("BnaA{c:02}g{n:05}D", None),
    "EVidenceModeler": ("evm.TU.scaffold{c}000.{n}", None),
    "EVidenceModeler on hifiasm": ("evm.model.h1tg00000{c}l.{n}", None),
    "Corset": ("Cluster-{c}000.{n}", None),
    "by scaffold": ("Pg_Scaffold_{c}000.{n}", None),
    "by contig": ("contig0000{c}.{n}", None),
    "old Trinity": ("TR{c}000|c0_g{n}", None),
    "RefSeq": ("LOC10{c}{n:06}", None),
}


def spelt(system, place, number, isoforms):
    of_gene, of_isoform = SYSTEMS[system]
    gene = of_gene.format(c=place, n=number)
    if of_isoform is None:
        return gene, [gene]
    parts = {"gene": gene, "c": place, "n": number}
    return gene, [of_isoform.format(i=i, letter="ABCD"[i - 1], **parts) for i in range(1, isoforms + 1)]


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=12)
@given(
    numbered=st.dictionaries(st.tuples(st.integers(1, 3), st.integers(1, 120)), st.integers(1, 4), min_size=2),
    of=st.sampled_from(["genes", "transcripts", "unknown"]),
    isoforms_first=st.booleans(),
    case=st.sampled_from([str, str.upper, str.lower]),
)
def test_no_two_genes_are_merged_and_none_is_lost(system, numbered, of, isoforms_first, case):
    isoforms = dict(spelt(system, *key, count) for key, count in numbered.items())
    first, *others = isoforms
    of_isoforms = Listing("isoforms", [name for own in isoforms.values() for name in own], of)
    assert gather_genes([of_isoforms], []).index.genes == list(isoforms)

    listings = [of_isoforms, Listing("genes", [*map(case, others)], "genes")]
    index = gather_genes(listings if isoforms_first else listings[::-1], []).index
    assert sorted(map(str.lower, index.genes)) == sorted(map(str.lower, isoforms))
    for gene, own in isoforms.items():
        assert {index.genes[found].lower() for name in (gene, *own) for found in index.find(case(name))} == {
            gene.lower()
        }
    assert all(GeneIndex(others).find(name) == () for name in (first, *isoforms[first]))


UNKNOWN = [f"Pm{gene:06}.{number}" for gene in range(1, 13) for number in (1, 2)]


def test_an_unknown_system_is_merged_only_where_another_input_confirms_it(write):
    isoforms = Listing("quant.sf", UNKNOWN, "transcripts")
    stems = sorted({name[:-2] for name in UNKNOWN})
    with pytest.raises(InputError, match=r"quant.sf: Pm000001.1, Pm000001.2 may be isoforms.*--gff.*--id_map"):
        gather_genes([isoforms], [])
    assert gather_genes([isoforms], [], lambda: [{name.lower() for name in stems[:6]}]).index.genes == stems
    id_map = read_id_map(write("".join(f"{name},{name[:-2]}\n" for name in UNKNOWN)))
    assert gather_genes([isoforms], id_map).index.genes == stems
    assert gather_genes([Listing("counts", UNKNOWN, "genes")], []).index.genes == UNKNOWN


@pytest.mark.parametrize(
    "gene", ["arahy.Tifrunner.gnm1.ann1.2BD4H{}", "Lsat_1_v5_gn_1_{}0", "BraA01g00001{}.3C", "BraA01g00001{}.3.5C"]
)
@pytest.mark.parametrize("order", [1, -1])
def test_any_isoform_joins_the_gene_that_another_file_names(gene, order):
    genes = [gene.format(number) for number in range(10)]
    proteins = Listing("proteins", [f"{name}.{number}" for name in genes for number in (1, 2)], "transcripts")
    assert gather_genes([Listing("counts", genes, "genes"), proteins][::order], []).index.genes == genes


def test_one_id_for_genes_on_several_sequences_is_refused(write):
    rows = [f"chr{place}\t.\tgene\t1\t90\t.\t+\t.\tID=g{number}\n" for place in (1, 2) for number in range(5)]
    with pytest.raises(InputError, match="one ID to genes on different sequences: g0"):
        checked(gff=write("".join(rows), "genes.gff3"))


@pytest.mark.parametrize("header", ["gene_id,gene_name", "Locus,Gene", ",gene"])
def test_a_tables_ids_come_before_its_symbols(write, header):
    genes = [f"g{number}" if "gene_id" in header else f"Pm{number:06}" for number in range(8)]
    rows = [f"{gene},PP2C{number % 2},{number},0.01" for number, gene in enumerate(genes)]
    assert checked(de_table=write("\n".join([f"{header},logFC,FDR", *rows]))).index.genes == genes


@pytest.mark.parametrize("header", ["source_id,target_id,KO,ortholog,cluster", "gene_id,old,gf_id,best hit,x"])
def test_a_maps_ids_of_other_things_make_no_twins(write, header):
    genes = [f"Zz1G{n:05}" for n in range(30)]
    rows = [f"{gene},Old{n:04},K{n // 2:05},AT1G{n // 2:05},Cl{n // 6:05}" for n, gene in enumerate(genes)]
    index = GeneIndex(genes, read_id_map(write("\n".join([header, *rows]))))
    assert index.find("Old0007") == (7,) and index.twins() == []


@pytest.mark.parametrize(("shared", "genes"), [(40, 12), (0, 24)])
def test_proteins_of_an_unknown_system_are_isoforms_if_they_share_exons(write, shared, genes):
    letters = np.random.default_rng(0).choice(list(AMINO_ACIDS), (24, 80))
    letters[1::2, :shared] = letters[::2, :shared]
    fasta = "".join(f">{name}\n{''.join(row)}\n" for name, row in zip(UNKNOWN, letters, strict=True))
    assert len(checked(proteins=write(fasta, "proteins.faa")).index) == genes


def test_the_annotation_has_the_last_word_over_any_spelling(write, tmp_path):
    rows = [
        ("gene", "ID=Ab1G00010.1"),
        ("gene", "ID=Ab1G00010.2"),
        ("gene", "ID=gene-LOC100007;gene=HSP70"),
        ("mRNA", "ID=rna-XM_000007.1;Parent=gene-LOC100007"),
        ("CDS", "ID=cds-XP_000007.1;Parent=rna-XM_000007.1;protein_id=XP_000007.1"),
        ("mRNA", "ID=Ab1G00010.3;Parent=gene-LOC100007"),
    ]
    gff = write("".join(f"1\t.\t{kind}\t1\t90\t.\t+\t.\t{ids}\n" for kind, ids in rows), "genes.gff3")
    fasta = write(">Ab1G00010.1\nMA\n>Ab1G00010.2\nMK\n>XP_000007.1\nMEL\n>Ab1G00010.3\nME\n", "proteins.faa")
    result = checked(gff=gff, proteins=fasta)
    assert result.proteins == {0: "MA", 1: "MK", 2: "MEL"} and len(result.index) == 3
    result.index.save(tmp_path / "genes.txt")
    index = read_gene_index(tmp_path / "genes.txt")
    assert {index.find(name) for name in ("XP_000007", "XM_000007.1", "hsp70", "gene-LOC100007")} == {(2,)}
    assert index.find("Ab1G00010") == ()


def test_a_many_to_many_map_links_one_step_only(write):
    index = GeneIndex(RAP, read_id_map(write(MAP)))
    assert index.find("loc_os01g01010") == (0,)
    assert index.find("LOC_Os01g01030.3") == (1, 2) and index.twins() == [[1, 2]]
    assert index.find("LOC_Os01g01020") == (1,)
    assert index.find("LOC_Os01g01099") == index.find("None") == ()


@pytest.mark.parametrize("header", ["", "old,chr,start,strand,new,description,pfam\n"])
def test_only_a_maps_columns_of_ids_are_ids(write, header):
    genes = [f"Zz1G{n:05}" for n in range(30)]
    rows = [f"Old{n:04},{n % 2 + 1},{n % 25}00,+,{gene},salt stress protein 1,PF00001" for n, gene in enumerate(genes)]
    index = GeneIndex(genes, read_id_map(write(header + "\n".join(rows))))
    assert index.find("Old0007") == (7,) and index.twins() == []
    assert {index.find(word) for word in ("1", "100", "salt", "protein", "+", "PF00001")} == {()}


def test_a_shared_symbol_finds_nothing_and_has_its_candidates(write):
    rows = ["Os01g0100100,PIP2;1", "Os01g0100200,LEA3", "Os01g0100300,lea3", "Os01g0100400,NAC5", "Os09g0999900,NAC5"]
    index = GeneIndex(RAP, read_id_map(write("\n".join(rows).replace(",", "\t"))))
    _, match = index.join(pd.Series(["PIP2;1", "LEA3", "NAC5", "PIP2"]), "labels")
    assert match.unmatched == ["LEA3", "NAC5", "PIP2"] and index.twins() == []
    assert match.ambiguous == {"LEA3": RAP[1:3], "NAC5": ["Os01g0100400", "Os09g0999900"]}


def test_symbols_label_their_own_genes_only_and_the_rest_are_named(write):
    names = real_data("arabidopsis") / "gene_names.tsv.gz"
    table = pd.read_csv(names, sep="\t").dropna(subset="symbol")
    every = pd.concat([table["symbol"], table["synonyms"].str.split(",").explode()]).str.lower().reset_index()
    single = every.drop_duplicates().drop_duplicates(0, keep=False)[0]
    chosen = table[table["symbol"].str.lower().isin(single) & table["symbol"].str.fullmatch(r"[A-Z]{3,5}\d")].head(30)
    labels = write("gene_id,stress\n" + "".join(f"{name},salt\n" for name in [*chosen["symbol"], "RD29Z", "CBF"]))
    folder = real_data("arabidopsis_counts")
    counts = {"input": folder / "samples.tsv", "counts": folder / "counts.tsv.gz", "control": "C"}
    result = checked(labels=labels, id_map=names, **counts)
    known = result.labels.known["salt"]
    assert [result.labels.gene_ids[gene] for gene in known] == chosen["gene_id"].tolist()
    assert [result.labels.given_ids[gene] for gene in known] == chosen["symbol"].tolist()
    assert result.labels.gene_ids == result.counts.index.tolist() and result.labels.twins == []
    assert "RD29Z" in result.labels.unmatched["salt"] in result.findings.notes


def test_an_id_that_fits_two_genes_by_case_or_stem_matches_neither():
    index = GeneIndex(["abc1", "ABC1", "Pm12345.1", "Pm12345.2", "Pm54321.1", "NRT1"])
    assert index.find("ABC1") == (1,) and index.find("Pm54321") == (4,)
    assert {index.find(name) for name in ("Abc1", "Pm12345", "Pm54321.2", "NRT1.1")} == {()}


def test_a_join_counts_matches_and_lists_the_rest():
    _, match = GeneIndex(RAP).join(pd.Series(["OS01G0100100", "Os01g0100100.1", "nothing", "nothing"]), "list")
    assert (match.ids, match.matched, match.genes, match.unmatched) == (3, 2, 1, ["nothing"])


def test_another_id_system_stops_the_run_and_names_the_remedy():
    with pytest.raises(InputError, match=r"features.csv: 0 of 1 IDs.*LOC_Os01g01010.*--id_map"):
        GeneIndex(RAP).join(pd.Series(["LOC_Os01g01010"]), "features.csv")


def test_a_file_that_lists_two_spellings_has_two_genes():
    listings = [Listing("a", ["abc1", "Pm0001"]), Listing("b", ["abc1", "ABC1", "Pm0001", "Pm0001.1"], "genes")]
    assert gather_genes(listings, []).index.genes == ["abc1", "Pm0001", "ABC1", "Pm0001.1"]


def test_the_labels_spelling_is_given_for_every_gene_that_has_one(write):
    assert spell_like(GeneIndex(RAP), pd.Series(RAP[:1])) == [""] * 4
    in_msu = spell_like(GeneIndex(RAP, read_id_map(write(MAP))), pd.Series(["LOC_Os01g01010"]))
    assert in_msu == ["LOC_Os01g01010", "LOC_Os01g01020", "LOC_Os01g01030", ""]
