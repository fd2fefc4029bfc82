"""The table of equivalent IDs. Only its columns of IDs are read."""

import re
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.gene_columns import holds_loci
from stressrank.io.id_systems import is_locus, is_sequence_name, known_gene, split_names
from stressrank.io.layout import heading_key
from stressrank.io.limits import ANNOTATION
from stressrank.io.tables import NO_VALUE, read_table

# Rows of cells, each with the names that it lists.
IdMap = list[list[list[str]]]

# These head columns of no IDs, unless the column is full of loci, as `source_id` may be.
_WORDS_OF_OTHER_COLUMNS = {
    *("chr", "chrom", "chromosome", "start", "end", "stop", "pos", "position", "strand", "length", "description"),
    *("desc", "defline", "product", "function", "note", "type", "biotype", "class", "source", "score", "evalue"),
    *("identity", "species", "taxon"),
}
# These head the IDs of something else than the gene.
_WORDS_OF_OTHER_IDS = {
    *("scaffold", "contig", "seqid", "family", "gf", "orthogroup", "domain", "ko", "kegg", "hit", "arabi"),
    *("ortholog", "orthologue", "homolog", "homologue", "paralog", "paralogue"),
}
# A strand, a score, a position, or a term's or family's accession.
_NO_ID = (
    r"[+-]|[+-]?\d*[.,]\d+(?:[eE][+-]?\d+)?|.+:\d+(?:-|\.\.)\d+.*"
    r"|(?:GO:|IPR|PF|PTHR|KOG|K|OG|HOM\d\d[A-Z]|ORTHO\d\d[A-Z])\d{4,}.*"
)
_SAMPLED_ROWS = 2000
# A chromosome or a category stands beside more genes than this, on average.
_MAX_GENES_PER_VALUE = 3


def read_id_map(path: Path | None) -> IdMap:
    """Each cell may list several IDs, and `None` means none."""
    if path is None:
        return []
    table = read_table(path, header=False, limit=ANNOTATION)
    columns = _id_columns(table.cells, table.has_header)
    if len(columns) < 2:
        others = [str(column.iloc[0]) for name, column in table.cells.items() if name not in columns]
        hint = f" These start columns that hold something else: {examples(others)}." if others else ""
        raise InputError(f"{table.name} needs two or more columns of equivalent IDs.{hint}")
    table.record("a table of equivalent IDs", columns)
    listed = [[_names(cell) for cell in table.cells[name].tolist()] for name in columns]
    return [list(row) for row in zip(*listed, strict=True)]


def id_map_lines(id_map: IdMap) -> list[str]:
    return ["\t".join(",".join(cell) or "None" for cell in row) for row in id_map]


def _names(cell: str) -> list[str]:
    if " " in cell and _is_prose(cell):
        return []
    return [name for name in split_names(cell) if name.lower() not in NO_VALUE]


def _is_prose(cell: str) -> bool:
    """Names in a list have commas or numbers. Words have neither."""
    spaced = [item.split() for item in re.split(r"[,;|]|///", cell) if len(item.split()) > 1]
    return any(word.isalpha() for words in spaced for word in words)


def _id_columns(cells: pd.DataFrame, has_header: bool) -> list:
    of_loci: list[object] = []
    of_symbols: list[object] = []
    doubtful = []
    for name, column in cells.iloc[:: 1 + len(cells) // _SAMPLED_ROWS].items():
        values = column[~column.str.lower().isin(NO_VALUE)]
        if not _may_be_ids(values):
            continue
        # A header that names no gene column is still the first row.
        words = _words_of(str(name) if has_header else column.iloc[0])
        if holds_loci(values):
            of_loci.append(name)
        elif words.isdisjoint(_WORDS_OF_OTHER_COLUMNS):
            of_symbols.append(name)
        if words & _WORDS_OF_OTHER_IDS:
            doubtful.append(name)
    candidates = [name for name in cells if name in of_loci + of_symbols]
    # A map of just genes and their orthologues is meant as one.
    if len(set(candidates) - set(doubtful)) >= 2:
        candidates = [name for name in candidates if name not in doubtful]
    references = [name for name in candidates if name in of_loci] or candidates
    return [name for name in candidates if not _is_shared_widely(cells, name, references)]


def _may_be_ids(values: pd.Series) -> bool:
    if values.empty:
        return False
    foreign = values.str.fullmatch(_NO_ID) | values.map(is_sequence_name).astype(bool)
    return foreign.mean() < 0.5 and values.map(_is_prose).mean() < 0.3


def _words_of(heading: str) -> set[str]:
    """None if the first cell is an ID, as evm.TU.scaffold_1.5 is."""
    is_id = is_locus(heading) or re.search(r"\.\d", heading)
    return set() if is_id else set(heading_key(heading).split("_"))


def _is_shared_widely(cells: pd.DataFrame, name: object, references: list) -> bool:
    """Counted against the column with the fewest IDs, since a table of transcripts repeats each gene."""
    rows = cells[~cells[name].str.lower().isin(NO_VALUE)]
    sizes = {other: rows[other].nunique() for other in references if other != name}
    if not sizes or min(sizes.values()) <= max(_MAX_GENES_PER_VALUE * rows[name].nunique(), 9):
        return False
    # Genes may have many transcripts, which then say so by their names.
    sampled = rows.head(200)
    transcripts = sampled[min(sizes, key=sizes.__getitem__)]
    named_after = [
        own.startswith(gene) or known_gene(own) == gene for own, gene in zip(transcripts, sampled[name], strict=True)
    ]
    return 2 * sum(named_after) < len(named_after)
