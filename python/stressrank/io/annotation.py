"""Gene annotation in GFF3 or GTF, reduced to each gene's exons."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.io.ids import without_isoform

_EXONS = {"exon", "pseudogenic_exon", "noncoding_exon"}
_CODING_PARTS = {"cds", "five_prime_utr", "three_prime_utr", "utr", "5utr", "3utr", "stop_codon"}
_PRODUCTS = {"protein", "polypeptide"}
_GTF_ID = re.compile(r'(?:^|;)\s*(gene_id|transcript_id)\s+"?([^";]+)')
_GFF_ID = re.compile(r"(?:^|;)\s*(ID|Parent|Name|gene_id|geneID|Locus_id)=([^;]+)")
# Where a transcript has no exons its coding parts stand in, and where a gene has neither, its whole span.
_EXON, _CODING, _SPAN = 0, 1, 2


@dataclass(frozen=True, slots=True)
class _Feature:
    line: int
    sequence: str
    kind: str
    start: int
    end: int
    strand: str
    ids: dict[str, str]


def read_exons(path: Path) -> pd.DataFrame:
    """Rows of gene, transcript, sequence, start, end and strand; 1-based, and `.` for either strand."""
    features = list(_features(path))
    is_gff = any("ID" in feature.ids or "Parent" in feature.ids for feature in features)
    rows = _gff_rows(path, features) if is_gff else _gtf_rows(path, features)
    exons = pd.DataFrame(
        [
            (gene, transcript, part.sequence, part.start, part.end, part.strand, _grade(part))
            for gene, transcript, part in rows
        ],
        columns=["gene", "transcript", "sequence", "start", "end", "strand", "grade"],
    )
    if exons.empty:
        raise InputError(f"{path.name} has no genes, exons or CDS. Is it a GFF3 or GTF gene annotation?")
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
                first, last = int(start), int(end)
            except ValueError:
                raise InputError(
                    f"{path.name}, line {number}: expected GFF3 or GTF, with nine tab-separated columns "
                    "and whole-number positions."
                ) from None
            if not 1 <= first <= last:
                raise InputError(f"{path.name}, line {number}: {start} to {end} is not a range of positions.")
            ids = dict(_GFF_ID.findall(attributes) or _GTF_ID.findall(attributes))
            yield _Feature(number, sequence, kind.lower(), first, last, strand if strand in "+-" else ".", ids)


def _gtf_rows(path: Path, features: list[_Feature]) -> Iterator[tuple[str, str, _Feature]]:
    gene_of = {f.ids["transcript_id"]: f.ids["gene_id"] for f in features if len(f.ids) == 2}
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

    def gene_of(name: str) -> str:
        if name not in genes:
            top = by_id[name]
            for _ in range(10):
                if top.kind.endswith("gene") and top.kind != "mrna_te_gene":
                    break
                top = by_id.get(top.ids.get("Parent", "").split(",")[0], top)
            genes[name] = _gene_name(top)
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


def _gene_name(top: _Feature) -> str:
    ids = top.ids
    if not top.kind.endswith("gene"):
        # RAP-DB's transcript files have no gene rows.
        named = ids.get("gene_id") or ids.get("geneID") or ids.get("Locus_id") or ids.get("Parent")
        return unquote(named or without_isoform(ids["ID"]))
    # Phytozome adds the release to the name; Ensembl and NCBI add a prefix.
    name = ids["Name"] if ids["ID"].startswith(ids.get("Name", "\0") + ".") and _has_release(ids) else ids["ID"]
    return unquote(re.sub(r"^gene[:-]", "", name))


def _has_release(ids: dict[str, str]) -> bool:
    return re.search(r"[A-Za-z]", ids["ID"].removeprefix(ids["Name"])) is not None
