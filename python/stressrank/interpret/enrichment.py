"""GO processes that are over-represented at the top of a ranking."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import false_discovery_control, hypergeom

from stressrank.io.ontology import Ontology

TOP_SHARE = 0.05
MAX_FDR = 0.05
_ROOT = "GO:0008150"
# Of the top genes that either term has, the share that both have.
_SAME_GENES = 0.5
POOLED = "all top genes"
NEW_CANDIDATES = "new candidates"


@dataclass(frozen=True)
class Processes:
    """Genes by the processes that some gene has, directly or through `is_a` and `part_of`."""

    member: sparse.csr_array
    terms: pd.DataFrame
    notes: list[str]

    @classmethod
    def of(cls, annotations: pd.DataFrame, genes: int, ontology: Ontology) -> Processes:
        ids = ontology.names.index
        (codes, given) = annotations["term"].factorize()
        current = given.map(ontology.current)
        places = ids.get_indexer(current)[codes]
        edges = np.array([ids.get_indexer(end) for end in (ontology.parents.index, ontology.parents)])
        children, parents = edges[:, edges[1] >= 0]
        step = _ones(children, parents, (len(ids),) * 2) + sparse.eye_array(len(ids), dtype=bool)
        used, own = np.unique(places[places >= 0], return_inverse=True)
        ancestors = step[used]
        while (further := ancestors @ step).nnz > ancestors.nnz:
            ancestors = further
        member = _ones(annotations["gene"].to_numpy()[places >= 0], own, (genes, len(used))) @ ancestors
        held = np.flatnonzero(np.bincount(member.indices))
        terms = pd.DataFrame({"term": ids[held], "name": ontology.names.array[held]})
        lost = annotations["term"][current.isna()[codes]]
        note = (
            f"{len(lost):,} of {len(annotations):,} GO annotations were left out: their terms, such as "
            f"{''.join(lost[:1])}, are obsolete or not in the ontology file."
        )
        return cls(member[:, held], terms, [note] if len(lost) else [])

    def test(self, chosen: np.ndarray, population: np.ndarray) -> pd.DataFrame:
        """The hypergeometric test of every process that the population has, most significant first."""
        hits, sizes = (
            np.bincount(self.member[genes].indices, minlength=len(self.terms)) for genes in (chosen, population)
        )
        table = self.terms.assign(top_genes=hits, all_genes=sizes)[sizes > 0]
        pairs, which = np.unique(table[["top_genes", "all_genes"]], axis=0, return_inverse=True)
        p_values = hypergeom.sf(pairs[:, 0] - 1, len(population), pairs[:, 1], len(chosen))[which]
        share_at_top = table["top_genes"] / max(len(chosen), 1)
        fold = share_at_top / (table["all_genes"] / len(population))
        table = table.assign(fold_enrichment=fold, pvalue=p_values, fdr=false_discovery_control(p_values))
        return table.sort_values(["pvalue", "fold_enrichment"], ascending=[True, False])


def enrich(processes: Processes, ranked: np.ndarray, known: np.ndarray, names: np.ndarray) -> pd.DataFrame:
    """`ranked` lists the genes best first. `known` marks them, and `names` names them, in that order."""
    top = np.arange(len(ranked)) < np.ceil(TOP_SHARE * len(ranked))
    # Top genes are better annotated than the rest, which would make every general process seem enriched.
    annotated = processes.member[ranked].sum(axis=1) > 0
    tables = {}
    for name, kept in {POOLED: annotated, NEW_CANDIDATES: annotated & ~known}.items():
        top_genes = ranked[top & kept]
        top_names = names[top & kept]
        table = processes.test(top_genes, ranked[kept])
        table = table[(table["fdr"] <= MAX_FDR) & (table["term"] != _ROOT)]
        has_process = processes.member[top_genes][:, table.index].toarray()
        tables[name] = table.assign(
            repeats=_repeated_terms(has_process, table["term"].tolist()),
            gene_ids=[", ".join(top_names[column]) for column in has_process.T],
        )
    return pd.concat(tables, names=["genes"]).reset_index("genes")


def _repeated_terms(has_process: np.ndarray, terms: list[str]) -> list[str]:
    """For each term, a more significant one that rests on much the same genes, or an empty text."""
    sizes = has_process.sum(axis=0)
    shared = has_process.T.astype(np.float32) @ has_process.astype(np.float32)
    overlaps = shared / (sizes[:, None] + sizes - shared)
    distinct: list[int] = []
    repeated = []
    for place in range(len(terms)):
        earlier = next((other for other in distinct if overlaps[place, other] >= _SAME_GENES), None)
        repeated.append("" if earlier is None else terms[earlier])
        if earlier is None:
            distinct.append(place)
    return repeated


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)
