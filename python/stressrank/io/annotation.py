"""Gene annotation in GFF3 or GTF, reduced to each gene's exons and names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from stressrank.errors import InputError, examples
from stressrank.io.files import open_text
from stressrank.io.id_systems import known_gene, possible_gene
from stressrank.io.identity import Listing
from stressrank.io.limits import ANNOTATION, measure
from stressrank.io.readings import record

_EXONS = {"exon", "pseudogenic_exon", "noncoding_exon"}
_CODING_PARTS = {"cds", "five_prime_utr", "three_prime_utr", "utr", "5utr", "3utr", "stop_codon"}
_PRODUCTS = {"protein", "polypeptide"}
_NAMES = "gene_id|transcript_id|protein_id|locus_tag|gene_name|gene"
_GTF_ID = re.compile(rf'(?:^|;)\s*({_NAMES})\s+"?([^";]+)')
_GFF_ID = re.compile(
    rf"(?:^|;)\s*(ID|Parent|Name|symbol|geneID|Locus_id|Derives_from|Alias|Accession|Protein_Accession|{_NAMES})=([^;]+)"
)
_DESCRIPTION = re.compile(r'(?:^|;)\s*(?:description|product|Note|full_name)(?:=| ")([^";]+)')
# Where a transcript has no exons its coding parts stand in, and where a gene has neither, its whole span.
_EXON = 0
_CODING = 1
_SPAN = 2


@dataclass(frozen=True, slots=True)
class _Feature:
    line: int
    sequence: str
    kind: str
    start: int
    end: int
    strand: str
    ids: dict[str, str]
    description: str


@dataclass(frozen=True)
class Annotation:
    # Rows of gene, transcript, sequence, start, end and strand; 1-based, and `.` for either strand.
    exons: pd.DataFrame
    # The genes, with the names that it gives their transcripts and proteins.
    listing: Listing
    # Gene, symbol and description.
    names: list[tuple[str, str, str]]


def read_annotation(path: Path) -> Annotation:
    measure(path, ANNOTATION)
    features = list(_features(path))
    is_gff = any("ID" in feature.ids or "Parent" in feature.ids for feature in features)
    rows = list(_gff_rows(path, features) if is_gff else _gtf_rows(path, features))
    exons = _exons(path, rows)
    record(path.name, "a gene annotation in " + ("GFF3" if is_gff else "GTF"), ["genes", "transcripts", "exons", "CDS"])
    genes = exons["gene"].unique().tolist()
    listing = Listing(path.name, genes, "annotation", other_names=_other_names(rows, features))
    return Annotation(exons, listing, list(dict.fromkeys(_names(rows))))


def _names(rows: list[tuple[str, str, _Feature]]) -> Iterator[tuple[str, str, str]]:
    for gene, _, feature in rows:
        ids = feature.ids
        symbol = ids.get("gene_name") or ids.get("symbol") or ids.get("gene") or ""
        if feature.kind.endswith("gene"):
            symbol = symbol or ids.get("Name", "")
        if symbol or feature.description:
            yield gene, unquote(symbol), unquote(feature.description)


def _other_names(rows: list[tuple[str, str, _Feature]], features: list[_Feature]) -> list[tuple[str, str]]:
    gene_of = {transcript: gene for gene, transcript, _ in rows}
    names = list(gene_of.items())
    for gene, _, feature in rows:
        ids = feature.ids
        if _grade(feature) == _SPAN:
            names += [(name, gene) for key, own in ids.items() if key != "Parent" for name in own.split(",")]
        else:
            names += [
                (ids[key], gene)
                for key in ("protein_id", "Protein_Accession", "transcript_id", "gene_name")
                if key in ids
            ]
    for feature in features:
        transcript = feature.ids.get("Derives_from") or feature.ids.get("Parent", "")
        if feature.kind in _PRODUCTS and transcript in gene_of:
            names += [(feature.ids[key], gene_of[transcript]) for key in ("ID", "Name") if key in feature.ids]
    # The prefixes are Ensembl's and NCBI's, and their FASTA files have none.
    bare = [(re.sub(r"^(?:transcript:|rna-)", "", unquote(name)), gene) for name, gene in dict.fromkeys(names)]
    return bare + [(name, gene) for name, gene in gene_of.items() if name.startswith("rna-")]


def _exons(path: Path, rows: list[tuple[str, str, _Feature]]) -> pd.DataFrame:
    exons = pd.DataFrame(
        [
            (gene, transcript, part.sequence, part.start, part.end, part.strand, _grade(part))
            for gene, transcript, part in rows
        ],
        columns=["gene", "transcript", "sequence", "start", "end", "strand", "grade"],
    )
    if exons.empty:
        raise InputError(f"{path.name} has no genes, exons or CDS. Is it a GFF3 or GTF gene annotation?")
    places = exons.groupby("gene")["sequence"].nunique()
    # A few organelle genes do lie on two sequences.
    if (places > 1).sum() > max(0.01 * len(places), 2):
        raise InputError(
            f"{path.name} gives one ID to genes on different sequences: {examples(places.index[places > 1], 3)}. "
            "Give each gene its own ID."
        )
    best_of_transcript = exons["grade"] == exons.groupby(["gene", "transcript"])["grade"].transform("min")
    has_parts = exons.groupby("gene")["grade"].transform("min") < _SPAN
    exons = exons[best_of_transcript & ~(has_parts & (exons["grade"] == _SPAN))]
    return exons.drop(columns="grade").reset_index(drop=True)


def _grade(feature: _Feature) -> int:
    return _EXON if feature.kind in _EXONS else _CODING if feature.kind in _CODING_PARTS else _SPAN


def _features(path: Path) -> Iterator[_Feature]:
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            if line.startswith(("##FASTA", ">")):
                return
            if line.startswith(("#", "track ")) or not line.strip():
                continue
            try:
                sequence, _, kind, start, end, _, strand, _, attributes = line.strip().split("\t")[:9]
                first = int(start)
                last = int(end)
            except ValueError:
                raise InputError(
                    f"{path.name}, line {number}: expected GFF3 or GTF, with nine tab-separated columns "
                    "and whole-number positions."
                ) from None
            if not 1 <= first <= last < 2**40:
                raise InputError(f"{path.name}, line {number}: {start} to {end} is not a range of positions.")
            # Older RefSeq files give organelles' tRNAs no gene.
            if attributes.startswith('gene_id "";'):
                continue
            ids = dict(_GFF_ID.findall(attributes) or _GTF_ID.findall(attributes))
            described = _DESCRIPTION.search(attributes) if kind != "exon" else None
            strand = strand if strand in "+-" else "."
            yield _Feature(number, sequence, kind.lower(), first, last, strand, ids, described[1] if described else "")


def _gtf_rows(path: Path, features: list[_Feature]) -> Iterator[tuple[str, str, _Feature]]:
    gene_of = {
        f.ids["transcript_id"]: f.ids["gene_id"] for f in features if {"transcript_id", "gene_id"} <= f.ids.keys()
    }
    for feature in features:
        transcript = feature.ids.get("transcript_id", "")
        gene = feature.ids.get("gene_id") or gene_of.get(transcript)
        if gene and (_grade(feature) < _SPAN or feature.kind == "gene"):
            yield gene, transcript or gene, feature
        elif _grade(feature) < _SPAN:
            raise InputError(f"{path.name}, line {feature.line}: this {feature.kind} has no gene_id. Add one.")


def _gff_rows(path: Path, features: list[_Feature]) -> Iterator[tuple[str, str, _Feature]]:
    by_id = {feature.ids["ID"]: feature for feature in features if "ID" in feature.ids}
    genes: dict[str, str] = {}
    overlapping = _genes_by_overlap([feature for feature in by_id.values() if _lacks_gene(feature)])

    def gene_of(name: str) -> str:
        if name not in genes:
            top = by_id[name]
            for _ in range(10):
                if top.kind.endswith("gene") and top.kind != "mrna_te_gene":
                    break
                top = by_id.get(top.ids.get("Parent", "").split(",")[0], top)
            genes[name] = overlapping.get(top.ids["ID"]) or _gene_name(top)
        return genes[name]

    for feature in features:
        if _grade(feature) < _SPAN:
            named = feature.ids.get("Parent", "").split(",")
            parents = [name for name in named if name in by_id and by_id[name].kind not in _PRODUCTS]
            if not parents and "Parent" in feature.ids:
                raise InputError(
                    f"{path.name}, line {feature.line}: the parent of this {feature.kind}, "
                    f"'{feature.ids['Parent']}', is not in the file."
                )
            for parent in parents:
                yield gene_of(parent), parent, feature
        elif feature.kind.endswith(("gene", "mrna")) and "ID" in feature.ids:
            yield gene_of(feature.ids["ID"]), feature.ids["ID"], feature


def _stated_gene(transcript: _Feature) -> str | None:
    ids = transcript.ids
    return ids.get("gene_id") or ids.get("geneID") or ids.get("Locus_id") or ids.get("Parent")


def _lacks_gene(feature: _Feature) -> bool:
    return feature.kind in ("mrna", "transcript") and not _stated_gene(feature)


def _genes_by_overlap(transcripts: list[_Feature]) -> dict[str, str]:
    """With no gene rows, `X.1` and `X.2` are isoforms if transcripts that are named so lie on each other."""
    groups: dict[str, list[_Feature]] = {}
    for transcript in transcripts:
        if stem := possible_gene(transcript.ids["ID"]):
            groups.setdefault(stem, []).append(transcript)
    pairs = [(first, other) for first, *others in groups.values() for other in others]
    overlaps = [a.sequence == b.sequence and a.start <= b.end and b.start <= a.end for a, b in pairs]
    if 2 * sum(overlaps) < len(pairs):
        return {transcript.ids["ID"]: transcript.ids["ID"] for group in groups.values() for transcript in group}
    return {transcript.ids["ID"]: known_gene(stem) for stem, group in groups.items() for transcript in group}


def _gene_name(top: _Feature) -> str:
    ids = top.ids
    if not top.kind.endswith("gene"):
        # RAP-DB's transcript files have no gene rows.
        return unquote(_stated_gene(top) or known_gene(ids["ID"]))
    # Phytozome adds the release to the name; Ensembl and NCBI add a prefix.
    name = ids["Name"] if ids["ID"].startswith(ids.get("Name", "\0") + ".") and _has_release(ids) else ids["ID"]
    return unquote(re.sub(r"^gene[:-]", "", name))


def _has_release(ids: dict[str, str]) -> bool:
    return re.search(r"[A-Za-z]", ids["ID"].removeprefix(ids["Name"])) is not None
