"""Protein sequences that are pasted without FASTA's names, given names."""

import re

from stressrank.errors import InputError

# Any shorter word may be a gene's symbol.
_SHORTEST = 20
_WRAPPED_AT = range(40, 121, 10)
_GENBANK_NAME = re.compile(r"(?:LOCUS|ACCESSION|VERSION)\s+(\S+)")
_NUMBERED_LINE = re.compile(r"\s*(\d+)\s+((?:[A-Za-z*]{10}\s+)*[A-Za-z*]{1,10})\s*")


def as_fasta(text: str) -> str | None:
    """None if the text is no sequence."""
    lines = text.splitlines()
    named = _from_genbank(lines)
    if not named:
        sequences = _bare_sequences(lines)
        named = [("", letters) for letters in sequences]
    numbered = "sequence{}" if len(named) > 1 else "sequence"
    records = [f">{name or numbered.format(number)}\n{letters}" for number, (name, letters) in enumerate(named, 1)]
    return "\n".join(records) or None


def _from_genbank(lines: list[str]) -> list[tuple[str, str]]:
    """Each line of sequence starts with its first residue's number."""
    records: list[tuple[str, list[str]]] = []
    name = ""
    for line in lines:
        if found := _GENBANK_NAME.match(line):
            name = found[1]
        elif found := _NUMBERED_LINE.fullmatch(line):
            if int(found[1]) == 1 or not records:
                records.append((name, []))
                name = ""
            records[-1][1].extend(found[2].split())
    joined = [(own, "".join(blocks)) for own, blocks in records]
    return joined if any(len(letters) >= _SHORTEST for _, letters in joined) else []


def _bare_sequences(lines: list[str]) -> list[str]:
    """Blank lines part them. A line of numbers is UniProt's ruler."""
    blocks: list[list[str]] = [[]]
    for words in (line.split() for line in lines if line.strip() not in ("ORIGIN", "//")):
        if not words:
            blocks.append([])
        elif not all(word.isdecimal() for word in words):
            if not re.fullmatch(r"[A-Za-z*]+", "".join(words)):
                return []
            in_tens = all(len(word) == 10 for word in words[:-1])
            blocks[-1] += ["".join(words)] if in_tens else words
    blocks = [block for block in blocks if block]
    if not blocks or len(blocks[0][0]) < _SHORTEST:
        return []
    return [letters for block in blocks for letters in _unwrapped(block)]


def _unwrapped(lines: list[str]) -> list[str]:
    width = max(map(len, lines))
    each_starts_anew = all(line[0] in "Mm" for line in lines)
    is_wrapped = len(lines[0]) == width and (width in _WRAPPED_AT or {*map(len, lines[:-1])} == {width})
    if len(lines) == 1 or (each_starts_anew and (width not in _WRAPPED_AT or not is_wrapped)):
        return lines
    if each_starts_anew or not is_wrapped or (len(lines) == 2 and width not in _WRAPPED_AT and width > 120):
        raise InputError(
            "These lines may be one protein or several. Put a line such as >name above each, or a blank line between."
        )
    sequences = [""]
    for line in lines:
        sequences[-1] += line
        if len(line) < width or line.endswith("*"):
            sequences.append("")
    return [letters for letters in sequences if letters]
