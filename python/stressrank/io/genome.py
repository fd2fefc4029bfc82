"""The names and lengths of a genome's sequences."""

import re
from pathlib import Path

from stressrank.errors import InputError
from stressrank.io.files import open_text

_BLOCK = 1 << 24


def fasta_lengths(path: Path) -> dict[str, int]:
    lengths: dict[str, int] = {}
    name = None
    with open_text(path) as text:
        while block := text.read(_BLOCK) + text.readline():
            continued, *records = f"\n{block}".split("\n>")
            if name is not None:
                lengths[name] += _letters(continued)
            elif continued.strip():
                raise InputError(f"{path.name} is not FASTA: it does not start with '>'.")
            for record in records:
                header, _, sequence = record.partition("\n")
                name = next(iter(header.split()), "")
                if name in lengths:
                    raise InputError(f"{path.name} has two sequences named '{name}'. Keep one.")
                if set(sequence[:1000].upper()) & set("EFILPQ"):
                    raise InputError(f"{path.name} holds proteins. --fasta takes the genome's DNA.")
                lengths[name] = _letters(sequence)
    if not lengths:
        raise InputError(f"{path.name} is empty.")
    return lengths


def index_lengths(summary: Path) -> dict[str, int]:
    """From the output of `hisat2-inspect --summary`."""
    rows = [line.split("\t") for line in summary.read_text().splitlines() if line.startswith("Sequence-")]
    return {row[1].split()[0]: int(row[-1]) for row in rows}


def sequence_key(name: str) -> str:
    key = re.sub(r"^(chromosome|chrom|chr)?[_.]?0*", "", name.lower())
    return {"m": "mt", "mito": "mt", "c": "pt", "cp": "pt", "pltd": "pt"}.get(key, key)


def _letters(lines: str) -> int:
    return len(lines) - lines.count("\n")
