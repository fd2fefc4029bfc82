"""What a user typed or uploaded, as gene IDs or as proteins, within the app's limits."""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from werkzeug.datastructures import FileStorage

from stressrank.errors import InputError
from stressrank.io.files import safe_name
from stressrank.io.gene_columns import gene_heading, gene_ids, gene_rows
from stressrank.io.id_systems import split_names
from stressrank.io.ids import GeneIndex
from stressrank.io.layout import compact
from stressrank.io.limits import OverLimit, Size
from stressrank.io.proteins import parse_proteins
from stressrank.io.tables import GENE_HEADINGS, has_header, open_table, read_table
from stressrank.web.pasted import as_fasta

LIMITS = {"bytes": 5_000_000, "ids": 5_000, "proteins": 5_000, "residues": 10_000, "id_length": 200}
TOO_BIG = f"That is more than {LIMITS['bytes'] / 1e6:g} MB. Send it in parts, or use `stressrank predict`."
_UPLOAD = Size(LIMITS["bytes"], LIMITS["bytes"])


@dataclass(frozen=True)
class Query:
    ids: list[str] = field(default_factory=list)
    proteins: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def from_text(text: str, index: GeneIndex, source: str = "Your text") -> Query:
    text = text.removeprefix("\ufeff").strip()
    if _is_fasta(text) or as_fasta(text):
        return from_fasta(text, index, source)
    first_line, _, rest = text.partition("\n")
    headings = {*map(compact, GENE_HEADINGS)}
    words = split_names(rest if compact(first_line) in headings else text)
    return from_ids(words[1:] if words and compact(words[0]) in headings else words)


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


def from_fasta(text: str, index: GeneIndex, source: str = "Your text") -> Query:
    fasta = text if _is_fasta(text) else as_fasta(text) or text
    if len(re.findall(r"(?:^|[\r\n])[ \t]*>", fasta)) > LIMITS["proteins"]:
        raise OverLimit(
            f"That is more than {LIMITS['proteins']:,} proteins. Send them in parts, or use `stressrank predict`."
        )
    read = parse_proteins(fasta.splitlines(), source, index)
    _check_names(list(read.sequences))
    for name, letters in read.sequences.items():
        if len(letters) > LIMITS["residues"]:
            raise OverLimit(f"{name} has {len(letters):,} residues, and the limit is {LIMITS['residues']:,}.")
    return Query(proteins=read.sequences, notes=read.notes)


def from_upload(upload: FileStorage, index: GeneIndex) -> Query:
    """FASTA, or any table or list of IDs that the pipeline reads."""
    with tempfile.TemporaryDirectory() as folder:
        name = Path(upload.filename or "upload")
        path = Path(folder) / (safe_name(name.stem) + re.sub(r"[^.a-zA-Z0-9]", "", name.suffix[:9]))
        upload.save(path)
        with open_table(path, _UPLOAD) as lines:
            text = lines.read()
        if _is_fasta(text) or as_fasta(text) or len(text.strip().splitlines()) <= 1:
            return from_text(text, index, path.name)
        if not has_header(path, GENE_HEADINGS, _UPLOAD):
            return from_ids(_ids_on_lines(text.splitlines(), index))
        table = read_table(path, limit=_UPLOAD)
        gene = gene_heading(table)
        cells = gene_ids(gene_rows(table, gene), gene).tolist()
    return from_ids([name for cell in cells for name in ([cell] if index.find(cell) else split_names(cell))])


def _ids_on_lines(lines: list[str], index: GeneIndex) -> list[str]:
    """Each line's first word, and any other that is a gene or is spelt like the first words. The rest are notes."""
    rows = [words for line in lines if not line.startswith("#") and (words := split_names(line))]
    shapes = {re.sub(r"\d+", "0", words[0]) for words in rows if not words[0].isalpha()} - {"0"}

    def is_id(word: str) -> bool:
        return re.sub(r"\d+", "0", word) in shapes or bool(index.find(word))

    return [word for first, *others in rows for word in (first, *filter(is_id, others))]


def _is_fasta(text: str) -> bool:
    return re.search(r"(?:^|[\r\n])[ \t]*>", text) is not None


def _check_names(names: list[str]) -> None:
    if len(longest := max(names, key=len)) > LIMITS["id_length"]:
        raise OverLimit(
            f"'{longest[:30]}…' is over {LIMITS['id_length']} characters, too long for an ID. "
            "A sequence needs a line such as >name above it."
        )
