"""Whether a sample's FASTQ files are whole. The trimmers and kallisto all accept cut files without complaint."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import numpy as np
from xopen import xopen

from stressrank.errors import InputError
from stressrank.io.files import reading
from stressrank.io.strands import strandedness_of
from stressrank.reads.strand_words import forward_share

_BLOCK = 1 << 22
_LONGEST_RECORD = 1 << 16


@dataclass
class Inspection:
    fragments: int = 0
    notes: list[str] = field(default_factory=list)
    fault: str | None = None
    # From the first reads, where they were compared with the transcripts.
    forward_share: float = 0.5
    strandedness: str = "unstranded"


@dataclass(frozen=True)
class _Scan:
    path: Path
    reads: int
    # Of the first few thousand reads.
    quality_letters: set[int]
    first_and_last_name: list[str]
    first_sequences: list[bytes]


def inspect_reads(runs: Sequence[Sequence[Path]], transcript_words: np.ndarray | None = None) -> Inspection:
    """Each run is one file, or two mates."""
    found = Inspection()
    first_sequences = []
    try:
        if len({len(run) for run in runs}) > 1:
            raise InputError("it has both paired and single-end runs. Keep one kind.")
        for run in runs:
            scans = [_scan(path) for path in run]
            if len(scans) == 2:
                _check_mates(*scans)
            found.fragments += scans[0].reads
            first_sequences += scans[0].first_sequences
            if (note := _quality_note(scans[0].quality_letters)) and note not in found.notes:
                found.notes.append(note)
    except InputError as error:
        found.fault = str(error)
    if transcript_words is not None:
        found.forward_share = forward_share(first_sequences, transcript_words)
        found.strandedness = strandedness_of(found.forward_share)
        # They are about trimming, which kallisto does without.
        found.notes = []
    return found


def _check_mates(first: _Scan, second: _Scan) -> None:
    if first.reads != second.reads:
        sizes = " and ".join(f"{scan.path.name} has {scan.reads:,} reads" for scan in (first, second))
        raise InputError(f"{sizes}. One is truncated, or they are not mates.")
    for names in zip(first.first_and_last_name, second.first_and_last_name, strict=True):
        # Some naming schemes tell mates apart by one letter, wherever it stands.
        if sum(a != b for a, b in zip_longest(*names)) > 1:
            raise InputError(
                f"{first.path.name} and {second.path.name} pair the reads {' and '.join(names)}. They are not mates, "
                "or not in the same order."
            )


def _scan(path: Path) -> _Scan:
    with reading(path), xopen(path, "rb", threads=0) as fastq:
        head = tail = fastq.read(_BLOCK)
        lines = head.count(b"\n")
        while block := fastq.read(_BLOCK):
            lines += block.count(b"\n")
            tail = tail[-_LONGEST_RECORD:] + block
    if not head.startswith(b"@"):
        raise InputError(f"{path.name} is {'not FASTQ' if head else 'empty'}.")
    body = tail.rstrip()
    lines += 1 - tail[len(body) :].count(b"\n")
    last = body[-_LONGEST_RECORD:].splitlines()[-4:]
    if lines % 4 or len(last[1]) != len(last[3]) or not last[2].startswith(b"+"):
        raise InputError(f"{path.name} is truncated: its last read is incomplete. Fetch or copy it again.")
    names = [re.split(r"[\s/]", line[1:200].decode("latin-1"))[0] for line in (head, last[0])]
    return _Scan(path, lines // 4, set(b"".join(head[: 1 << 20].splitlines()[3::4])), names, head.splitlines()[1::4])


def _quality_note(letters: set[int]) -> str | None:
    if len(letters) == 1:
        return "every base has the same quality, as in SRA Lite, so quality trimming did nothing."
    if letters and min(letters) >= ord("@") and max(letters) > ord("_"):
        return "its qualities look like the old Phred+64 code, so quality trimming did nothing."
    return None
