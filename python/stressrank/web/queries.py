"""What a user typed or uploaded, as gene IDs or as proteins, within the app's limits."""

import re
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from werkzeug.datastructures import FileStorage

from stressrank.errors import InputError
from stressrank.io.files import open_text, reading, safe_name
from stressrank.io.ids import gene_ids
from stressrank.io.proteins import parse_proteins
from stressrank.io.tables import GENE_HEADINGS, heading_key, read_table

LIMITS = {"bytes": 5_000_000, "ids": 5_000, "proteins": 5_000, "residues": 10_000, "id_length": 200}
TOO_BIG = f"That is more than {LIMITS['bytes'] / 1e6:g} MB. Send it in parts, or use `stressrank predict`."
_BARE_SEQUENCE = re.compile(r"[A-Za-z*]{30,}(?:\s+[A-Za-z*]+)*")


class OverLimit(InputError):
    pass


@dataclass(frozen=True)
class Query:
    ids: list[str] = field(default_factory=list)
    proteins: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def from_text(text: str, source: str = "Your text") -> Query:
    text = text.strip().removeprefix("\ufeff")
    if _is_fasta(text) or _BARE_SEQUENCE.fullmatch(text):
        return from_fasta(text, source)
    words = [word for word in re.split(r'[\s,;"]+', text) if word]
    return from_ids(words[1:] if words and heading_key(words[0]) in GENE_HEADINGS else words)


def from_ids(ids: list[str]) -> Query:
    distinct = list(dict.fromkeys(filter(None, map(str.strip, ids))))
    if not distinct:
        raise InputError("Enter gene IDs or protein sequences, or choose a file.")
    if len(distinct) > LIMITS["ids"]:
        raise OverLimit(
            f"That is {len(distinct):,} IDs, and the limit is {LIMITS['ids']:,}. The run's ranking.tsv has every gene."
        )
    _check_names(distinct)
    return Query(ids=distinct)


def from_fasta(text: str, source: str = "Your text") -> Query:
    if len(re.findall(r"(?:^|[\r\n])\s*>", text)) > LIMITS["proteins"]:
        raise OverLimit(
            f"That is more than {LIMITS['proteins']:,} proteins. Send them in parts, or use `stressrank predict`."
        )
    named = [">sequence"] * bool(_BARE_SEQUENCE.fullmatch(text.strip()))
    read = parse_proteins([*named, *text.splitlines()], source)
    _check_names(list(read.sequences))
    for name, letters in read.sequences.items():
        if len(letters) > LIMITS["residues"]:
            raise OverLimit(f"{name} has {len(letters):,} residues, and the limit is {LIMITS['residues']:,}.")
    return Query(proteins=read.sequences, notes=read.notes)


def from_upload(upload: FileStorage) -> Query:
    """FASTA, or any table or list of IDs that the pipeline reads."""
    with tempfile.TemporaryDirectory() as folder:
        name = Path(upload.filename or "upload")
        upload.save(path := Path(folder) / (safe_name(name.stem) + re.sub(r"[^.\w]", "", name.suffix[:9])))
        if path.suffix.lower() == ".xlsx":
            with reading(path), zipfile.ZipFile(path) as book:
                text, size = "", sum(part.file_size for part in book.infolist())
        else:
            with open_text(path) as lines:
                size = len(text := lines.read(LIMITS["bytes"] + 1))
        if size > LIMITS["bytes"]:
            raise OverLimit(TOO_BIG)
        if _is_fasta(text) or len(text.strip().splitlines()) == 1:
            return from_text(text, path.name)
        return from_ids(gene_ids(read_table(path, header=False)).tolist())


def _is_fasta(text: str) -> bool:
    return re.search(r"(?:^|[\r\n])[ \t]*>", text) is not None


def _check_names(names: list[str]) -> None:
    if len(longest := max(names, key=len)) > LIMITS["id_length"]:
        raise OverLimit(
            f"'{longest[:30]}…' is over {LIMITS['id_length']} characters, too long for an ID. "
            "A sequence needs a line such as >name above it."
        )
