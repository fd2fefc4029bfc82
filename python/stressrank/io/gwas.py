"""Association results from GAPIT, TASSEL, PLINK or GEMMA, and the regions round their peaks."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.intervals import SEQUENCE_HEADINGS
from stressrank.io.limits import TERMS
from stressrank.io.numbers import to_numbers
from stressrank.io.tables import NO_VALUE, Table, read_table_parts

_POSITION_HEADINGS = ("pos", "position", "bp", "ps", "site", "base_pair_location")
_P_HEADINGS = ("p_wald", "p_lrt", "p_score", "P.value", "p", "pval", "pvalue")
_MARKER_HEADINGS = ("snp", "marker", "rs", "id", "rsid")
# Weaker markers are only counted, so that millions need not be held.
_MAX_P_KEPT = 0.1
_FAMILYWISE_ERROR = 0.05
_MAX_PEAKS = 2000


@dataclass(frozen=True)
class Peaks:
    # Both are indexed by line. The first has `region`, `sequence`, `start`, `end` and `peak`, strongest first.
    intervals: pd.DataFrame
    # `region`, `position`, `p`, and the `threshold` that made the region.
    markers: pd.DataFrame
    note: str


def read_peaks(path: Path, window: int, threshold: float | None) -> Peaks:
    """Without a threshold, it is Bonferroni's for each trait."""
    markers, tested = _read_markers(path)
    markers["threshold"] = threshold or markers["trait"].map(_FAMILYWISE_ERROR / tested)
    significant = markers[markers["p"] <= markers["threshold"]]
    if significant.empty:
        best = f"The best has p = {markers['p'].min():.2g}. " if len(markers) else ""
        limit = threshold or _FAMILYWISE_ERROR / tested.max()
        raise InputError(f"{path.name}: no marker has a p of {limit:.2g} or less. {best}Set your own with --gwas_p.")

    intervals = _intervals_round(significant, window, name_traits=len(tested) > 1)
    if len(intervals) > _MAX_PEAKS:
        raise InputError(f"{path.name} has {len(intervals):,} peaks, and the limit is {_MAX_PEAKS:,}. Lower --gwas_p.")
    by_place = markers.groupby(["trait", "sequence"])
    within = []
    for interval in intervals.itertuples():
        own = by_place.get_group((interval.trait, interval.sequence))
        within.append(own[own["position"].between(interval.start, interval.end)].assign(region=interval.region))
    note = (
        f"{path.name}: {len(significant):,} of {tested.sum():,} markers have a p of "
        f"{significant['threshold'].max():.2g} or less. They make {len(intervals):,} regions, each reaching "
        f"{window:,} bases beyond its outermost such marker."
    )
    return Peaks(intervals, pd.concat(within)[["region", "position", "p", "threshold"]], note)


def _intervals_round(significant: pd.DataFrame, window: int, name_traits: bool) -> pd.DataFrame:
    """Markers whose windows touch make one peak."""
    ordered = significant.sort_values(["trait", "sequence", "position"])
    gaps = ordered.groupby(["trait", "sequence"])["position"].diff()
    by_peak = ordered.groupby((gaps.isna() | (gaps > 2 * window)).cumsum())
    peaks = ordered.loc[by_peak["p"].idxmin()].rename(columns={"position": "peak"})
    peaks["start"] = (by_peak["position"].min().to_numpy() - window).clip(min=1)
    peaks["end"] = by_peak["position"].max().to_numpy() + window

    places = peaks["sequence"] + ":" + peaks["peak"].astype(str)
    has_own_name = ~peaks["marker"].str.lower().isin(NO_VALUE) & ~peaks.duplicated(["trait", "marker"], keep=False)
    peaks["region"] = peaks["marker"].where(has_own_name, places)
    if name_traits:
        peaks["region"] = peaks["trait"] + " " + peaks["region"]
    return peaks.sort_values("p", kind="stable")


def _read_markers(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    """Also how many were tested for each trait."""
    kept = []
    counts = []
    for part in read_table_parts(path, (*SEQUENCE_HEADINGS, *_P_HEADINGS), header=True, limit=TERMS):
        markers = _markers_of(part)
        counts.append(markers["trait"].value_counts())
        kept.append(markers[markers["p"] <= _MAX_P_KEPT])
    if not sum(map(len, counts)):
        raise InputError(f"{path.name} has no marker with a position and a p-value.")
    return pd.concat(kept), pd.concat(counts).groupby(level=0).sum()


def _markers_of(table: Table) -> pd.DataFrame:
    # PLINK also tests each covariate, on rows of their own.
    if test := table.heading("test"):
        table = table.only(table.cells[test].str.upper().isin(["ADD", "DOM", "REC", "HET", "GENO_2DF"]))
    sequences = table.column(*SEQUENCE_HEADINGS, "locus").str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    cells = pd.concat([table.column(*_POSITION_HEADINGS), table.column("p", *_P_HEADINGS)], axis=1)
    named = {"marker": table.heading(*_MARKER_HEADINGS), "trait": table.heading("trait", "traits")}
    table.record("association results", [sequences.name, *cells, *filter(None, named.values())])

    positions = to_numbers(table, cells.iloc[:, :1], counts=True).iloc[:, 0]
    p_values = to_numbers(table, cells.iloc[:, 1:]).iloc[:, 0]
    if (odd := (p_values < 0) | (p_values > 1)).any():
        raise table.error(odd.idxmax(), f"{p_values[odd].iloc[0]:g} is no p-value. Give p itself, not -log10 p.")
    if (odd := (positions % 1 > 0) | (positions.abs() > 2**40)).any():
        raise table.error(odd.idxmax(), "positions must be whole numbers of bases.")
    markers = pd.DataFrame({"sequence": sequences, "position": positions, "p": p_values})
    for name, heading in named.items():
        markers[name] = table.cells[heading] if heading else ""
    # Markers with no place on the genome have the chromosome 0, or a position of 0 or less.
    is_placed = (positions > 0) & (sequences != "0")
    return markers[is_placed & p_values.notna()].astype({"position": int})
