import numpy as np
import pandas as pd
import pytest

from stressrank.core.blocks import Baseline, Columns, Sets
from stressrank.core.layers import Layer
from stressrank.errors import InputError
from stressrank.io.findings import Findings
from stressrank.io.id_map import read_id_map
from stressrank.io.ids import GeneIndex
from support.machine import real_data
from support.sources import expression_layer, genomic_layer, interactions_layer, terms_layer

INDEX = GeneIndex(["g1", "g2", "g3", "g4"])
ALIASES = "#string_protein_id\talias\tsource\n9.A\tg1\tx\n9.A2\tg1\tx\n9.B\tG2\tx\n9.C\tg3\tx\n9.D\tunknown\tx\n"


def columns(layer):
    return layer.columns.astype(object).where(layer.columns.notna(), None).to_dict("list")


def test_a_table_leaves_absent_genes_missing_and_a_list_flags_all(write):
    files = [write("ID,size,class\ng1,4,1\ng3,,0\n", "table.csv"), write("g2\ng4\n", "eqtl.txt")]
    assert columns(genomic_layer(files, ["Class"], INDEX)) == {"size": [4, None, None, None], "eqtl": [0, 1, 0, 1]}


def test_a_misspelt_column_to_drop_is_refused(write):
    with pytest.raises(InputError, match=r"names clas, which no gene table has.*class"):
        genomic_layer([write("ID,size,class\ng1,4,1\n")], ["clas"], INDEX)


def test_rows_that_map_to_one_gene_are_averaged(write):
    index = GeneIndex(["g1", "g2"], read_id_map(write("g1\tm0001,m0002\ng2\tm0002\n", "map.tsv")))
    assert columns(genomic_layer([write("ID,size\nm0001,2\nm0002,4\n")], [], index)) == {"size": [3, 4]}


def test_string_counts_distinct_partner_genes_above_each_score(write):
    links = [("A", "B", 900), ("A2", "B", 800), ("A", "A2", 999), ("A", "C", 700), ("B", "C", 400), ("B", "D", 950)]
    lines = "".join(f"9.{a} 9.{b} {score}\n9.{b} 9.{a} {score}\n" for a, b, score in links)
    findings = Findings()
    path = write(f"protein1 protein2 combined_score\n{lines}")
    layer = interactions_layer(path, write(ALIASES, "a.txt"), INDEX, findings=findings)
    assert columns(layer) == {"ppi_partners_400": [2, 1, 1, None], "ppi_partners_700": [1, 1, 0, None]}
    assert findings.matches[0].unmatched == ["9.D"]


def test_string_scores_are_recombined_without_text_mining(write):
    header = (
        "protein1 protein2 neighborhood fusion cooccurence coexpression experimental database textmining combined_score"
    )
    links = write(f"{header}\n9.A 9.B 0 0 0 0 0 0 950 950\n9.A 9.C 0 0 0 500 500 0 0 739\n")
    aliases = write(ALIASES, "a.txt")
    assert columns(interactions_layer(links, aliases, INDEX))["ppi_partners_700"] == [1, 0, 1, None]
    assert columns(interactions_layer(links, aliases, INDEX, text_mining=True))["ppi_partners_700"] == [2, 1, 1, None]


@pytest.mark.parametrize("header", ["", "gene_a,gene_b\n"])
def test_a_plain_edge_list_gives_degree(write, header):
    layer = interactions_layer(write(f"{header}g1,g2\ng2,g1\ng1,g3\ng3,g3\n"), None, INDEX)
    assert columns(layer) == {"ppi_degree": [2, 1, 1, None]}


def test_published_string_lines_need_their_aliases():
    links = real_data("rice") / "string_links_subset.txt.gz"
    with pytest.raises(InputError, match="--ppi_aliases"):
        interactions_layer(links, None, INDEX)
    rows = np.loadtxt(links, str)
    layer = interactions_layer(links, None, GeneIndex([name.split(".")[1] for name in np.unique(rows[:, :2])]))
    strong = {frozenset(row[:2]) for row in rows if int(row[2]) > 700}
    assert layer.columns["ppi_partners_700"].sum() == 2 * len(strong)


def test_terms_survive_the_trip_between_tasks(write, tmp_path):
    terms_layer([write("gene_id\tterm\ng1\tGO:1, GO:2\ng1\tGO:1\ng3\tGO:2\n")], INDEX).save(tmp_path / "layer")
    layer = Layer.load(tmp_path / "layer")
    assert columns(layer) == {"term_count": [2, None, 1, None]}
    assert layer.block(Sets).names == ["GO:1", "GO:2"]
    assert layer.block(Sets).members.toarray().tolist() == [[1, 1], [0, 0], [0, 1], [0, 0]]


@pytest.mark.parametrize(
    "table",
    [
        ',baseMean,log2FoldChange,padj\n"g1",9,2,0.01\n"g2",9,-2,0.01\n"g3",9,3,NA\n',
        "logFC\tlogCPM\tPValue\tFDR\ng1\t2\t3\t0.001\t0.01\ng2\t-2\t3\t0.001\t0.01\ng3\t3\t3\t0.5\t0.5\n",
        '"ID"\t"adj.P.Val"\t"P.Value"\t"logFC"\t"ORF"\n"1"\t0.01\t0.001\t2\t"g1"\n"2"\t0.01\t0.001\t-2\t"g2"\n'
        '"3"\t0.5\t0.5\t3\t"g3"\n"4"\t0.5\t0.5\t1\t""\n',
    ],
    ids=["DESeq2", "edgeR", "GEO2R"],
)
def test_finished_expression_tables(write, table):
    found = columns(expression_layer([write(table, "leaf.tsv")], INDEX, extended=False))
    assert found["log2_fold_change_leaf"] == [2, -2, 3, None]
    assert (found["up_leaf"], found["down_leaf"]) == ([1, 0, 0, None], [0, 1, 0, None])


def test_the_most_significant_probe_speaks_for_a_gene(write):
    table = write("ID,adj.P.Val,logFC,ORF\n1,0.9,-6,g1\n2,1e-9,6,g1\n")
    assert columns(expression_layer([table], INDEX, extended=False))["log2_fold_change_table"][0] == 6


def test_a_wide_table_of_terms_is_read_by_heading_or_refused(write):
    biomart = "Gene stable ID,Transcript stable ID,GO term accession\ng1,g1.1,GO:1\n"
    assert terms_layer([write(biomart)], INDEX).block(Sets).names == ["GO:1"]
    with pytest.raises(InputError, match="needs a column 'term'"):
        terms_layer([write("gene_id,symbol,note\ng1,ABC,PF1\n")], INDEX)


def test_scores_on_an_unknown_scale_give_degree_and_a_note(write):
    findings = Findings()
    layer = interactions_layer(write("gene_a,gene_b,score\ng1,g2,4.5\n"), None, INDEX, findings=findings)
    assert columns(layer) == {"ppi_degree": [1, 1, None, None]} and "every interaction counts" in findings.notes[0]


def test_a_list_covers_only_the_genes_on_it(write):
    layer = genomic_layer([write("ID,size\ng1,4\n"), write("g2\n", "eqtl.txt")], [], INDEX)
    assert layer.covered.tolist() == [True, True, False, False]


def test_blocks_out_of_step_with_the_genes_are_refused():
    with pytest.raises(ValueError, match="in order"):
        Columns(pd.DataFrame({"level": [1, 2, 3]}, [2, 0, 1]))
    with pytest.raises(ValueError, match="2 rows of Baseline, for 3 genes"):
        Layer("toy", 3, [Baseline("level", np.zeros(2))])
