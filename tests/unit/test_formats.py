"""Other tools' files of terms, fold changes, interactions and families, each beside the result that it must give."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stressrank.errors import InputError
from stressrank.io.de_tables import read_de_table
from stressrank.io.edges import read_edges
from stressrank.io.families import read_users_families
from stressrank.io.id_map import read_id_map
from stressrank.io.ids import GeneIndex
from stressrank.io.labels import read_labels
from stressrank.io.regions import read_regions
from stressrank.io.samples import read_sheet
from stressrank.io.terms import read_terms
from support.readers import read_counts
from support.sources import expression_layer, interactions_layer

A, B, C, D = GENES = [f"AT1G0{n}000" for n in range(1, 5)]
INDEX = GeneIndex(GENES)
GO1 = "GO:0000001"
GO2 = "GO:0000002"
MD5 = "0123456789abcdef" * 2


def tsv(*rows):
    return "".join(row.replace(" ~ ", "\t").replace("~", "\t") + "\n" for row in rows)


TERMS = {
    "InterProScan": (
        tsv(
            f"{A}.1 ~ {MD5} ~ 300 ~ Pfam ~ PF00001 ~ A domain, long ~ 1 ~ 9 ~ 1E-9 ~ T ~ 01-02-2025",
            f"{A}.2 ~ {MD5} ~ 300 ~ Coils ~ Coil ~ Coil ~ 1 ~ 9 ~ - ~ T ~ 01-02-2025 ~ - ~ -",
            f"{B}.1 ~ {MD5} ~ 300 ~ CDD ~ cd00001 ~ - ~ 1 ~ 9 ~ 1E-9 ~ T ~ 01-02-2025 ~ IPR000001 ~ A family ~ "
            f"{GO1}(InterPro)|{GO2}(PANTHER) ~ Reactome:R-1",
        ),
        {A: {"PF00001"}, B: {"cd00001", "IPR000001", GO1, GO2}},
    ),
    "eggNOG-mapper 2.1": (
        tsv(
            "## emapper-2.1.12",
            "#query ~ seed_ortholog ~ evalue ~ Description ~ GOs ~ KEGG_ko ~ PFAMs",
            f"{A}.1 ~ 3702.X ~ 1e-9 ~ Kinase, like ~ {GO1},{GO2} ~ ko:K00001 ~ zf-C3HC4_2,2OG-FeII_Oxy",
            f"{B}.1 ~ 3702.Y ~ 1e-9 ~ - ~ - ~ - ~ AP2",
            "## 2 queries scanned",
        ),
        {A: {GO1, GO2, "K00001", "zf-C3HC4_2", "2OG-FeII_Oxy"}, B: {"AP2"}},
    ),
    "eggNOG-mapper 2.0, whose header is short": (
        tsv("#query_name ~ seed_eggNOG_ortholog ~ GOs", f"{A}.1 ~ 3702.X ~ {GO1} ~ Eukaryota ~ S ~ A kinase"),
        {A: {GO1}},
    ),
    "Phytozome": (
        tsv(
            "#pacId ~ locusName ~ transcriptName ~ peptideName ~ Pfam ~ Panther ~ ec ~ GO ~ Best-hit-arabi-name",
            f"19000001 ~ {A} ~ {A}.1 ~ {A}.1.p ~ PF00001 PF00002 ~ PTHR10000 PTHR10000:SF2 ~~{GO1} {GO2} ~ {D}",
        ),
        {A: {"PF00001", "PF00002", "PTHR10000", "PTHR10000:SF2", GO1, GO2}},
    ),
    "BioMart": (
        "Gene stable ID,Transcript stable ID,GO term accession,GO term name,GO domain,Interpro ID,Pfam ID\n"
        f"{A},{A}.1,{GO1},response to salt,biological_process,IPR000001,\n{B},{B}.1,,,,,PF00001\n{C},{C}.1,,,,,\n",
        {A: {GO1, "IPR000001"}, B: {"PF00001"}},
    ),
    "GAF": (
        tsv(
            "!gaf-version: 2.2",
            f"UniProtKB ~ Q1 ~ ABC1 ~ enables ~ {GO1} ~ R ~ IEA ~ IPR000009 ~ F ~ A, b ~ X|{A.title()} ~ gene",
            f"UniProtKB ~ Q2 ~ {B} ~ NOT|enables ~ {GO1} ~ REF:1 ~ IDA ~~F ~ A name ~~gene",
            f"UniProtKB ~ Q2 ~ {B} ~ enables ~ {GO2} ~ REF:1 ~ IDA ~~F ~ A name ~~gene",
        ),
        {A: {GO1}, B: {GO2}},
    ),
    "TAIR": (
        tsv(
            "!Project_name: TAIR",
            f"{A} ~ locus:1 ~ {A} ~ involved in ~ growth ~ {GO1} ~ 77 ~ P ~ other ~ IEA ~ none ~ {GO2}",
            f"{B} ~ locus:2 ~ {B} ~ NOT involved in ~ growth ~ {GO1} ~ 77 ~ P ~ other ~ IMP",
        ),
        {A: {GO1}},
    ),
    "Mercator": (
        tsv(
            "BINCODE ~ NAME ~ IDENTIFIER ~ DESCRIPTION ~ TYPE",
            "'1' ~ 'Photosynthesis' ~ '' ~ '' ~",
            f"'1.1.2' ~ 'Photosynthesis.light' ~ '{A.lower()}.1' ~ 'a protein, 5' end' ~ T",
            f"'35.2' ~ 'not assigned.not annotated' ~ '{B.lower()}.1' ~ 'no hits' ~ T",
        ),
        {A: {"bin 1.1.2"}},
    ),
    "GMT": (
        tsv(f"ABA_RESPONSE ~ genes, of ABA ~ {A} ~ {B} ~ {C}", f"growth ~ {GO1} ~ {A}"),
        {A: {"ABA_RESPONSE", GO1}, B: {"ABA_RESPONSE"}, C: {"ABA_RESPONSE"}},
    ),
    "Blast2GO": (tsv("SeqName ~ #GO ~ GO IDs ~ Domain", f"{A} ~ 2 ~ P:{GO1}; F:{GO2} ~ BP"), {A: {GO1, GO2}}),
    "WEGO": (tsv(A, f"{B} ~ {GO1}", f"{C} ~ {GO1} ~ {GO2}"), {B: {GO1}, C: {GO1, GO2}}),
    "a term, then its gene": (f"{GO1},{A}\n{GO2},{A}\n", {A: {GO1, GO2}}),
    "a column a branch, with descriptions": (
        tsv("gene_id ~ BP ~ MF", f"{A} ~ {GO1}//growth, slow; {GO2}//death ~ --", f"{B} ~ -- ~ binding ({GO2})"),
        {A: {GO1, GO2}, B: {GO2}},
    ),
    "lists of names": (
        tsv(f"{A} ~ DomA,Rep_N", f"{B} ~ 1,3-beta-glucanase; kinase, putative", f"{C} ~ #N/A", f"{D} ~ --"),
        {A: {"DomA", "Rep_N"}, B: {"1,3-beta-glucanase", "kinase, putative"}},
    ),
}


@pytest.mark.parametrize("tool", TERMS)
def test_terms(write, tool):
    text, expected = TERMS[tool]
    rows = read_terms(write(text), INDEX)
    genes = rows["gene_id"].map(lambda name: GENES[INDEX.find(name)[0]])
    assert rows["term"].groupby(genes).agg(set).to_dict() == expected


def columns(layer):
    return layer.columns.astype(object).where(layer.columns.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    ("change", "p_value", "adjusted"),
    [
        ("log2FC", "pvalue", "p.adjust"),
        ("log2(fold_change)", "p_value", "q_value"),
        ("T_vs_CK_log2FoldChange", "T_vs_CK_pvalue", "T_vs_CK_padj"),
        ("Log2FC(T/CK)", "Pvalue", "Padjust"),
        ("log2 (T / CK)", "Pvalue (T / CK)", "Qvalue (T / CK)"),
        ("Log\u2082 fold change", "P-value", "FDR p-value"),
        ("log2.Fold_change.", "p.value", "Adjusted P-value"),
    ],
)
def test_each_tools_headings_for_fold_changes(write, change, p_value, adjusted):
    rows = [f"{A} ~ 358 ~ 1 ~ 2 ~ 0.001 ~ 0.9", f"{B} ~ 0 ~ 9 ~ -inf ~ 1e-9 ~ <0.001", f"{C} ~ 7 ~ 0 ~ Inf ~ 0 ~ 0"]
    table = write(tsv(f"gene_id ~ T ~ CK ~ {change} ~ {p_value} ~ {adjusted}", *rows), "x.tsv")
    assert columns(expression_layer([table], INDEX, extended=True)) == {
        "log2_fold_change_x": [2, -5, 5, None],
        "up_x": [0, 0, 1, None],
        "down_x": [0, 1, 0, None],
    }


@pytest.mark.parametrize(
    "text",
    [
        f"gene,heat_log2FC,heat_padj,salt_log2FC,salt_padj\n{A},2,0.01,0,1\n{B},0,1,3,0.01\n",
        f"gene_id,gene_name,contrast,logFC,FDR\n{A},X,heat,2,0\n{B},Y,heat,0,1\n{A},X,salt,0,1\n{B},Y,salt,3,0\n",
        f"gene,log2(CK),log2FC(a/CK),FDR(a_vs_CK),log2FC(b/CK),FDR(b/CK)\n{A},7,2,0.01,0,1\n{B},7,0,1,3,0.01\n",
        "gene_id,gene,sample_1,sample_2,log2(fold_change),q_value\n"
        f"XLOC_1,{A},ck,heat,2,0.01\nXLOC_2,{B},ck,heat,0,1\nXLOC_1,{A},ck,salt,0,1\nXLOC_2,{B},ck,salt,3,0.01\n",
    ],
)
def test_every_comparison_in_a_table_is_read(write, text):
    found = columns(expression_layer([write(text)], INDEX, extended=False))
    assert [own[:2] for name, own in found.items() if name.startswith("log2")] == [[2, 0], [0, 3]]


EDGES = {
    "SIF": tsv(f"{A} ~ pp ~ {B} ~ {C}", f"{B} ~ interacts with ~ {A}", D),
    "SIF with spaces": f"{A} pp {B}\n{A} pp {C}\n{D}\n",
    "R's row names": f'"","x","y"\n"1","{A}","{B}"\n"2","{A}","{C}"\n"3","{D}","{D}"\n'.replace('"x","y"', "from,to"),
    "STRING's web export": tsv(
        "#node1 ~ node2 ~ node1_string_id ~ node2_string_id ~ homology ~ coexpression ~ database_annotated ~ "
        "automated_textmining ~ combined_score",
        f"{A} ~ {B} ~ 3702.Q1 ~ 3702.Q2 ~ 0 ~ 0.3 ~ 0.3 ~ 0 ~ 0.489",
        f"{A} ~ NAC1 ~ 3702.Q1 ~ 3702.{C}.1 ~ 0 ~ 0.9 ~ 0 ~ 0 ~ 0.9",
        f"{A} ~ {D} ~ 3702.Q1 ~ 3702.Q4 ~ 0.9 ~ 0 ~ 0 ~ 0.9 ~ 0.9",
    ),
    "BioGRID": tsv(
        "#BioGRID Interaction ID ~ Systematic Name Interactor A ~ Systematic Name Interactor B ~ "
        "Official Symbol Interactor A ~ Official Symbol Interactor B ~ Synonyms Interactor A ~ Synonyms Interactor B ~ "
        "Experimental System Type ~ Organism ID Interactor A ~ Organism ID Interactor B ~ Score",
        f"1 ~ {A} ~ {B} ~ X1 ~ X2 ~ - ~ - ~ physical ~ 3702 ~ 3702 ~ 0.1",
        f"2 ~ {A} ~ - ~ X1 ~ X3 ~ - ~ Y3|{C} ~ physical ~ 3702 ~ 3702 ~ -",
        f"3 ~ {A} ~ {D} ~ X1 ~ X4 ~ - ~ - ~ genetic ~ 3702 ~ 3702 ~ -",
        f"4 ~ {D} ~ {D} ~ X4 ~ X4 ~ - ~ - ~ physical ~ 3702 ~ 3702 ~ -",
        f"5 ~ {A} ~ - ~ X1 ~ {D} ~ - ~ - ~ physical ~ 3702 ~ 9606 ~ -",
    ),
}


@pytest.mark.parametrize("tool", EDGES)
def test_interactions(write, tool):
    assert interactions_layer(write(EDGES[tool]), None, INDEX).columns.iloc[:, 0].tolist() == [2, 1, 1, 0]


FAMILIES = {
    "orthogroups": tsv("Orthogroup ~ Other ~ Mine", f"OG0 ~ Y1 ~ {A}.1, {B}.1", f"OG1 ~~{C}.1", "OG2 ~ Y2, Y3 ~"),
    "subgenomes": tsv(
        "HOG ~ OG ~ Gene Tree Parent Clade ~ One ~ Two", f"H0 ~ O ~ n0 ~ {A} ~ {B}", f"H1 ~ O ~ n1 ~ {C} ~"
    ),
    "orthogroups as text": f"OG0000000: {A}.1 Y1 {B}.1\nOG0000001: {C}.1\n",
    "MMseqs2's clusters": tsv(f"{A} ~ {A}", f"{A} ~ {B}", f"{C} ~ {C}"),
    "dashes": f"gene_id,family\n{A},f1\n{B},f1\n{C},f2\n{D},--\n",
}


@pytest.mark.parametrize("tool", FAMILIES)
def test_families(write, tool):
    rows = read_users_families(write(FAMILIES[tool]), INDEX)
    pairs = INDEX.pairs(rows["gene_id"])
    assert sorted(pairs["gene"].groupby(rows["family"].to_numpy()[pairs["row"]]).agg(list)) == [[0, 1], [2]]


def test_two_species_with_the_same_ids_are_ambiguous(write):
    with pytest.raises(InputError, match="columns One and Two both have the IDs"):
        read_users_families(write(tsv("Orthogroup ~ One ~ Two", f"OG0 ~ {A} ~ {B}", f"OG1 ~ {B} ~ {A}")), INDEX)


READERS = {
    "terms": (lambda path: read_terms(path, INDEX), [text for text, _ in TERMS.values()]),
    "edges": (lambda path: list(read_edges(path)), list(EDGES.values())),
    "families": (lambda path: read_users_families(path, INDEX), list(FAMILIES.values())),
    "fold changes": (read_de_table, [f"gene,logFC,FDR,Symbol\n{A},1,0.1,X\n{B},2,0.2,Y\n"]),
    "map": (read_id_map, [f"gene,old\n{A},Old0001\n{B},Old0002\n"]),
    "labels": (
        lambda path: read_labels(path, ["salt"], INDEX),
        [f"gene,salt,heat\n{A},1,0\n", f"salt,heat\n{A},{B}\n"],
    ),
    "regions": (
        lambda path: read_regions(path, INDEX, None),
        ["QTL,Chr,Start,End\nq,1,5,9\n", f"q,{A}\n", "1\t5\t9\n"],
    ),
    "sheet": (read_sheet, ["sample,group,batch\na,CK,1\nb,dry,2\n", "Run,treatment\nSRR000001,CK\n"]),
    "counts": (lambda path: read_counts(path, ["a", "table"]), [f"tx,gene_id,a\nt,{A},5\n", f"{A}\t5\n{B}\t6\n"]),
}


@pytest.mark.parametrize("kind", READERS)
@given(st.data())
def test_a_damaged_file_gives_a_result_or_a_message(write, kind, data):
    reader, texts = READERS[kind]
    text = data.draw(st.sampled_from(texts))
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    try:
        reader(write(text[:start] + data.draw(st.text(',;\t\n"#|1 ', max_size=3)) + text[end:]))
    except InputError as error:
        assert "table.tsv" in str(error)
