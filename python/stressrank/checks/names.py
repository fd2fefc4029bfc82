"""What the genes and terms are called, from whichever inputs say so."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.errors import InputError, Problems
from stressrank.io.gene_names import COLUMNS, DESCRIPTION_HEADINGS, read_gene_names
from stressrank.io.ids import GeneIndex
from stressrank.io.limits import TERMS
from stressrank.io.positions import gene_spans
from stressrank.io.readings import collecting
from stressrank.io.tables import has_header
from stressrank.io.term_names import read_term_names, term_names_within
from stressrank.settings.inputs import Inputs


def check_names(inputs: Inputs, index: GeneIndex, checked: Checked, problems: Problems) -> GeneIndex:
    """Gives the index with the names added, so that other files may use them."""
    given = []
    for path in inputs.gene_names:
        with problems.collect():
            names = read_gene_names(path)
            checked.findings.matches.append(index.join(names["gene_id"], path.name)[1])
            given.append(names)
    # The user's own table speaks first.
    tables = [*given, *checked.stated_names, *_names_in_annotations(inputs.values()["terms"])]
    rows = pd.concat([pd.DataFrame(columns=COLUMNS), *tables], ignore_index=True)
    pairs = index.pairs(rows["gene_id"])
    rows = rows.iloc[pairs["row"]].assign(gene=pairs["gene"].to_numpy())

    aliases = rows.explode("aliases").dropna(subset="aliases")
    stated = list(zip(aliases["aliases"], aliases["gene"], strict=True))
    if stated:
        index = GeneIndex(index.genes, index.id_map, list(dict.fromkeys(index.aliases + stated)))
    checked.names = _gene_table(rows, index, checked.exons)

    for path in filter(None, [*inputs.values()["terms"], *inputs.gene_names, inputs.go_obo]):
        # Their faults are named where they are read.
        with suppress(InputError):
            checked.term_names |= term_names_within(path)
    for path in inputs.term_names:
        with problems.collect():
            checked.term_names |= read_term_names(path)
    if inputs.gene_link and not (inputs.gene_link.startswith(("http://", "https://")) and "{gene}" in inputs.gene_link):
        problems.add("--gene_link is a web address with {gene} in it, such as https://plants.ensembl.org/id/{gene}.")
    return index


def _names_in_annotations(paths: list[Path]) -> list[pd.DataFrame]:
    """eggNOG-mapper, BioMart and Phytozome describe each gene beside its terms."""
    tables = []
    for path in paths:
        with suppress(InputError), collecting([]):
            if has_header(path, ("Preferred_name", "Gene description", *DESCRIPTION_HEADINGS[-2:]), TERMS):
                tables.append(read_gene_names(path))
    return tables


def _gene_table(rows: pd.DataFrame, index: GeneIndex, exons: pd.DataFrame | None) -> pd.DataFrame:
    table = pd.DataFrame({"gene_id": index.genes})
    # Of a gene's transcripts, one that has a symbol is likelier to have been looked at.
    rows = rows.sort_values("symbol", key=lambda symbols: symbols == "", kind="stable")
    is_symbol = rows["symbol"].str.lower() != table["gene_id"].str.lower().to_numpy()[rows["gene"]]
    for name, filled in {"symbol": rows[is_symbol], "description": rows}.items():
        first = filled[filled[name] != ""].drop_duplicates("gene").set_index("gene")[name]
        table[name] = first.reindex(table.index, fill_value="").astype("str")
    if exons is not None:
        spans = gene_spans(exons, index).drop_duplicates("gene").set_index("gene")
        table = table.join(spans.rename(columns={"sequence": "chromosome"}).astype({"start": "Int64", "end": "Int64"}))
    return table
