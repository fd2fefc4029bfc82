"""Files that were once refused or misread, each with the result that it must give."""

import pytest

from stressrank.core.blocks import Sets
from stressrank.errors import InputError
from stressrank.io.de_tables import read_de_table
from stressrank.io.families import read_users_families
from stressrank.io.features import read_features
from stressrank.io.ids import GeneIndex
from stressrank.io.labels import read_labels
from stressrank.io.ontology import read_annotations
from stressrank.io.proteins import read_proteins
from stressrank.io.regions import read_regions
from stressrank.io.samples import read_sheet
from support.machine import case
from support.readers import checked, read_counts
from support.sources import expression_layer, interactions_layer, terms_layer


def folder(number):
    return next(case("files").glob(f"{number:02}-*"))


def check(number, **names):
    return checked(**{parameter: folder(number) / name for parameter, name in names.items()})


def genes_of(number):
    return check(number, features="features.tsv").index


@pytest.mark.parametrize(
    ("number", "files", "genes", "labelled"),
    [
        (1, {"input": "samples.csv", "counts": "counts.tsv"}, 18, None),
        (1, {"proteins": "proteins.faa"}, 18, None),
        (1, {"input": "samples.csv", "counts": "counts.tsv", "proteins": "proteins.faa"}, 18, None),
        (1, {"input": "samples.csv", "counts": "mixed_counts.tsv", "gff": "mixed.gff3"}, 12, None),
        (3, {"input": "samples.csv", "counts": "gene_count_matrix.csv"}, 30, 18),
        (3, {"input": "samples.csv", "counts": "gene_count_matrix.csv", "proteins": "proteins.faa"}, 30, 18),
        (3, {"input": "samples.csv", "counts": "merged_gene_count_matrix.csv"}, 30, 18),
        (6, {"proteins": "proteins.faa"}, 20, 10),
        (10, {"gff": "genomic.gff", "proteins": "protein.faa"}, 10, None),
        (13, {"input": "samples.csv", "counts": "counts.csv", "gff": "genes.gff3"}, 20, 10),
        (13, {"input": "samples.csv", "counts": "counts.csv"}, 20, 10),
        (15, {"features": "features.tsv", "id_map": "xref.tsv"}, 30, 10),
        (16, {"de_table": "edger.csv"}, 16, None),
    ],
)
def test_the_genes_are_all_there_once(number, files, genes, labelled):
    result = check(number, **files, **({"labels": "labels.tsv"} if labelled else {}))
    assert len(result.index) == genes and result.index.twins() == []
    assert not any(match.unmatched for match in result.findings.matches)
    assert result.counts is None or len(result.counts) == genes
    if labelled:
        assert len(result.labels.known["drought"]) == labelled


def test_a_clusters_other_gene_takes_no_label():
    labels = read_labels(folder(1) / "labels.tsv", [])
    assert check(1, de_table="de.tsv").index.join(labels["gene_id"], "labels")[1].matched == 6


@pytest.mark.parametrize(
    ("number", "name", "annotations", "with_first_term"),
    [(2, "annotation.tsv", 56, 10), (2, "native.wego", 60, 10), (11, "GO_GOSLIM.txt", 12, 12)]
    + [(11, name, 12, 6) for name in ("annotation_info.txt", "out.emapper.annotations", "interproscan.tsv")],
)
def test_go_annotations(number, name, annotations, with_first_term):
    rows, _ = read_annotations(folder(number) / name, genes_of(number))
    assert (len(rows), (rows["term"] == "GO:9900001").sum()) == (annotations, with_first_term)


@pytest.mark.parametrize(
    ("name", "pairs", "terms"), [("interproscan_go.tsv", 24, 5), ("pfam_names.tsv", 24, 5), ("biomart.tsv", 18, None)]
)
def test_lists_of_terms(name, pairs, terms):
    links = terms_layer([folder(7) / name], genes_of(7)).block(Sets)
    assert links.members.nnz == pairs and terms in (None, len(links.names))


@pytest.mark.parametrize(
    "name", ["interproscan.tsv", "out.emapper.annotations", "annotation_info.txt", "GO_GOSLIM.txt"]
)
def test_annotation_tools_as_terms(name):
    assert terms_layer([folder(11) / name], genes_of(11)).covered.sum() == 12


def test_sif_and_strings_web_export():
    degree = interactions_layer(folder(4) / "network.sif", None, genes_of(4)).columns["ppi_degree"]
    assert (degree.sum(), degree.count(), degree[0], degree[6]) == (40, 26, 4, 1)
    by_alias = interactions_layer(folder(5) / "string_interactions.tsv", folder(5) / "aliases.txt", genes_of(5))
    by_name = interactions_layer(folder(5) / "string_interactions_locus_names.tsv", None, genes_of(5))
    assert by_alias.covered.sum() == 20 and by_alias.columns.equals(by_name.columns)
    assert by_name.columns["ppi_partners_700"][:2].tolist() == [0, 4]


@pytest.mark.parametrize("name", ["gene_exp.diff", "renamed.tsv"])
def test_cuffdiffs_infinite_changes(name):
    found = expression_layer([folder(8) / name], check(8, de_table=name).index, extended=True).columns
    infinite = found[:5].filter(regex="^(up|down)")
    assert infinite.sum().tolist() == [3, 2] and found.filter(like="fold_change").notna().all(axis=None)


def test_a_group_named_t_and_p_adjust():
    assert "stat" not in read_de_table(folder(8) / "group_named_T.tsv").comparisons[""]
    assert read_de_table(case("typed/de_padjust.tsv")).comparisons[""]["padj"].tolist() == [0.9, 0.9]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("qtlseqr.csv", [4, 3, 5]), ("with_gene_column.tsv", [4, 5]), ("mb.csv", [4, 5]), ("thousands.csv", [4, 5])],
)
def test_qtl_tables(name, sizes):
    regions = check(9, features="features.tsv", labels="labels.tsv", gff="genes.gff3", regions=name).regions
    assert regions.groupby("region", sort=False).size().tolist() == sizes


@pytest.mark.parametrize("name", ["Orthogroups.tsv", "one_species.tsv"])
def test_orthogroups(name):
    assert check(12, features="features.tsv", families=name).families.groupby("family").size().tolist() == [2] * 12


@pytest.mark.parametrize(
    ("sheet", "counts"),
    [
        ("samples.csv", "star_featurecounts.txt"),
        ("samples_digits.csv", "salmon.merged.gene_counts.tsv"),
        ("SraRunTable.csv", "counts_by_run.tsv"),
    ],
)
def test_columns_named_after_the_samples(sheet, counts):
    result = check(14, input=sheet, counts=counts)
    assert result.counts.columns.tolist() == result.sheet.samples.index.tolist() and result.counts.shape == (12, 6)


@pytest.mark.parametrize(("name", "first"), [("c1.htseq.txt", 547), ("c1_ReadsPerGene.out.tab", 237)])
def test_files_named_after_one_sample(name, first):
    counts = read_counts(folder(14) / name, ["c1", "c2"])
    assert counts.shape == (12, 1) and counts["c1"].iloc[0] == first


def test_typed_files():
    index = GeneIndex([f"A{n}" for n in range(1, 6)])
    assert len(read_proteins(case("typed/spaces.faa")).sequences) == 3
    assert read_users_families(case("typed/fam_dashes.tsv"), index)["gene_id"].tolist() == ["A5"]
    for name in ("SampleGroup.csv", "coldata_R.csv", "cond_CK.csv"):
        sheet = read_sheet(case(f"typed/{name}"))
        assert sheet.samples.index[sheet.samples["condition"] == sheet.control].tolist() == ["c1", "c2"]
    for name, rows in {"two_sheets.xlsx": 1, "lab_wide.csv": 2, "lab_slash.csv": 6}.items():
        labels = read_labels(case(f"typed/{name}"), [])
        assert len(labels) == rows and labels.iloc[0].tolist() == ["A1", "drought"]


@pytest.mark.parametrize(
    ("name", "reader", "message"),
    [
        ("typed/feat_cp1252.csv", read_features, "not UTF-8"),
        ("typed/utf16.faa", read_proteins, "not UTF-8"),
        ("typed/notbook.xlsx", read_features, "not a workbook"),
        ("typed/terms_dashes.tsv", lambda path: terms_layer([path], GeneIndex(["A1"])), "gives no gene a term"),
        ("typed/reg_cp1252.csv", lambda path: read_regions(path, GeneIndex([]), None), "not UTF-8"),
        ("files/09-qtl-tables/gapit.csv", lambda path: read_regions(path, GeneIndex([]), None), "needs a window"),
    ],
)
def test_refusals(name, reader, message):
    with pytest.raises(InputError, match=message):
        reader(case(name))
