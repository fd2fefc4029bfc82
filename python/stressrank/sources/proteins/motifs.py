"""Motifs that tell one stress's proteins from the others'.

A motif starts from a short word that is in significantly many of the stress's proteins. Its p-value is that
word's, corrected for every word looked at, so widening the motif afterwards cannot flatter it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from stressrank.io.proteins import AMINO_ACIDS
from stressrank.sources.proteins.descriptors import Residues

WIDTH = 10
ALPHA = 0.05
MAX_MOTIFS = 40
# Positions that a seed word fixes. Conserved residues are often two, three or four apart.
_SEED_SHAPES = ((0, 1, 2, 3), (0, 1, 3, 4), (0, 2, 3, 6), (0, 1, 4, 7), (0, 1, 2, 3, 4))
_MIN_PROTEINS = 5
_PSEUDOCOUNTS = 4
_SITE_BITS = 16
_MAX_SEEDS_TRIED = 4000


@dataclass(frozen=True)
class Motif:
    """`frequencies` is positions by amino acids. The counts are of proteins and of families with a site."""

    frequencies: np.ndarray
    seed: str
    p_value: float
    proteins: int
    other_proteins: int
    families: int
    other_families: int

    @property
    def consensus(self) -> str:
        return "".join(AMINO_ACIDS[code] for code in self.frequencies.argmax(axis=1))


def find_motifs(sequences: list[str], positive: np.ndarray, families: np.ndarray) -> list[Motif]:
    """The most significant first. No two share their sites."""
    residues = Residues(sequences)
    background = (np.bincount(residues.codes, minlength=20) + 1) / (len(residues.codes) + 20)
    starts, _ = residues.words((0, WIDTH - 1))
    if not starts.size or positive.all() or not positive.any():
        return []
    windows = residues.codes[starts + np.arange(WIDTH)[:, None]]
    owners = residues.owner[starts]
    words = [residues.words(shape) for shape in _SEED_SHAPES]
    taken = np.zeros(len(residues.codes), bool)
    motifs: list[Motif] = []
    for shape, word, p_value in _significant_seeds(residues, words, positive).itertuples(index=False):
        # A word of one or two kinds of residue marks a protein's composition, and survives shuffling.
        if len(set(_spelt(shape, word)) - {"."}) < 3:
            continue
        places = words[shape][0][words[shape][1] == word]
        places = places[positive[residues.owner[places]]]
        if taken[places + _SEED_SHAPES[shape][-1] // 2].mean() > 0.5:
            continue
        sites = _best_frame(places, _SEED_SHAPES[shape][-1], starts, windows, taken, background)
        sites, in_all_proteins = _refined(sites, windows, owners, positive, background)
        share_taken = taken[starts[sites, None] + np.arange(WIDTH)].mean() if len(sites) >= _MIN_PROTEINS else 1
        taken[places[:, None] + _SEED_SHAPES[shape]] = True
        own = owners[sites]
        others = np.setdiff1d(owners[in_all_proteins], own)
        is_enriched = len(own) / positive.sum() > len(others) / (~positive).sum()
        if share_taken < 0.5 and is_enriched:
            taken[starts[sites, None] + np.arange(WIDTH)] = True
            support = (len(own), len(others), len(set(families[own])), len(set(families[others])))
            motifs.append(Motif(_frequencies(windows[:, sites], background), _spelt(shape, word), p_value, *support))
            if len(motifs) == MAX_MOTIFS:
                break
    return motifs


def _refined(
    sites: np.ndarray, windows: np.ndarray, owners: np.ndarray, positive: np.ndarray, background: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each protein's best window under the sites' profile: in the stress's proteins, and in all."""
    for _ in range(3):
        odds = np.log2(_frequencies(windows[:, sites], background) / background)
        scores = pd.Series(sum(column[codes] for column, codes in zip(odds, windows, strict=True)))
        is_site = (scores >= _SITE_BITS).to_numpy()
        best = scores[is_site].groupby(owners[is_site]).idxmax().to_numpy(int)
        sites = best[positive[owners[best]]]
    return sites, best


def motif_table(motifs: list[Motif]) -> pd.DataFrame:
    columns = ["consensus", "seed", "p_value", "proteins", "other_proteins", "families", "other_families"]
    rows = [[number, *(getattr(motif, name) for name in columns)] for number, motif in enumerate(motifs, 1)]
    return pd.DataFrame(rows, columns=["motif", *columns])


def frequency_table(motifs: list[Motif]) -> pd.DataFrame:
    rows = [[n, place, *row] for n, motif in enumerate(motifs, 1) for place, row in enumerate(motif.frequencies, 1)]
    return pd.DataFrame(rows, columns=["motif", "position", *AMINO_ACIDS])


def _significant_seeds(
    residues: Residues, words: list[tuple[np.ndarray, np.ndarray]], positive: np.ndarray
) -> pd.DataFrame:
    """Fisher's test on proteins, weighing the two sets by their lengths where that is the stricter."""
    tables = []
    for shape, (places, codes) in enumerate(words):
        word, owner = np.divmod(np.unique(codes * len(positive) + residues.owner[places]), len(positive))
        counts = pd.Series(positive[owner]).groupby(word).agg(["sum", "size"])
        tables.append(counts[counts["size"] >= _MIN_PROTEINS].reset_index(names="word").assign(shape=shape))
    seeds = pd.concat(tables)
    expected_by_length = round(len(positive) * residues.lengths[positive].sum() / residues.lengths.sum())
    expected = max(positive.sum(), expected_by_length)
    distinct = seeds[["sum", "size"]].drop_duplicates()
    distinct["p"] = len(seeds) * hypergeom.sf(distinct["sum"] - 1, len(positive), expected, distinct["size"])
    seeds = seeds.merge(distinct).sort_values(["p", "shape", "word"])
    return seeds.loc[seeds["p"] <= ALPHA, ["shape", "word", "p"]].head(_MAX_SEEDS_TRIED)


def _best_frame(
    places: np.ndarray, reach: int, starts: np.ndarray, windows: np.ndarray, taken: np.ndarray, background: np.ndarray
) -> np.ndarray:
    """Of the windows that hold the seed, those that are most conserved and least used by earlier motifs."""

    def worth(sites: np.ndarray) -> float:
        frequencies = _frequencies(windows[:, sites], background)
        used = taken[starts[sites, None] + np.arange(WIDTH)].sum(axis=0) / max(len(sites), 1)
        return float((frequencies * np.log2(frequencies / background)).sum(axis=1) @ (1 - used))

    frames = [np.flatnonzero(np.isin(starts, places - shift)) for shift in range(WIDTH - reach)]
    return max(frames, key=worth)


def _frequencies(sites: np.ndarray, background: np.ndarray) -> np.ndarray:
    counts = np.array([np.bincount(codes, minlength=20) for codes in sites]) + _PSEUDOCOUNTS * background
    return counts / counts.sum(axis=1, keepdims=True)


def _spelt(shape: int, word: int) -> str:
    offsets = _SEED_SHAPES[shape]
    letters = dict(zip(offsets, np.unravel_index(word, (20,) * len(offsets)), strict=True))
    return "".join(AMINO_ACIDS[letters[place]] if place in letters else "." for place in range(offsets[-1] + 1))
