"""What an ID's spelling says about its gene. These rules come after anything that a file states."""

import re
import unicodedata
from functools import lru_cache, partial

_rule = partial(re.compile, flags=re.IGNORECASE)

_PREFIX = _rule(r"^(?:gene|transcript|mrna|cds)[:-](?=.)")
# Most IDs have no suffix or prefix, and need no further look.
_UNDIVIDED = _rule(r"(?:[a-z]+_)?[a-z0-9]+")
# Ensembl Plants writes these with an underscore.
_DOTTED_ELSEWHERE = re.compile(r"^(glyma|manes|potri)_")
_OLD_MAIZE = _rule(r"(\w+\.\d_fg)[tp](\d{3})")
_PASA_ISOFORM = _rule(r"(evm[._].*\.\d+)\.\d+\.[0-9a-f]{8}")
_RAP_TRANSCRIPT = _rule(r"(os\d\d)t(\d{7})-\d+")
_SEQUENCE = r"(?:scaffold|scaff?|scf|contig|[a-z0-9]*tg|tig|chromosome|chr|lg|node|super|seq)[_-]?\d+[a-z]?"
# Here the number after the dot counts genes: along a sequence, within a cluster, or in the whole assembly.
_NUMBERS_GENES = _rule(
    rf"evm[._].*|cluster-\d+\.\d+|(?:m?strg|pb|cuff)\.\d+|.*-gene-\d+\.\d+|(?:.*[._-])?{_SEQUENCE}\.\d+"
)
# A chromosome, G and a serial number. A `t` before the G makes it an assembler's contig, as in h1tg000001.
_LOCUS = r"(?:.*(?:\d[a-su-z]?|[._]|[._]?un?|at[cm]|sy|[._]z))?g\d{4,}(?:lc)?"
_RELEASE = r"\.(?:wm82|tair|araport|itag|refgen|msu|v\d)[\w.]*"
# Each gives the gene of a transcript or protein.
_KNOWN_SYSTEMS = [
    # Arabidopsis, MSU's rice, wheat, barley, soybean, sorghum, tomato, potato, cotton, poplar and most of Phytozome
    _rule(rf"({_LOCUS}|bra\d{{6}})(?:\.\d{{1,3}})*(?:[.-](?:p|pep|protein|cds)\d*)?(?:{_RELEASE})?"),
    # Any other gene with Phytozome's release after it
    _rule(rf"(.*\d{{4}}){_RELEASE}"),
    # Trinity before 2014
    _rule(r"(comp\d+_c\d+)_seq\d+"),
    # Maize, grape, AUGUSTUS, BRAKER and funannotate
    _rule(r"(.*\d)(?:[._-]t\d{1,3}|_p\d{2,3})(?:\.p\d*)?"),
    # MAKER, GeMoMa and quinoa
    _rule(r"(.*\d)(?:-[rpt][a-z]|[._-]mrna[._-]?\d{1,3})"),
    # Trinity, StringTie, Cufflinks and Iso-Seq, each with or without TransDecoder's suffix
    _rule(r"(.*c\d+_g\d+)(?:_i\d+)(?:\.p\d+|\|m\.\d+)?"),
    _rule(r"(trinity_dn\d+_c\d+_g\d+)::.*"),
    _rule(r"((?:m?strg|pb|cuff)\.\d+)\.\d+(?:\.p\d+)?"),
    _rule(r"(?:sp|tr)\|([^|]+)\|.*"),
]
_MAY_BE_ISOFORM = [
    # The gene must be unlike a symbol, since NRT1.1 is not NRT1.
    _rule(r"(.*\d{3}[a-z]{0,2}|.*(?:gene|g)_?\d+|(?=.*\d)\S{9,}?)(?:\.\d{1,3}(?:[.-]p\d*)?|\.p\d+)"),
    _rule(r"(.*\d{4})(?:[_-]\d{1,2}|[._-]?(?:p|t|m|iso)\d{1,2})"),
]
_ENDS_IN_SMALL_NUMBER = _rule(r"(?:\D\d{1,3}|[.-]p)$")
_REFSEQ_VERSION = re.compile(r"^([nxy][mpr]_\d+)\.\d+$")
_NUMBER = re.compile(r"[\d.,eE+-]+")
_SERIAL_NUMBER = re.compile(r"\d{5}|0\d{3}|\d\D+\d{4}")
_SEQUENCE_NAME = _rule(rf"(?:\w*[_-])?{_SEQUENCE}|chr\w{{1,3}}|(?:n[cwtz]_|cm)\d+(?:\.\d+)?")
# UniProt's and old Trinity's.
_WHOLE_WITH_BAR = _rule(r"(?:sp|tr)\||tr\d+\|c\d+_g\d+")
_BETWEEN_NAMES = re.compile(r'[\s,|"]|;(?!\d\d?\b)|(?<!\d);|///')
_ASSEMBLERS_GENE = _rule(r"(?:m?strg|cuff)\.\d+|xloc_\d+")


@lru_cache(2**18)
def known_gene(identifier: str) -> str:
    """The gene of a transcript or protein in an ID system that is known. Any other ID is left as it is."""
    if _UNDIVIDED.fullmatch(identifier):
        return identifier
    bare = _PREFIX.sub("", identifier)
    if rap := _RAP_TRANSCRIPT.fullmatch(bare):
        return f"{rap[1]}{'G' if bare[4] == 'T' else 'g'}{rap[2]}"
    if maize := _OLD_MAIZE.fullmatch(bare):
        return maize[1] + maize[2]
    for system in [_PASA_ISOFORM] if bare[:3].lower() == "evm" else _KNOWN_SYSTEMS:
        # In contig7_t2, the number counts the contig's genes.
        if (found := system.fullmatch(bare)) and not is_sequence_name(found[1]):
            return found[1]
    return bare


def possible_gene(identifier: str) -> str | None:
    """The ID without a number that may count isoforms, or may count genes. Something else must confirm which."""
    if not _ENDS_IN_SMALL_NUMBER.search(identifier):
        return None
    if _NUMBERS_GENES.fullmatch(identifier) or is_refseq(identifier):
        return None
    stems = (found[1] for rule in _MAY_BE_ISOFORM if (found := rule.fullmatch(identifier)))
    return next((stem for stem in stems if not is_sequence_name(stem)), None)


def is_refseq(identifier: str) -> bool:
    """A transcript's or protein's accession, which says nothing of its gene."""
    return _REFSEQ_VERSION.match(identifier.lower()) is not None


def folded(identifier: str) -> str:
    """The same for every letter case, and for full-width letters."""
    return identifier.lower() if identifier.isascii() else unicodedata.normalize("NFKC", identifier).lower()


@lru_cache(2**18)
def gene_key(identifier: str) -> str:
    """The same for all spellings that surely name one gene."""
    key = known_gene(folded(identifier).removesuffix(".p"))
    if key.isalnum():
        return key
    key = _DOTTED_ELSEWHERE.sub(r"\1.", key)
    return _REFSEQ_VERSION.sub(r"\1", key.replace(".model.", ".tu.", 1) if key.startswith("evm") else key)


def is_locus(name: str) -> bool:
    """Whether it has a serial number, as a locus ID does and a symbol does not."""
    return _SERIAL_NUMBER.search(name) is not None and not _NUMBER.fullmatch(name)


def is_sequence_name(name: str) -> bool:
    return _SEQUENCE_NAME.fullmatch(name) is not None


def naming_part(identifier: str) -> str:
    """The part of `ID|name` that names the gene. An assembler's own number gives way to the reference's locus."""
    parts = [part for part in identifier.split("|") if part]
    if len(parts) < 2 or _WHOLE_WITH_BAR.match(identifier):
        return identifier
    loci = [part for part in parts if is_locus(part) and not _ASSEMBLERS_GENE.fullmatch(part)]
    if loci:
        return loci[0]
    return parts[0] if re.search(r"\d", parts[0]) else identifier


def split_names(cell: str) -> list[str]:
    """The IDs or symbols that a cell lists. The semicolon of PIP2;1 is part of the symbol."""
    return [cell] if cell.isalnum() else [name for name in _BETWEEN_NAMES.split(cell) if name]
