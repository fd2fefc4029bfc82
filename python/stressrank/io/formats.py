"""The tables that other tools write. A new one is one more entry in its parameter's list."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from stressrank.io.layout import Format

# GO, InterPro and its member databases, KEGG and enzymes.
ACCESSION = (
    r"(?:(?i:GO)[:_]\d{7}|IPR\d{6}|PF\d{5}|PTHR\d{5}(?::SF\d+)?|(?:SM|PS|PR|TIGR|cd|K|ko|map)\d{5}|(?:KOG|COG)\d{4}"
    r"|SSF\d{5,6}|PIRSF\d{6}|G3DSA:[\d.]*\d|EC:[\d.]*\d)"
)
_Rows = list[list[str]]


def _starting(*cells: str, share: float = 0.8) -> Callable[[_Rows], bool]:
    """Fits a table in which most rows start with such cells. An empty pattern takes any cell."""
    pattern = re.compile("\t".join(f"(?:{cell})" if cell else "[^\t]*" for cell in cells) + "(?:\t|$)")
    return lambda rows: sum(bool(pattern.match("\t".join(row))) for row in rows) >= share * len(rows)


# --terms and --go_annotations


@dataclass(frozen=True)
class TermsFormat(Format):
    ragged: bool = True
    # Each row's gene is the first name in these columns that is found. A cell may list several.
    genes: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    # A column, and what it says in rows that are no annotation.
    unless: tuple[str, str] | None = None
    # Put before terms that are bare numbers.
    prefix: str = ""
    # A row is a term with all its genes.
    by_term: bool = False


NEGATED = r"(?i)(?:^|\|)NOT(?:$|[| _])"


def _is_gmt(rows: _Rows) -> bool:
    genes = [name for row in rows for cell in row[2:12] for name in cell.split(",", 12)[:12] if name]
    named = sum(bool(re.fullmatch(r"\S*[A-Za-z]\S*\d\S*", cell)) and not re.search(ACCESSION, cell) for cell in genes)
    sets = {row[0] for row in rows}
    return len(sets) == len(rows) and len(genes) > len(rows) and named > 0.8 * len(genes)


TERMS = [
    TermsFormat(
        "a GO annotation file (GAF)",
        fits=_starting("", "", "", "", r"GO:\d{7}", "", "[A-Z]{2,3}", "", "[PFC]"),
        columns=(
            *("database", "object ID", "symbol", "qualifier", "GO ID", "reference", "evidence", "with", "aspect"),
            *("object name", "synonyms", "further cells"),
        ),
        genes=("object ID", "symbol", "object name", "synonyms"),
        terms=("GO ID",),
        unless=("qualifier", NEGATED),
    ),
    TermsFormat(
        "TAIR's GO table",
        fits=_starting("", "", "", "", "", r"GO:\d{7}", r"\d*", "[PFC]"),
        columns=("locus", "TAIR accession", "object", "relationship", "GO term", "GO ID", "further cells"),
        genes=("locus",),
        terms=("GO ID",),
        unless=("relationship", NEGATED),
    ),
    TermsFormat(
        "InterProScan's table",
        fits=_starting("", "[0-9a-fA-F]{32}", r"\d+"),
        columns=(
            *("protein", "MD5", "length", "analysis", "signature", "signature's description", "start", "stop", "score"),
            *("status", "date", "InterPro", "InterPro's description", "GO", "pathways"),
        ),
        genes=("protein",),
        terms=("signature", "InterPro", "GO"),
        # These predict disorder, coils and membranes, which are no domains.
        unless=("analysis", r"(?i)MobiDB|Coils|Phobius|TMHMM|SignalP"),
    ),
    TermsFormat(
        "eggNOG-mapper's annotations", ("query", "seed_ortholog"), genes=("query",), terms=("GOs", "KEGG_ko", "PFAMs")
    ),
    TermsFormat(
        "eggNOG-mapper's annotations",
        ("query_name", "seed_eggNOG_ortholog"),
        genes=("query_name",),
        terms=("GOs", "GO_terms", "KEGG_ko", "KEGG_KOs", "PFAMs"),
    ),
    TermsFormat(
        "Phytozome's annotation_info",
        ("locusName", "transcriptName", "Pfam"),
        genes=("locusName", "transcriptName", "peptideName"),
        terms=("Pfam", "Panther", "KOG", "KEGG/ec", "ec", "KO", "GO"),
    ),
    TermsFormat(
        "Phytozome's annotation_info",
        fits=_starting(r"\d{6,}", r"[^\t]+", r"[^\t]+", r"[^\t]+", r"(?:PF\d{5}[^\t]*)?", r"(?:PTHR[^\t]*)?"),
        columns=("pacId", "locus", "transcript", "peptide", "Pfam", "Panther", "KOG", "ec", "KO", "GO", "best hits"),
        genes=("locus", "transcript", "peptide"),
        terms=("Pfam", "Panther", "KOG", "ec", "KO", "GO"),
    ),
    TermsFormat(
        "Mercator's bins",
        ("BINCODE", "NAME", "IDENTIFIER"),
        genes=("IDENTIFIER",),
        terms=("BINCODE",),
        unless=("NAME", r"(?i)^'?(?:not assigned|no mercator)"),
        prefix="bin ",
    ),
]
# These two are tried only where there is no header.
GENE_SETS = TermsFormat(
    "gene sets (GMT)",
    fits=_is_gmt,
    columns=("set", "description", "genes"),
    genes=("genes",),
    terms=("set", "description"),
    by_term=True,
)
TERM_LISTS = TermsFormat("genes, each with its terms", columns=("column 1", "the other columns"))


# --counts


@dataclass(frozen=True)
class CountsFormat(Format):
    """One sample's file. Its name, or its folder's, says which sample."""

    ids: str = ""
    # Unstranded, forward and reverse, where there are three.
    counts: tuple[str, ...] = ()
    of_transcripts: bool = False


COUNTS = [
    CountsFormat("salmon's counts", ("Name", "NumReads"), ids="Name", counts=("NumReads",), of_transcripts=True),
    CountsFormat(
        "kallisto's counts", ("target_id", "est_counts"), ids="target_id", counts=("est_counts",), of_transcripts=True
    ),
    CountsFormat(
        "RSEM's counts",
        ("transcript_id", "expected_count"),
        ids="transcript_id",
        counts=("expected_count",),
        of_transcripts=True,
    ),
    CountsFormat("RSEM's counts", ("gene_id", "expected_count"), ids="gene_id", counts=("expected_count",)),
    CountsFormat("one sample's counts", ("gene_id", "count"), ids="gene_id", counts=("count",)),
    CountsFormat(
        "STAR's counts",
        fits=lambda rows: rows[0][0] == "N_unmapped" and len([*filter(None, rows[0])]) == 4,
        columns=("gene", "unstranded", "forward", "reverse"),
        ids="gene",
        counts=("unstranded", "forward", "reverse"),
    ),
    CountsFormat(
        "HTSeq's counts",
        fits=_starting("", r"\d+(?=\t*$)", share=1),
        columns=("gene", "count"),
        ids="gene",
        counts=("count",),
    ),
    CountsFormat(
        "HTSeq's counts",
        fits=_starting("", r"(?!\d+\t)[^\t]*", r"\d+(?=\t*$)", share=1),
        columns=("gene", "name", "count"),
        ids="gene",
        counts=("count",),
    ),
]


# --ppi


@dataclass(frozen=True)
class EdgesFormat(Format):
    # The columns that name each end. The first that is filled is its ID, and the others are its aliases.
    a: tuple[str, ...] = ()
    b: tuple[str, ...] = ()
    score: str = ""
    # What a certain interaction scores.
    scale: int = 1000
    # STRING's kinds of evidence, other than text mining.
    channels: tuple[str, ...] = ()
    # A column, and what it says in the rows to keep.
    only: tuple[str, str] | None = None
    # Pairs of columns that must agree.
    same: tuple[tuple[str, str], ...] = ()


def _is_sif(rows: _Rows) -> bool:
    """The middle column has a few words for kinds of interaction, which name no node."""
    edges = [row for row in rows if len(row) > 2 and row[2]]
    kinds = {row[1] for row in edges}
    nodes = {cell for row in edges for cell in (row[0], *row[2:])}
    are_words = all(re.fullmatch(r"[A-Za-z][A-Za-z _-]*(?:2[Hh])?|[+-]?1", kind) for kind in kinds)
    has_scores = any(re.fullmatch(r"\d*[.,]\d+|\d{1,3}", row[2]) for row in edges)
    are_few = len(kinds) <= max(len(edges) // 3, 2)
    return 2 * len(edges) > len(rows) and are_words and are_few and not has_scores and not kinds & nodes


_STRING_CHANNELS = ("neighborhood", "fusion", "cooccurence", "coexpression", "experimental", "experiments", "database")
EDGES = [
    EdgesFormat(
        "STRING's links, without text mining",
        ("protein1", "protein2", "textmining"),
        a=("protein1",),
        b=("protein2",),
        score="combined_score",
        channels=(*_STRING_CHANNELS, *(f"{name}_transferred" for name in _STRING_CHANNELS)),
    ),
    EdgesFormat(
        "STRING's web export, without text mining",
        ("node1", "node2", "automated_textmining"),
        a=("node1_string_id", "node1_external_id", "node1"),
        b=("node2_string_id", "node2_external_id", "node2"),
        score="combined_score",
        scale=1,
        channels=(
            *("neighborhood_on_chromosome", "gene_fusion", "phylogenetic_cooccurrence", "coexpression"),
            *("experimentally_determined_interaction", "database_annotated"),
        ),
    ),
    EdgesFormat(
        "STRING's API table, without text mining",
        ("stringId_A", "stringId_B", "tscore"),
        a=("stringId_A", "preferredName_A"),
        b=("stringId_B", "preferredName_B"),
        score="score",
        scale=1,
        channels=("nscore", "fscore", "pscore", "ascore", "escore", "dscore"),
    ),
    EdgesFormat(
        "BioGRID's physical interactions",
        ("Systematic Name Interactor A", "Systematic Name Interactor B"),
        a=tuple(f"{name} Interactor A" for name in ("Systematic Name", "Official Symbol", "Synonyms", "Entrez Gene")),
        b=tuple(f"{name} Interactor B" for name in ("Systematic Name", "Official Symbol", "Synonyms", "Entrez Gene")),
        only=("Experimental System Type", "physical"),
        same=(
            ("Organism ID Interactor A", "Organism ID Interactor B"),
            ("Organism Interactor A", "Organism Interactor B"),
        ),
    ),
]
# Tried only where there is no header.
SIF = EdgesFormat(
    "a network (SIF)", fits=_is_sif, columns=("node", "kind", "partners"), ragged=True, a=("node",), b=("partners",)
)


# --families


@dataclass(frozen=True)
class FamiliesFormat(Format):
    """A row is a family. Each column that is not in `about` lists one species' genes."""

    family: str = ""
    about: tuple[str, ...] = ()


FAMILIES = [
    FamiliesFormat(
        "OrthoFinder's hierarchical orthogroups", ("HOG", "OG"), family="HOG", about=("OG", "Gene Tree Parent Clade")
    ),
    FamiliesFormat("OrthoFinder's orthogroups", ("Orthogroup",), family="Orthogroup"),
    FamiliesFormat(
        "OrthoFinder's orthogroups",
        fits=_starting(r"OG\d+:"),
        columns=("family", "genes"),
        ragged=True,
        family="family",
    ),
]
