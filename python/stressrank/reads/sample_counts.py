"""One sample's counts on the right strand, and whether they can be trusted."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stressrank.io.files import read_json
from stressrank.io.strands import infer_strandedness, strandedness_of
from stressrank.reads.inspection import Inspection

# featureCounts counts each sample three ways, in this order.
STRANDS = ["unstranded", "forward", "reverse"]
_MIN_FRAGMENTS = 1000
_WHY_FEW_FIT_TRANSCRIPTS = (
    "another species, contamination, genomic DNA, reads of under 31 bases, or an annotation that lacks much. "
    "--quantifier hisat2 tells these apart"
)


@dataclass(frozen=True)
class Limits:
    """The least percentages of a sample's fragments that must map, and be counted in a gene."""

    mapped: int
    counted: int


@dataclass(frozen=True)
class SampleCounts:
    counts: pd.Series
    quality: dict[str, object]
    notes: list[str]
    fault: str | None
    # kallisto's counts are by transcript, and these are the transcripts' effective lengths.
    lengths: pd.Series | None = None


@dataclass(frozen=True)
class _Counting:
    """What either quantifier found. `aligned` fragments reached it, and `mapped` is a percentage of those."""

    counts: pd.Series
    lengths: pd.Series | None
    forward_share: float
    aligned: int
    mapped: float
    # Those lost for fitting several places. kallisto shares them out.
    multiple: int = 0


def judge_sample(name: str, declared: str, files: Path, limits: Limits) -> SampleCounts:
    """`files` is the shared start of the sample's file names."""
    inspection = Inspection(**read_json(Path(f"{files}.inspection.json")))
    if inspection.fault:
        return SampleCounts(pd.Series(name=name, dtype=int), {}, [], f"Sample {name}: {inspection.fault}")
    by_kallisto = Path(f"{files}.abundance.tsv").exists()
    counting = _from_kallisto(files, inspection) if by_kallisto else _from_hisat2(files, declared)

    inferred = infer_strandedness(counting.forward_share)
    seen = f"{counting.forward_share:.0%} of its fragments lie on their gene's strand"
    notes = [f"{name}: {note}" for note in inspection.notes]
    if declared == "auto" and inferred is None:
        notes.append(f"{name}: strandedness is doubtful ({seen}), so both strands were counted.")
    elif declared not in ("auto", inferred):
        notes.append(f"{name} is marked {declared}, but {seen}.")
    if counting.multiple > 0.1 * counting.aligned:
        notes.append(
            f"{name}: {counting.multiple / counting.aligned:.0%} of fragments fit several places and were not "
            "counted. Homoeologues and recent duplicates are undercounted."
        )

    aligned = max(counting.aligned, 1)
    counted = round(counting.counts.sum())
    quality = {
        "fragments": inspection.fragments,
        "kept_percent": 100 * counting.aligned / max(inspection.fragments, 1),
        "mapped_percent": counting.mapped,
        "multi_mapped_percent": 100 * counting.multiple / aligned,
        "counted": counted,
        "counted_percent": 100 * counted / aligned,
        "strandedness": _strand_to_count(declared, counting.forward_share),
        "forward_share": counting.forward_share,
    }
    wrong_strand = None
    if declared not in ("auto", "unstranded", inferred):
        wrong_strand = f"it is marked {declared}, but {seen}; set its strandedness to auto"
    fault = _fault(counting, inspection.fragments, limits, wrong_strand, by_kallisto)
    counts = counting.counts.rename(name)
    return SampleCounts(counts, quality, notes, fault and f"Sample {name}: {fault}.", counting.lengths)


def _fault(counting: _Counting, raw: int, limits: Limits, wrong_strand: str | None, by_kallisto: bool) -> str | None:
    aligned = counting.aligned
    counted = round(counting.counts.sum())
    if aligned < max(_MIN_FRAGMENTS, 0.2 * raw):
        if by_kallisto:
            return f"it has only {raw:,} fragments"
        return f"only {aligned:,} of its {raw:,} fragments are left after trimming: too few, too short or too poor"
    # kallisto maps to transcripts alone, so what it maps is what it counts.
    if counting.mapped < limits.mapped and not by_kallisto:
        cause = "another species, or contamination"
        return f"only {counting.mapped:.1f}% of its reads map (--min_mapped is {limits.mapped}): {cause}"
    if counted < max(_MIN_FRAGMENTS, limits.counted / 100 * aligned):
        if wrong_strand:
            cause = wrong_strand
        elif by_kallisto:
            cause = _WHY_FEW_FIT_TRANSCRIPTS
        elif counting.multiple > aligned / 2:
            cause = "most fragments fit several places, as ribosomal RNA does"
        else:
            cause = "the reads map outside the annotated exons, as genomic DNA does"
        return f"only {counted:,} of {aligned:,} fragments are counted (--min_counted is {limits.counted}%): {cause}"
    return None


def _strand_to_count(declared: str, forward_share: float) -> str:
    return strandedness_of(forward_share) if declared == "auto" else declared


def _from_kallisto(files: Path, inspection: Inspection) -> _Counting:
    table = pd.read_csv(f"{files}.abundance.tsv", sep="\t")
    mapped = 100 * table["est_counts"].sum() / max(inspection.fragments, 1)
    return _Counting(table["est_counts"], table["eff_length"], inspection.forward_share, inspection.fragments, mapped)


def _from_hisat2(files: Path, declared: str) -> _Counting:
    ways = pd.read_csv(f"{files}.counts.tsv", sep="\t", index_col=0, dtype={"Geneid": str}, na_filter=False)
    ways.columns = STRANDS
    stranded = ways["forward"].sum() + ways["reverse"].sum()
    forward_share = ways["forward"].sum() / stranded if stranded else 0.5

    log = Path(f"{files}.hisat2.log").read_text()
    patterns = (r"Total (?:pairs|reads): (\d+)", r"Overall alignment rate: ([\d.]+)%", r">1 times: (\d+)")
    total, rate, multiple = (next(iter(re.findall(pattern, log)), "0") for pattern in patterns)
    counts = ways[_strand_to_count(declared, forward_share)]
    return _Counting(counts, None, forward_share, int(total), float(rate), int(multiple))
