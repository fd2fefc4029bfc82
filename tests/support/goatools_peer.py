"""GO enrichment by goatools, from the same files."""

import gzip
from collections import defaultdict

import pandas as pd
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag


def goatools_p_values(obo, annotations, sets, folder):
    """For each pair of chosen genes and their population, the p-value of every biological process."""
    (folder / "go.obo").write_bytes(gzip.decompress(obo.read_bytes()))
    graph = GODag(str(folder / "go.obo"), {"relationship"}, prt=None)
    terms = defaultdict(set)
    for gene, term in pd.read_csv(annotations, sep="\t").itertuples(index=False):
        if term in graph and graph[term].namespace == "biological_process":
            terms[gene].add(graph[term].id)
    found = []
    for chosen, population in sets:
        own = {gene: set(terms[gene]) for gene in population if gene in terms}
        study = GOEnrichmentStudy(
            population, own, graph, methods=["fdr_bh"], relationships={"part_of"}, alternative="greater", log=None
        )
        records = study.run_study(chosen, prt=None)
        found.append(
            pd.DataFrame(
                [(r.GO, r.p_uncorrected, r.p_fdr_bh) for r in records], columns=["term", "pvalue", "fdr"]
            ).set_index("term")
        )
    return found
