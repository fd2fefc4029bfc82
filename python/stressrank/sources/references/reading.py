"""A reference's folder, and the tables that pair its genes with the genes to rank."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from stressrank.core.background import MIN_GENES
from stressrank.core.catalogue import NAMES
from stressrank.errors import InputError, examples
from stressrank.io.features import read_features
from stressrank.io.findings import Findings
from stressrank.io.gene_names import names_in_headers, read_gene_names
from stressrank.io.identity import Listing
from stressrank.io.ids import GeneIndex
from stressrank.io.labels import read_label_details
from stressrank.io.limits import ANNOTATION
from stressrank.io.proteins import by_gene, read_records
from stressrank.io.readings import collecting, inside
from stressrank.io.stress_names import OTHER
from stressrank.io.tables import NO_VALUE, read_table
from stressrank.io.terms import read_terms
from stressrank.sources.joining import join_to_genes, per_gene
from stressrank.sources.references.reference import Reference, no_rows

_ENDINGS = {
    "labels": (".tsv", ".csv", ".xlsx"),
    "proteins": (".faa", ".fa", ".fasta"),
    "terms": (".tsv", ".csv"),
    "features": (".tsv", ".csv"),
    "gene_names": (".tsv", ".csv"),
}
_LIST_IN_A_CELL = r"[,;|\s]+"


def read_reference(folder: Path) -> Reference:
    """It has no links to the genes to rank yet."""
    try:
        with inside(folder.name):
            return _read_folder(folder)
    except InputError as error:
        raise InputError(*(f"The reference {folder.name}: {message}" for message in error.args)) from None


def _read_folder(folder: Path) -> Reference:
    files = {name: _file_in(folder, name) for name in _ENDINGS}
    if not files["labels"]:
        raise InputError("it has no labels.tsv, with the columns gene_id and stress.")
    labels = read_label_details(files["labels"], [])
    records = read_records(files["proteins"]) if files["proteins"] else None
    sequences = by_gene(records, None).sequences if records else {}
    terms = read_terms(files["terms"], GeneIndex([])) if files["terms"] else no_rows(gene_id="str", term="str")
    features = read_features(files["features"])[0] if files["features"] else pd.DataFrame()

    ids = {
        "proteins": list(sequences),
        "features": features.index.tolist(),
        "terms": terms["gene_id"].unique().tolist(),
    }
    for name, own in ids.items():
        _require_known_genes(name, own, labels["gene_id"])
    listed = _distinct_genes(list(ids.values()))
    index = GeneIndex(_distinct_genes([listed, labels["gene_id"].unique().tolist()]))
    genes = pd.DataFrame({"gene_id": index.genes, "is_listed": pd.RangeIndex(len(index)) < len(listed)})
    genes["sequence"] = [sequences.get(gene, "") for gene in index.genes]
    genes = genes.join(_names(files["gene_names"], files["labels"], records, index))

    def by_row(table: pd.DataFrame) -> pd.DataFrame:
        pairs = index.pairs(table["gene_id"])
        return table.iloc[pairs["row"]].drop(columns="gene_id").assign(row=pairs["gene"].to_numpy())

    reference = Reference(
        species=folder.name,
        genes=genes,
        labels=by_row(labels),
        terms=by_row(terms).drop_duplicates(),
        features=per_gene(features, index.pairs(features.index), len(index)),
        orthologues=no_rows(gene=int, row=int),
        shared_terms=no_rows(gene=int, term="str"),
    )
    if not stresses_of_reference(reference):
        raise InputError(f"it has no stress with {MIN_GENES} known genes.")
    return reference


def _require_known_genes(kind: str, ids: list[str], known: pd.Series) -> None:
    """In another ID system, the file would teach nothing and say nothing."""
    if not ids:
        return
    found = GeneIndex(ids).pairs(known)["gene"].nunique()
    if found < min(MIN_GENES, known.nunique()):
        raise InputError(
            f"only {found} of its known genes ({examples(known)}) are among its {kind} ({examples(ids)}). Use one "
            "system of IDs in all its files."
        )


def stresses_of_reference(reference: Reference) -> list[str]:
    """Those that it has enough known genes to teach."""
    sizes = reference.labels.groupby("stress")["row"].nunique()
    return [stress for stress, size in sizes.items() if size >= MIN_GENES and stress != OTHER]


def read_orthologues(
    path: Path, references: Sequence[Reference], genes: GeneIndex, findings: Findings
) -> dict[str, pd.DataFrame]:
    """By species, pairs of `gene_id` in the reference and `gene` to rank. The columns are known by their IDs."""
    table = read_table(path, limit=ANNOTATION)
    if any(genes.find(str(heading)) for heading in table.cells):
        table = read_table(path, (), header=False, limit=ANNOTATION)
    listed = {name: _one_id_a_row(column) for name, column in table.cells.items()}
    own = genes.best_of(list(listed.values())).name
    ours = join_to_genes(listed[own].rename("gene").reset_index(), "gene", genes, path.name, findings)

    pairs = {}
    used = [own]
    for reference in references:
        column = _column_of_reference(listed, own, reference)
        if column is not None:
            pairs[reference.species] = ours.merge(listed[column].rename("gene_id").reset_index())
            used.append(column)
    if not pairs:
        raise InputError(
            f"{path.name} needs a column of a reference's genes beside {own}. Those look like "
            f"{examples(reference.genes['gene_id'].iloc[0] for reference in references)}."
        )
    table.record("a table of orthologues", used)
    return {species: rows[["gene", "gene_id"]] for species, rows in pairs.items()}


def _column_of_reference(listed: dict, own: object, reference: Reference) -> object | None:
    """The other column that has the most of its known genes."""
    known = GeneIndex(reference.genes["gene_id"].iloc[reference.labels["row"].unique()].tolist())
    found = {name: known.pairs(ids)["gene"].nunique() for name, ids in listed.items() if name != own}
    return max(found, key=found.__getitem__) if any(found.values()) else None


def _one_id_a_row(column: pd.Series) -> pd.Series:
    """OrthoFinder and others list several genes in a cell. The index still gives each ID's line."""
    ids = column.str.split(_LIST_IN_A_CELL, regex=True).explode().astype("str")
    return ids[~ids.str.lower().isin(NO_VALUE)].rename_axis("line")


def _file_in(folder: Path, name: str) -> Path | None:
    candidates = [folder / f"{name}{ending}{packed}" for ending in _ENDINGS[name] for packed in ("", ".gz")]
    found = [path for path in candidates if path.is_file()]
    if len(found) > 1:
        raise InputError(f"it has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None


def _distinct_genes(lists: list[list[str]]) -> list[str]:
    """Each list adds the IDs that are no spelling of an earlier list's gene."""
    genes: list[str] = []
    for ids in lists:
        earlier = GeneIndex(genes)
        genes += [name for name in dict.fromkeys(ids) if not genes or not earlier.find(name)]
    return genes


def _names(names: Path | None, labels: Path, proteins: Listing | None, index: GeneIndex) -> pd.DataFrame:
    """Each gene's `symbol` and `description`, from the first of these files that has them."""
    tables = [read_gene_names(names)] if names else []
    with suppress(InputError), collecting([]):
        tables.append(read_gene_names(labels).assign(description=""))
    tables.append(names_in_headers(proteins.headers if proteins else {}))
    rows = pd.concat(tables, ignore_index=True)
    pairs = index.pairs(rows["gene_id"])
    rows = rows[NAMES].iloc[pairs["row"]].set_axis(pairs["gene"])
    return (
        rows.where(rows != "")
        .groupby(level=0)
        .first()
        .reindex(range(len(index)))
        .astype(object)
        .fillna("")
        .astype("str")
    )
