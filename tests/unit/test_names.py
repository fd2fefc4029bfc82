"""Names are shown and matched, and are never evidence."""

import gzip

import pandas as pd
import pytest

import stressrank
from stressrank.io.features import read_features
from stressrank.io.gene_names import names_in_headers, read_gene_names
from stressrank.io.term_names import read_term_names, term_names_within
from support.machine import real_data
from support.peers import read
from support.pipeline import quick_protocol
from support.species import write_reference


@pytest.mark.parametrize(
    ("header", "symbol", "description"),
    [
        (
            "pep chromosome:TAIR10:5:1:2:1 gene:AT5G05410 gene_symbol:DREB2A description:DRE-binding protein 2A "
            "[Source:UniProtKB/Swiss-Prot;Acc:O82132]",
            "DREB2A",
            "DRE-binding protein 2A",
        ),
        ("Dehydrin ERD10 OS=Arabidopsis thaliana OX=3702 GN=ERD10 PE=1 SV=1", "ERD10", "Dehydrin ERD10"),
        ("dehydrin Rab16B [Oryza sativa Japonica Group]", "", "dehydrin Rab16B"),
        (
            "| Symbols: NAC001, ANAC001 | NAC domain protein 1 | chr1:3760-5630 FORWARD",
            "NAC001",
            "NAC domain protein 1",
        ),
        ("pacid=30001 transcript=Sobic.001G000100.1 locus=Sobic.001G000100 annot-version=v3.1", "", ""),
        ("pep chromosome:IVFCAASv1:A01:1:2:1 gene:Bra000001 transcript:Bra000001.1", "", ""),
    ],
)
def test_fasta_headers_give_names(header, symbol, description):
    assert names_in_headers({"x": header}).loc[0, ["symbol", "description"]].tolist() == [symbol, description]


def test_rap_dbs_table_works_as_it_is():
    path = real_data("rice") / "rapdb_annotation.tsv.gz"
    names = read_gene_names(path).query("gene_id == 'Os05g0542500'")
    assert set(names["symbol"]) == {"LEA3-1", "OsLEA3-1"}
    assert {"LEA3", "Os05t0542500-02"} <= set(names["aliases"].sum())
    assert term_names_within(path)["IPR000058"] == "Zinc finger, AN1-type"


def test_terms_are_named_by_tables_ontologies_and_annotation(write):
    assert read_term_names(write("IPR000008,C2 domain\nPF1,Kinase\n", "a.csv"))["IPR000008"] == "C2 domain"
    obo = write(gzip.compress(b"[Term]\nid: GO:0009414\nname: response to water deprivation\n"), "go.obo.gz")
    assert read_term_names(obo) == {"GO:0009414": "response to water deprivation"}
    scan = write("p1\tmd5\t99\tPfam\tPF00257\tDehydrin\t1\t9\t1e-9\tT\t01-01-2020\tIPR000167\tDehydrin family\n")
    assert term_names_within(scan) == {"PF00257": "Dehydrin", "IPR000167": "Dehydrin family"}


@pytest.fixture(scope="module")
def given(study, tmp_path_factory):
    files = {
        "features": "features.tsv",
        "terms": "terms.tsv",
        "input": "samples_for_counts.csv",
        "counts": "counts.tsv",
    }
    return {name: study / file for name, file in files.items()} | {
        "protocol": quick_protocol(tmp_path_factory.mktemp("names"))
    }


def test_names_reach_every_table_and_no_score(study, given, tmp_path):
    labels = read(study / "labels.tsv")
    genes = read(study / "families.tsv").index
    names = pd.DataFrame({"symbol": "SYM" + genes.str[3:], "synonyms": "OLD" + genes.str[3:] + ", SHARED"}, genes)
    names["description"] = labels["stress"].reindex(genes).fillna("=plain") + " protein"
    terms = read(study / "terms.tsv")["term"].unique()
    term_names = pd.DataFrame({"term": terms, "name": [f"a {term.lower()} fold" for term in terms]})
    by_symbol = labels.set_axis(pd.Index("old" + labels.index.str[3:], name="gene_id"))
    named = stressrank.rank(labels=by_symbol, gene_names=names, term_names=term_names, **given)
    plain = stressrank.rank(labels=labels, **given)["drought"].ranking
    ranking = named["drought"].ranking
    pd.testing.assert_frame_equal(ranking[["score", "known"]], plain[["score", "known"]])

    results = named.save(tmp_path / "results").parent
    for name in ("drought/ranking", "features/gene_table", "expression/de_tolerant", "expression/interaction"):
        assert read(results / f"{name}.tsv")["symbol"].to_dict() == names["symbol"].to_dict()
    assert read(results / "drought/ranking.tsv")["description"].str.startswith("'=plain").any()

    as_features = read_features(results / "features/gene_table.tsv")[0]
    assert as_features.columns.tolist() == read(results / "features/columns.tsv").index.tolist()

    reasons = " | ".join(ranking["reasons"])
    assert "fold (DOMAIN" in reasons and "times higher under drought in tolerant" in reasons
    assert "_" not in reasons


def test_a_reason_gives_the_genes_own_fold_change(study, given, tmp_path):
    result = stressrank.rank(labels=study / "labels.tsv", **given)
    said = result["drought"].ranking["reasons"].str.extract(r"([\d.]+) times higher under drought in sensitive")[0]
    changes = read(result.save(tmp_path / "results").parent / "expression/de_sensitive.tsv")["log2FoldChange"]
    said = said.dropna().astype(float)
    assert len(said) > 20 and said.to_numpy() == pytest.approx(2 ** changes[said.index].to_numpy(), rel=0.05)


def test_an_annotation_gives_names(study, tmp_path, cli):
    (tmp_path / "genes.gff3").write_text(
        "1\tx\tgene\t1\t9\t.\t+\t.\tID=gene:Sim000010;Name=DREB1;description=DRE%2C binding [Source:UniProt]\n"
        "1\tx\tgene\t11\t19\t.\t+\t.\tID=Sim000020;Name=Sim000020\n"
        "1\tx\tmRNA\t11\t19\t.\t+\t.\tID=Sim000020.1;Parent=Sim000020;product=dehydrin\n"
    )
    cli("check", "--gff", tmp_path / "genes.gff3", "--proteins", study / "proteins.faa", "--outdir", tmp_path)
    names = pd.read_parquet(tmp_path / "names.parquet")
    assert names.iloc[:2, 1:3].to_numpy().tolist() == [["DREB1", "DRE, binding"], ["", "dehydrin"]]


def test_a_gene_without_names_is_described_by_its_match_in_a_reference(study, tmp_path):
    cress = write_reference(study, tmp_path / "cress")
    read(cress / "gene_names.tsv").assign(description="a kinase").to_csv(cress / "gene_names.tsv", sep="\t")
    own = pd.DataFrame({"gene_id": ["Sim000010"], "description": ["my own words"]})
    ranking = stressrank.rank(proteins=study / "proteins.faa", reference=cress, gene_names=own)["cold"].ranking
    assert ranking.loc[["Sim000010", "Sim000020"], "description"].tolist() == [
        "my own words",
        "similar to Cress SYM1: a kinase",
    ]


def test_a_link_must_be_a_web_address(study):
    with pytest.raises(stressrank.InputError, match="--gene_link is a web address"):
        stressrank.rank(labels=study / "labels.tsv", features=study / "features.tsv", gene_link="javascript:{gene}")
