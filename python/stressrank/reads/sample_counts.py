"""One sample's counts on the right strand, and whether they can be trusted."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stressrank.io.files import read_json
from stressrank.io.strands import strandedness_of
from stressrank.reads.inspection import Inspection

# featureCounts counts each sample three ways, in this order.
STRANDS = ["unstranded", "forward", "reverse"]
_MIN_FRAGMENTS = 1000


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


def infer_strandedness(forward_share: float) -> str | None:
    """None where the share is neither clearly stranded nor near a half."""
    strandedness = strandedness_of(forward_share)
    return None if strandedness == "unstranded" and not 0.4 <= forward_share <= 0.6 else strandedness


def judge_sample(name: str, declared: str, files: Path, limits: Limits) -> SampleCounts:
    """`files` is the shared start of the sample's file names."""
    inspection = Inspection(**read_json(Path(f"{files}.inspection.json")))
    if inspection.fault:
        return SampleCounts(pd.Series(name=name, dtype=int), {}, [], f"Sample {name}: {inspection.fault}")
    ways = pd.read_csv(f"{files}.counts.tsv", sep="\t", index_col=0, dtype={"Geneid": str}, na_filter=False)
    ways.columns = STRANDS
    stranded = ways["forward"].sum() + ways["reverse"].sum()
    forward_share = ways["forward"].sum() / stranded if stranded else 0.5
    inferred = infer_strandedness(forward_share)
    used = (inferred or "unstranded") if declared == "auto" else declared
    seen = f"{forward_share:.0%} of its fragments lie on their gene's strand"
    notes = [f"{name}: {note}" for note in inspection.notes]
    if declared == "auto" and inferred is None:
        notes.append(f"{name}: strandedness is doubtful ({seen}), so both strands were counted.")
    elif declared not in ("auto", inferred):
        notes.append(f"{name} is marked {declared}, but {seen}.")

    raw = inspection.fragments
    aligned, mapped, multiple = _alignment_summary(Path(f"{files}.hisat2.log").read_text())
    counted = int(ways[used].sum())
    quality = {
        "fragments": raw,
        "kept_percent": 100 * aligned / max(raw, 1),
        "mapped_percent": mapped,
        "multi_mapped_percent": 100 * multiple / max(aligned, 1),
        "counted": counted,
        "counted_percent": 100 * counted / max(aligned, 1),
        "strandedness": used,
        "forward_share": forward_share,
    }
    if multiple > 0.1 * aligned:
        notes.append(
            f"{name}: {multiple / aligned:.0%} of fragments fit several places and were not counted. "
            "Homoeologues and recent duplicates are undercounted."
        )

    fault = None
    if aligned < max(_MIN_FRAGMENTS, 0.2 * raw):
        fault = f"only {aligned:,} of its {raw:,} fragments are left after trimming: too few, too short or too poor"
    elif mapped < limits.mapped:
        fault = (
            f"only {mapped:.1f}% of its reads map (--min_mapped is {limits.mapped}): another species, or contamination"
        )
    elif counted < max(_MIN_FRAGMENTS, limits.counted / 100 * aligned):
        if declared not in ("auto", "unstranded", inferred):
            cause = f"it is marked {declared}, but {seen}; set its strandedness to auto"
        elif multiple > aligned / 2:
            cause = "most fragments fit several places, as ribosomal RNA does"
        else:
            cause = "the reads map outside the annotated exons, as genomic DNA does"
        fault = f"only {counted:,} of {aligned:,} fragments are counted (--min_counted is {limits.counted}%): {cause}"
    return SampleCounts(ways[used].rename(name), quality, notes, fault and f"Sample {name}: {fault}.")


def _alignment_summary(log: str) -> tuple[int, float, int]:
    """Fragments given to HISAT2, the percentage of reads that mapped, and fragments with several best places."""
    patterns = (r"Total (?:pairs|reads): (\d+)", r"Overall alignment rate: ([\d.]+)%", r">1 times: (\d+)")
    total, rate, multiple = (next(iter(re.findall(pattern, log)), "0") for pattern in patterns)
    return int(total), float(rate), int(multiple)
