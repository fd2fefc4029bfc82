"""Which genes there are, given files that name genes, transcripts or proteins.

What the files state comes first, then ID systems that are known, then what another input confirms.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stressrank.errors import InputError, examples
from stressrank.io.id_map import IdMap
from stressrank.io.id_systems import folded, gene_key, is_locus, is_refseq, known_gene, naming_part, possible_gene
from stressrank.io.ids import GeneIndex, Match

# Gives each other input's words, folded. It is called only where spelling leaves a doubt.
Mentions = Callable[[], Iterable[Collection[str]]]

_ENOUGH_MENTIONS = 5
_MIN_SHARE_IN_DOUBT = 0.01
_SHARED_STRETCH = 12
# Of the proteins whose IDs differ only after the dot: the share that have a stretch in common.
_LIKE_ISOFORMS = 0.6
_LIKE_GENES = 0.2


@dataclass(frozen=True)
class Listing:
    """One file's distinct IDs, and what it states about them."""

    source: str
    ids: list[str]
    # An annotation's IDs are genes, however they are spelt. A column of `genes` may hold a known system's isoforms.
    of: Literal["annotation", "genes", "transcripts", "unknown"] = "unknown"
    gene_of: Mapping[str, str] = field(default_factory=dict)
    # Further names, each with one of `ids`.
    other_names: Sequence[tuple[str, str]] = ()
    sequences: Mapping[str, str] = field(default_factory=dict)
    # What follows each ID in a FASTA file.
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Genes:
    """`names` gives each listed ID, by listing, a name that `index` finds."""

    index: GeneIndex
    names: list[dict[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def gather_genes(listings: Sequence[Listing], id_map: IdMap, mentions: Mentions = list) -> Genes:
    """The first listing's genes, then those that each later one adds."""
    stated = {name: gene for listing in listings for name, gene in listing.gene_of.items()}
    genes = Genes(GeneIndex([], id_map))
    for listing in listings:

        def elsewhere(own: Listing = listing) -> Iterable[Collection[str]]:
            yield from ({*map(folded, [*other.ids, *other.gene_of.values()])} for other in listings if other is not own)
            yield from mentions()

        names, doubtful = name_genes(listing, genes.index, stated | dict(listing.gene_of), elsewhere)
        if doubtful:
            raise InputError(
                f"{listing.source}: {examples(doubtful, 2)} may be isoforms of one gene, or two genes. Settle it with "
                "--gff, or with an --id_map of transcripts and genes. If they are genes, head a table's column "
                "`gene_id`, or add gene=ID to each FASTA header."
            )
        _add(genes, listing, names)
        if 2 * sum(map(is_refseq, names.values())) > len(names):
            genes.notes.append(
                f"{listing.source} has RefSeq's accessions, which name no gene, so each isoform is ranked on its "
                "own. Give the genome's --gff to rank genes."
            )
    return genes


def name_genes(
    listing: Listing, earlier: GeneIndex, stated: Mapping[str, str], mentions: Mentions
) -> tuple[dict[str, str], list[str]]:
    """Each ID's gene. Also an example of IDs that are truly ambiguous; those are left apart."""
    if listing.of == "annotation":
        return {name: name for name in listing.ids}, []
    parts = _naming_parts(listing.ids)
    names = {}
    unsettled = []
    for name in listing.ids:
        if (gene := earlier.find_stated(name)) is not None:
            names[name] = earlier.genes[gene]
        elif name in stated:
            names[name] = stated[name]
        else:
            part = parts.get(name, name)
            names[name] = known_gene(part)
            if names[name] == part:
                unsettled.append(name)

    stems = {name: stem for name in unsettled if (stem := possible_gene(names[name]))}
    if listing.of == "transcripts" or stems:
        by_map = _genes_by_map([names[name] for name in unsettled], earlier.id_map)
        stems = {name: stem for name, stem in stems.items() if names[name] not in by_map}
        names |= {name: by_map[names[name]] for name in unsettled if names[name] in by_map}
    if not stems:
        return names, []
    are_isoforms = _are_isoforms(listing, stems, mentions)
    if are_isoforms:
        return names | stems, []
    return names, _largest_group(stems) if are_isoforms is None else []


def _naming_parts(ids: list[str]) -> dict[str, str]:
    """For IDs such as `ID|name`. A part that several share, and is no locus, is a species or a database."""
    parts = {name: naming_part(name) for name in ids if "|" in name}
    uses = Counter(parts.values())
    return {name: part for name, part in parts.items() if uses[part] == 1 or (is_locus(part) and uses[part] < 50)}


def _genes_by_map(ids: list[str], id_map: IdMap) -> dict[str, str]:
    """Where the map is one of transcripts and genes: a column that gives each ID one name, and fewer in all."""
    wanted = set(ids)
    by_column: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in id_map:
        for name in (name for cell in row for name in cell if name in wanted):
            for column, cell in enumerate(row):
                if cell and name not in cell:
                    by_column[column][name].update(cell)
    for partners in by_column.values():
        gene_of = {name: min(genes) for name, genes in partners.items() if len(genes) == 1}
        extends_gene = sum(name.startswith(gene) for name, gene in gene_of.items()) > len(gene_of) / 2
        groups_them = len(set(gene_of.values())) < 0.9 * len(gene_of) and all(map(is_locus, gene_of.values()))
        if 2 * len(gene_of) > len(wanted) and (extends_gene or groups_them):
            return gene_of
    return {}


def _are_isoforms(listing: Listing, stems: dict[str, str], mentions: Mentions) -> bool | None:
    """None if that matters and nothing tells."""
    whole = set(map(folded, stems))
    bare = set(map(folded, stems.values()))
    # A file that lists `X` beside `X.1` tells them apart.
    if len(bare.intersection(map(folded, listing.ids))) > len(bare) / 2:
        return False
    is_used_whole = False
    for words in mentions():
        confirming = len(bare.intersection(words))
        using_whole = len(whole.intersection(words))
        if confirming >= min(_ENOUGH_MENTIONS, len(bare) / 2) and confirming > 2 * using_whole:
            return True
        is_used_whole |= using_whole > 0
    # In a file of first isoforms the number never changes, so it counts no genes.
    if listing.sequences and not is_used_whole and all(name == f"{stem}.1" for name, stem in stems.items()):
        return True
    if listing.of == "genes" or len(whole) - len(bare) <= _MIN_SHARE_IN_DOUBT * len(listing.ids):
        return False
    if not listing.sequences:
        return None
    alike = _share_alike(stems, listing.sequences)
    return True if alike >= _LIKE_ISOFORMS else False if alike <= _LIKE_GENES else None


def _groups(stems: dict[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for name, stem in stems.items():
        groups[folded(stem)].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _largest_group(stems: dict[str, str]) -> list[str]:
    return max(_groups(stems), key=len)[:2]


def _share_alike(stems: dict[str, str], sequences: Mapping[str, str]) -> float:
    """Isoforms share exons. Neighbouring genes seldom have a stretch in common."""
    alike = []
    for first, *others in _groups(stems)[:2000]:
        for other in others:
            shorter, longer = sorted((sequences[first], sequences[other]), key=len)
            starts = range(0, max(len(shorter) - _SHARED_STRETCH, 0) + 1, _SHARED_STRETCH)
            alike.append(any(shorter[start : start + _SHARED_STRETCH] in longer for start in starts))
    return sum(alike) / len(alike)


def _add(genes: Genes, listing: Listing, names: dict[str, str]) -> None:
    earlier = genes.index
    positions: dict[str, int] = {}
    unmatched: dict[str, int] = {}
    for name, gene in _found_among(earlier, names).items():
        found = earlier.find(gene) if gene else ()
        if len(found) == 1:
            positions[name] = found[0]
            names[name] = earlier.genes[found[0]]
        elif gene:
            names[name] = gene
        else:
            positions[name] = unmatched.setdefault(names[name], len(earlier) + len(unmatched))
    if len(earlier):
        distinct = len(set(names.values()))
        earlier.require(Match(listing.source, distinct, 0, list(unmatched)))
        if unmatched:
            genes.notes.append(
                f"{listing.source} adds {len(unmatched):,} genes that the files before it lack: "
                f"{examples(unmatched, 3)}."
            )

    every = earlier.genes + list(unmatched)
    other_names = [(name, name) for name in names] + list(listing.other_names)
    other_names += [(part, name) for name in names if "|" in name for part in name.split("|")[:2]]
    aliases = [(alias, positions[name]) for alias, name in other_names if name in positions]
    aliases = [(alias, gene) for alias, gene in aliases if alias and alias != every[gene] and "\t" not in alias]
    genes.index = GeneIndex(every, earlier.id_map, list(dict.fromkeys(earlier.aliases + aliases)))
    genes.names.append(names)


def _found_among(earlier: GeneIndex, names: dict[str, str]) -> dict[str, str | None]:
    """For each ID, the name under which an earlier file has its gene."""
    if not len(earlier):
        return dict.fromkeys(names)
    own_genes = set(names.values()) & set(earlier.genes)
    found = {}
    for name, gene in names.items():
        found[name] = next((own for own in (gene, name) if earlier.find(own)), None)
        if found[name] and gene not in own_genes:
            nearest = earlier.genes[earlier.find(str(found[name]))[0]]
            # This file lists that gene too, so it tells the two apart.
            only_by_spelling = folded(gene) == folded(nearest) or possible_gene(gene_key(gene)) == gene_key(nearest)
            if nearest in own_genes and only_by_spelling:
                found[name] = None
    return found
