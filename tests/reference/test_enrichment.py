from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from stressrank.interpret.enrichment import NEW_CANDIDATES, POOLED, Processes, enrich
from stressrank.io.ids import GeneIndex
from stressrank.io.ontology import read_annotations, read_ontology
from support.goatools_peer import goatools_p_values
from support.machine import real_data
from support.peers import read

OBO = """format-version: 1.2

[Term]
id: GO:0000001
name: whole
namespace: biological_process

[Term]
id: GO:0000002
name: part
namespace: biological_process
alt_id: GO:0000020
relationship: part_of GO:0000001 ! whole

[Term]
id: GO:0000003
name: regulator
namespace: biological_process
relationship: regulates GO:0000001 ! whole

[Term]
id: GO:0000004
name: obsolete part
namespace: biological_process
is_obsolete: true
replaced_by: GO:0000002

[Typedef]
id: part_of
name: part of
"""

NAMES = np.array([f"g{number}" for number in range(1000)])


def test_p_values_equal_goatools(tmp_path):
    rice = real_data("rice")
    genes = read(rice / "counts.tsv.gz").index
    labels = read(rice / "labels.tsv")
    index = GeneIndex(genes)
    chosen = labels.index[labels["stress"] == "drought"][::2]
    ontology = read_ontology(rice / "go-basic.obo.gz")
    annotations = read_annotations(rice / "go_curated.tsv.gz", index)[0]
    # goatools does not follow an obsolete term to its replacement.
    obsolete = (term for term in annotations["term"].unique() if ontology.current.get(term, term) != term)
    listed = pd.read_csv(rice / "go_curated.tsv.gz", sep="\t")
    listed[~listed["term"].isin(dropped := list(obsolete))].to_csv(tmp_path / "go.tsv", sep="\t", index=False)
    current = {name: term for name, term in ontology.current.items() if name not in dropped}
    processes = Processes.of(annotations, len(index), replace(ontology, current=current))
    ours = processes.test(genes.get_indexer(chosen), np.arange(len(genes))).set_index("term")
    (theirs,) = goatools_p_values(rice / "go-basic.obo.gz", tmp_path / "go.tsv", [(chosen, genes)], tmp_path)
    assert set(ours.index) == set(theirs.index) and len(ours) > 2000
    np.testing.assert_allclose(ours[["pvalue", "fdr"]], theirs.loc[ours.index], rtol=1e-6, atol=1e-300)
    assert ours.index[0] in ("GO:0009414", "GO:0009415")


def test_part_of_alternative_and_obsolete_ids_not_and_losses_in_a_table_and_in_gaf(write):
    rows = [("a", "", "GO:0000002"), ("b", "", "GO:0000020"), ("c", "", "GO:0000004"), ("d", "", "GO:0000003")]
    rows += [("e", "NOT|involved_in", "GO:0000002"), ("e", "", "GO:0000099"), ("outside", "", "GO:0000002")]
    table = "Gene,Qualifier,GO term accession\n" + "".join(",".join(row) + "\n" for row in rows)
    gaf = "!gaf-version: 2.2\n" + "".join(
        f"DB\tP{g}\tS\t{q}\t{t}\tREF\tIEA\t\tP\tN\tx|{g}\tprotein\n" for g, q, t in rows
    )
    for path in (write(table, "go.csv"), write(gaf, "go.gaf")):
        annotations, match = read_annotations(path, GeneIndex("abcde"))
        processes = Processes.of(annotations, 5, read_ontology(write(OBO, "go.obo")))
        sizes = processes.test(np.arange(2), np.arange(5)).set_index("name")["all_genes"].to_dict()
        assert sizes == {"whole": 3, "part": 3, "regulator": 1}
        assert len(match.unmatched) == 1 and "1 of 5 GO annotations" in processes.notes[0]


def test_known_genes_do_not_confirm_the_new_candidates(write):
    terms = ["GO:0000002"] * 20 + ["GO:0000003"] * 20 + ["GO:0000001"] * 960
    processes = Processes.of(pd.DataFrame({"gene": range(1000), "term": terms}), 1000, read_ontology(write(OBO)))
    found = enrich(processes, np.arange(1000), np.arange(1000) < 20, NAMES).groupby("genes")["name"].agg(set).to_dict()
    assert found == {POOLED: {"part", "regulator"}, NEW_CANDIDATES: {"regulator"}}


@pytest.mark.parametrize("known", [0, 100])
def test_being_annotated_at_all_is_no_enrichment(write, known):
    annotations = pd.DataFrame({"gene": range(100), "term": ["GO:0000002", "GO:0000003"] * 50})
    processes = Processes.of(annotations, 1000, read_ontology(write(OBO)))
    assert enrich(processes, np.arange(1000), np.arange(1000) < known, NAMES).empty
