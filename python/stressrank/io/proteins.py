"""Protein FASTA as genome projects publish it, reduced to one sequence per gene."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from stressrank.errors import InputError, examples
from stressrank.io.files import open_text, write_lines
from stressrank.io.id_systems import folded, is_locus, is_sequence_name
from stressrank.io.identity import Listing, name_genes
from stressrank.io.ids import GeneIndex
from stressrank.io.limits import PROTEINS, measure
from stressrank.io.readings import record

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
# Above titin, the longest protein known.
MAX_LENGTH = 50_000
_GENE_ID_TAG = re.compile(r"(?:^|[\s\[])(?:locus_tag=|gene:|gene_id[=:]|parent_gene=|OriGeneID=)([^\s\];,]+)")
# These may hold a symbol, or a position.
_GENE_TAG = re.compile(r"([\s\[](?:locus|[Gg]ene))=([^\s\];,]+)")
_NCBI_GENE = re.compile(r"(?:GeneID[=:]|\sLOC)(\d+)")
_OTHER_ID_TAG = re.compile(r"(?:^|[\s\[])(?:transcript[:=]|protein_id=|parent_transcript=|OriID=)([^\s\];,]+)")
# They stand round a sequence that is pasted from GenBank.
_GENBANK_LINES = ("ORIGIN", "//")


@dataclass(frozen=True)
class Proteins:
    """Upper-case letters by gene ID. X stands for a stop inside a protein."""

    sequences: dict[str, str]
    notes: list[str]


def read_proteins(path: Path, known: GeneIndex | None = None) -> Proteins:
    return by_gene(read_records(path), known)


def parse_proteins(lines: Iterable[str], source: str, known: GeneIndex | None = None) -> Proteins:
    return by_gene(parse_records(lines, source), known)


def by_gene(records: Listing, known: GeneIndex | None) -> Proteins:
    """For a file on its own, or beside a saved model's genes. Proteins in doubt stay apart, so none is lost."""

    def mentions() -> list[set[str]]:
        return [set(map(folded, known.genes))] if known else []

    # A model's annotation may have said that an ID is a gene's own.
    own = {name: name for name in records.ids if known and known.is_gene(name)}
    genes, _ = name_genes(records, GeneIndex([]), {**records.gene_of, **own}, mentions)
    return longest_isoforms(records, genes)


def longest_isoforms(records: Listing, genes: Mapping[str, str]) -> Proteins:
    longest: dict[str, str] = {}
    empty = [genes[name] for name, letters in records.sequences.items() if not letters]
    for name, letters in records.sequences.items():
        if len(letters) > len(longest.get(genes[name], "")):
            longest[genes[name]] = letters
    sequences = {gene: letters.replace("*", "X") for gene, letters in longest.items()}

    remarks = {
        "with no sequence, left out": empty,
        "with a stop inside": sorted(gene for gene, letters in longest.items() if "*" in letters),
        "with X or other unusual residues": [
            gene for gene, letters in longest.items() if "*" not in letters and letters.strip(AMINO_ACIDS)
        ],
        "of under 20 residues": [gene for gene, letters in longest.items() if len(letters) < 20],
    }
    source = records.source
    notes = [f"{source}: proteins {what}: {len(own):,} ({examples(own, 3)})." for what, own in remarks.items() if own]
    if shorter := len(records.ids) - len(empty) - len(sequences):
        notes.append(f"{source}: the longest isoform stands for each gene; {shorter:,} others were left out.")
    return Proteins(sequences, notes)


def read_records(path: Path) -> Listing:
    measure(path, PROTEINS)
    with open_text(path) as lines:
        return parse_records(lines, path.name)


def parse_records(lines: Iterable[str], source: str) -> Listing:
    """Every protein under its own name, with * for a stop inside it, and the genes that the headers state."""
    records = [(number, header, _letters(text)) for number, header, text in _records(lines, source)]
    names = _distinct_names([header for _, header, _ in records])
    sequences: dict[str, str] = {}
    gene_of: dict[str, str] = {}
    other_names = []
    headers = {}
    nucleotides = []
    for (number, header, letters), name in zip(records, names, strict=True):
        where = f"{source}, line {number}"
        if odd := re.search(r"[^A-Z*]", letters):
            raise InputError(f"{where}: the sequence of {name} holds '{odd[0]}', which is no residue.")
        if len(letters) > MAX_LENGTH:
            raise InputError(f"{where}: {name} is over {MAX_LENGTH:,} letters long. Is it DNA?")
        if len(letters) >= 30 and sum(map(letters.count, "ACGTUN")) > 0.95 * len(letters) and len(set(letters)) > 2:
            nucleotides.append(f"{name} (line {number})")
        gene = stated_gene(name, header)
        if sequences.get(name, letters) != letters:
            if not gene and not is_locus(name):
                raise InputError(f"{where}: another protein is named {name} too. Give each its own name.")
            # BioMart and TAIR may head each isoform with its gene's ID.
            gene = gene or gene_of.get(name)
            name = f"{name} on line {number}"
            gene_of[name] = gene or header.split()[0]
            gene_of.setdefault(header.split()[0], gene_of[name])
        sequences[name] = letters
        if rest := header.removeprefix(name).strip():
            headers[name] = rest
        if gene:
            gene_of[name] = gene
        other_names += [(other, name) for other in _OTHER_ID_TAG.findall(header)]
    # A proteome has the odd protein that is nearly all glycine and alanine.
    if len(nucleotides) > 0.002 * len(records):
        raise InputError(f"{source} holds DNA or RNA, not protein: {examples(nucleotides, 3)}. Give the translations.")
    if not any(sequences.values()):
        raise InputError(f"{source} holds no sequences.")
    gene_of |= {other: gene_of[name] for other, name in other_names if name in gene_of}
    record(source, "proteins in FASTA", ["names", "sequences", *(["the genes in the headers"] if gene_of else [])])
    return Listing(source, list(sequences), "transcripts", gene_of, other_names, sequences, headers)


def write_fasta(sequences: Mapping[str, str] | Mapping[int, str], path: Path) -> None:
    write_lines((f">{name}\n{letters}" for name, letters in sequences.items()), path)


def read_numbered(path: Path) -> dict[int, str]:
    """A FASTA file of our own, whose names are positions among the genes to rank."""
    words = path.read_text().split()
    return {int(name[1:]): letters for name, letters in zip(words[::2], words[1::2], strict=True)}


def _records(lines: Iterable[str], source: str) -> Iterator[tuple[int, str, str]]:
    parts: list[str] = []
    start = 0
    header = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(">"):
            if header:
                yield start, header, "".join(parts)
            start = number
            header = line[1:].strip()
            parts = []
            if not header:
                raise InputError(f"{source}, line {number}: this sequence has no name after '>'.")
        elif line and not line.startswith((";", "#")) and line not in _GENBANK_LINES:
            if header is None:
                raise InputError(f"{source}, line {number}: FASTA starts with '>' and a name.")
            parts.append(line)
    if header:
        yield start, header, "".join(parts)


def _letters(text: str) -> str:
    letters = text if text.isalpha() else re.sub(r"[\s\d-]+", "", text).replace(".", "*")
    letters = letters.upper().rstrip("*")
    return "" if letters == "SEQUENCEUNAVAILABLE" else letters


def _distinct_names(headers: list[str]) -> list[str]:
    """The first word, unless it is shared and is no ID, as in `>Gene 1` and `>Gene 2`."""
    words = [header.split() for header in headers]
    names = [own[0] for own in words]
    for length in range(2, 13):
        uses = Counter(names)
        shared = [place for place, name in enumerate(names) if uses[name] > 1 and not is_locus(words[place][0])]
        for place in shared:
            names[place] = " ".join(words[place][:length])
        if not shared:
            break
    return names


def stated_gene(name: str, header: str) -> str | None:
    if tag := _GENE_ID_TAG.search(header, len(header.split(maxsplit=1)[0])):
        return tag[1]
    for key, gene in _GENE_TAG.findall(header):
        is_position = re.search(r":\d+[:.-]+\d+", gene) or is_sequence_name(gene)
        # NCBI's [gene=...] is a symbol.
        is_id = key.strip() == "gene" or is_locus(gene) or name.startswith(gene)
        if is_id and not is_position:
            return gene
    return f"LOC{number[1]}" if (number := _NCBI_GENE.search(header)) else None
