"""A genome's or a transcriptome's sequences."""

import re
from collections.abc import Iterator
from pathlib import Path

from stressrank.errors import InputError
from stressrank.io.files import open_text

_BLOCK = 1 << 24


def dna_records(path: Path) -> Iterator[tuple[str, str]]:
    """Each sequence's header and its bases."""
    names = set()
    for header, bases in _records(path):
        name = next(iter(header.split()), "")
        if not name:
            raise InputError(f"{path.name} has a sequence with no name after '>'.")
        if name in names:
            raise InputError(f"{path.name} has two sequences named '{name}'. Keep one.")
        if set(bases[:1000].upper()) & set("EFILPQ"):
            raise InputError(f"{path.name} holds proteins. --fasta and --transcripts take DNA.")
        names.add(name)
        yield header, bases
    if not names:
        raise InputError(f"{path.name} is empty.")


def fasta_lengths(path: Path) -> dict[str, int]:
    return {header.split()[0]: len(bases) for header, bases in dna_records(path)}


def index_lengths(summary: Path) -> dict[str, int]:
    """From the output of `hisat2-inspect --summary`."""
    rows = [line.split("\t") for line in summary.read_text().splitlines() if line.startswith("Sequence-")]
    return {row[1].split()[0]: int(row[-1]) for row in rows}


def sequence_key(name: str) -> str:
    key = re.sub(r"^(chromosome|chrom|chr)?[_.]?0*", "", name.lower())
    return {"m": "mt", "mito": "mt", "c": "pt", "cp": "pt", "pltd": "pt"}.get(key, key)


def _records(path: Path) -> Iterator[tuple[str, str]]:
    """In large blocks, since a genome has hundreds of millions of lines."""
    header = None
    parts: list[str] = []
    with open_text(path) as text:
        while block := text.read(_BLOCK) + text.readline():
            continued, *records = f"\n{block}".split("\n>")
            if header is None and continued.strip():
                raise InputError(f"{path.name} is not FASTA: it does not start with '>'.")
            parts.append(_bases(continued))
            for record in records:
                if header is not None:
                    yield header, "".join(parts)
                header, _, lines = record.partition("\n")
                parts = [_bases(lines)]
    if header is not None:
        yield header, "".join(parts)


def _bases(lines: str) -> str:
    return lines.replace("\n", "").replace(" ", "")
