"""Protein FASTA as genome projects publish it, reduced to one sequence per gene."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from stressrank.errors import InputError, examples
from stressrank.io.files import open_text, write_lines
from stressrank.io.ids import without_isoform

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
# Above titin, the longest protein known.
MAX_LENGTH = 50_000
_LOCUS_TAG = re.compile(r"(?:^|[\s\[])(?:locus_tag=|locus=|gene:)([^\s\]]+)")
_GENE_TAG = re.compile(r"(?:^|[\s\[])gene=([^\s\]]+)")
_UNIPROT = re.compile(r"^(?:sp|tr)\|([^|]+)\|.*")


@dataclass(frozen=True)
class Proteins:
    """Upper-case letters by gene ID. X stands for a stop inside a protein."""

    sequences: dict[str, str]
    notes: list[str]


def read_proteins(path: Path) -> Proteins:
    with open_text(path) as lines:
        return parse_proteins(lines, path.name)


def parse_proteins(lines: Iterable[str], source: str) -> Proteins:
    sequences: dict[str, str] = {}
    stopped: set[str] = set()
    records, empty, nucleotides = 0, [], []
    for number, header, text in _records(lines, source):
        gene, letters = _gene_of(header), re.sub(r"[\s\d-]+", "", text).upper().rstrip("*.")
        records += 1
        if odd := re.search(r"[^A-Z*.]", letters):
            raise InputError(f"{source}, line {number}: the sequence of {gene} holds '{odd[0]}', which is no residue.")
        if len(letters) > MAX_LENGTH:
            raise InputError(f"{source}, line {number}: {gene} is over {MAX_LENGTH:,} letters long. Is it DNA?")
        if len(letters) >= 30 and sum(map(letters.count, "ACGTUN")) > 0.95 * len(letters) and len(set(letters)) > 2:
            nucleotides.append(f"{gene} (line {number})")
        if not letters or letters == "SEQUENCEUNAVAILABLE":
            empty.append(gene)
        elif len(letters) > len(sequences.get(gene, "")):
            sequences[gene], stops = re.subn(r"[*.]", "X", letters)
            (stopped.add if stops else stopped.discard)(gene)
    # A proteome has the odd protein that is nearly all glycine and alanine.
    if len(nucleotides) > 0.002 * records:
        raise InputError(f"{source} holds DNA or RNA, not protein: {examples(nucleotides, 3)}. Give the translations.")
    if not sequences:
        raise InputError(f"{source} holds no sequences.")

    unusual = [gene for gene, letters in sequences.items() if gene not in stopped and letters.strip(AMINO_ACIDS)]
    remarks = {"with no sequence, left out": empty, "with a stop inside": sorted(stopped)}
    remarks["with X or other unusual residues"] = unusual
    remarks["of under 20 residues"] = [gene for gene, letters in sequences.items() if len(letters) < 20]
    notes = [
        f"{source}: proteins {what}: {len(genes):,} ({examples(genes, 3)})." for what, genes in remarks.items() if genes
    ]
    if shorter := records - len(empty) - len(sequences):
        notes.append(f"{source}: the longest isoform stands for each gene; {shorter:,} others were left out.")
    return Proteins(sequences, notes)


def write_fasta(sequences: Mapping[str, str] | Mapping[int, str], path: Path) -> None:
    write_lines((f">{name}\n{letters}" for name, letters in sequences.items()), path)


def read_numbered(path: Path) -> dict[int, str]:
    """A FASTA file of our own, whose names are positions among the genes to rank."""
    words = path.read_text().split()
    return {int(name[1:]): letters for name, letters in zip(words[::2], words[1::2], strict=True)}


def _records(lines: Iterable[str], source: str) -> Iterator[tuple[int, str, str]]:
    parts: list[str] = []
    start, header = 0, None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(">"):
            if header:
                yield start, header, "".join(parts)
            start, header, parts = number, line[1:].strip(), []
            if not header:
                raise InputError(f"{source}, line {number}: this sequence has no name after '>'.")
        elif line and not line.startswith((";", "#")):
            if header is None:
                raise InputError(f"{source}, line {number}: FASTA starts with '>' and a name.")
            parts.append(line)
    if header:
        yield start, header, "".join(parts)


def _gene_of(header: str) -> str:
    name, *rest = header.split(maxsplit=1)
    name, description = _UNIPROT.sub(r"\1", name), "".join(rest)
    if locus := _LOCUS_TAG.search(description):
        return locus[1]
    # `gene=` may hold a symbol, so an isoform's own name is the better guide.
    if (bare := without_isoform(name)) != name and not name.startswith(("XP_", "NP_")):
        return bare
    return tag[1] if (tag := _GENE_TAG.search(description)) else name
