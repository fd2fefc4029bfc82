"""The genes to rank, from the annotation, the counts and the proteins or, with none of these, from the tables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.checks.transcriptome import check_transcriptome, join_counts
from stressrank.errors import InputError, Problems
from stressrank.io.annotation import read_annotation
from stressrank.io.gene_names import COLUMNS, names_in_headers, tidy_description
from stressrank.io.genome import fasta_lengths
from stressrank.io.id_map import IdMap, read_id_map
from stressrank.io.id_systems import folded
from stressrank.io.identity import Listing, gather_genes
from stressrank.io.ids import GeneIndex
from stressrank.io.labels import read_labels
from stressrank.io.limits import TERMS
from stressrank.io.positions import is_table_of_positions, read_positions
from stressrank.io.proteins import longest_isoforms, read_records
from stressrank.io.tables import open_table
from stressrank.io.transcripts import list_transcripts
from stressrank.reads.reference import place_on_genome
from stressrank.settings.inputs import Inputs

MAX_GENES = 500_000
# Several transcripts may be one gene.
_MAX_IDS = 4 * MAX_GENES
_LETTERS_SEARCHED = 5_000_000


def check_genes(inputs: Inputs, checked: Checked, problems: Problems) -> None:
    """Fills in the index, and each gene's counts and protein."""
    id_map: IdMap = []
    with problems.collect():
        id_map = read_id_map(inputs.id_map)
    annotated = _check_annotation(inputs, checked, problems)
    counts = check_transcriptome(inputs, checked, problems)
    proteins = []
    if inputs.proteins:
        with problems.collect():
            proteins = [read_records(inputs.proteins)]
    transcripts = []
    if inputs.transcripts:
        with problems.collect():
            transcripts = [list_transcripts(inputs.transcripts)]
    listings = [*annotated, *(table.listing for table in counts), *transcripts, *proteins]
    if not (inputs.input or inputs.gff or inputs.proteins):
        listings = _listed_in_tables(inputs, id_map, problems)
    if not listings:
        return

    with problems.collect():
        for listing in listings:
            _require_few_enough(
                len(listing.ids), _MAX_IDS if listing.of == "transcripts" else MAX_GENES, listing.source
            )
        genes = gather_genes(listings, id_map, cache(lambda: list(_words_of_other_inputs(inputs, checked))))
        _require_few_enough(len(genes.index), MAX_GENES, listings[0].source)
        checked.index = genes.index
        checked.findings.notes += genes.notes
        if proteins:
            _join_proteins(proteins[0], genes.names[-1], genes.index, checked)
        if transcripts:
            _join_transcripts(transcripts[0], genes.names[len(annotated) + len(counts)], genes.index, checked)
        if counts:
            join_counts(counts, genes.names[len(annotated) :][: len(counts)], genes.index, inputs, checked)


def _require_few_enough(size: int, limit: int, source: str) -> None:
    if size > limit:
        raise InputError(f"{source} gives {size:,} genes to rank, and the limit is {MAX_GENES:,}. Are they genes?")


def _check_annotation(inputs: Inputs, checked: Checked, problems: Problems) -> list[Listing]:
    listings = []
    if inputs.gff:
        with problems.collect():
            is_table = is_table_of_positions(inputs.gff)
            if is_table and inputs.fasta:
                raise InputError(f"{inputs.gff.name} is a table of positions. To count reads, give GFF3 or GTF.")
            annotation = read_positions(inputs.gff) if is_table else read_annotation(inputs.gff)
            names = [(gene, symbol, tidy_description(text), None) for gene, symbol, text in annotation.names]
            checked.stated_names.append(pd.DataFrame(names, columns=COLUMNS))
            checked.exons = annotation.exons
            listings.append(annotation.listing)
            if inputs.fasta:
                place_on_genome(annotation.exons, fasta_lengths(inputs.fasta), inputs.chromosome_aliases)
    return listings


def _join_proteins(records: Listing, genes: dict[str, str], index: GeneIndex, checked: Checked) -> None:
    proteins = longest_isoforms(records, genes)
    pairs, match = index.join(pd.Series(list(proteins.sequences)), records.source)
    letters = list(proteins.sequences.values())
    shortest_first = sorted(pairs.itertuples(index=False), key=lambda pair: len(letters[pair.row]))
    checked.proteins = dict(sorted({gene: letters[row] for row, gene in shortest_first}.items()))
    checked.findings.notes += proteins.notes
    names = names_in_headers(records.headers)
    checked.stated_names.append(names.assign(gene_id=names["gene_id"].map(genes)))
    checked.findings.matches.append(match)
    checked.coverage.append(np.isin(np.arange(len(index)), pairs["gene"]))


def _join_transcripts(listing: Listing, genes: dict[str, str], index: GeneIndex, checked: Checked) -> None:
    ids = pd.Series(listing.ids)
    pairs, match = index.join(ids.map(genes), listing.source)
    gene_ids = np.array(index.genes, object)[pairs["gene"]]
    checked.transcript_genes = pd.DataFrame({"transcript": ids.iloc[pairs["row"]].array, "gene_id": gene_ids})
    checked.findings.matches.append(match)


def _words_of_other_inputs(inputs: Inputs, checked: Checked) -> Iterator[set[str]]:
    """They show whether the user's genes are called `X` or `X.1`. Their faults are named when they are read."""
    of_evidence = [path for source in inputs.sources for path in source.files_with_gene_ids()]
    for path in filter(None, [inputs.labels, *of_evidence, inputs.families]):
        with suppress(InputError), open_table(path, TERMS) as text:
            yield set(re.split(r"""[\s,;|"']+""", folded(text.read(_LETTERS_SEARCHED))))
    if checked.model:
        yield set(map(folded, checked.model.labels().gene_ids))


def _listed_in_tables(inputs: Inputs, id_map: IdMap, problems: Problems) -> list[Listing]:
    def best_for_labels(columns: Sequence[pd.Series]) -> pd.Series:
        if inputs.labels:
            with suppress(InputError):
                labelled = read_labels(inputs.labels, list(inputs.stress))["gene_id"].unique().tolist()
                return GeneIndex(labelled, id_map).best_of(columns)
        return columns[0]

    listing_sources = [source for source in inputs.sources if source.lists_genes and source.files]
    listings = [listing for source in listing_sources for listing in source.listings(best_for_labels, problems)]
    if listing_sources and not listings and not problems.messages:
        problems.add("Gene lists alone do not say which genes to rank. Add a gene table, counts or --gff.")
    return listings
