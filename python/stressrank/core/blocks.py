"""The types of evidence that a source can give. Every block has one row for each gene to rank.

Models learn from the first seven types. The others serve saved models, the evaluation and the papers' protocols.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

# In place of a row, for a gene that is not among the genes to rank.
NO_ROW = -1
# In place of a stress's name.
ANY_STRESS = "any stress"


class Block:
    @property
    def covered(self) -> np.ndarray | None:
        """Whether it knows something about each gene. None if models do not learn from it."""
        return None


@dataclass(frozen=True)
class Columns(Block):
    """Numbers, such as fold changes. NaN means that nothing is known."""

    table: pd.DataFrame
    # Columns that flag a gene list. They have a value for every gene, but cover only those on the list.
    lists: list[str] = field(default_factory=list)
    # For each column whose name ends with its file's name, that name. A saved model accepts a renamed file.
    file_names: dict[str, str] = field(default_factory=dict)
    # Columns that grow with the depth of sequencing. A saved model puts them on its own depth.
    depth_dependent: list[str] = field(default_factory=list)
    # The columns only count each gene's sets, so they are counted again when a set is left out.
    counts_sets: bool = False
    # What reasons call a column, if not by its name: a phrase such as "number of partners".
    subjects: dict[str, str] = field(default_factory=dict)
    # For a column about a change in expression: the column of its log2 fold change, which has the subject.
    changes: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.table.index.equals(pd.RangeIndex(len(self.table))):
            raise ValueError("Columns need one row for each gene to rank, in order. Columns.from_rows makes those.")

    @classmethod
    def from_rows(cls, rows: ArrayLike, values: pd.DataFrame, genes: int) -> Self:
        """The gene in `rows[i]` has the `i`th row of `values`. Several rows of one gene are averaged."""
        means = values.astype(float).groupby(np.asarray(rows)).mean()
        return cls(means.reindex(range(genes)))

    @property
    def covered(self) -> np.ndarray:
        is_list = self.table.columns.isin(self.lists)
        has_value = self.table.loc[:, ~is_list].notna().any(axis=1)
        is_listed = (self.table.loc[:, is_list] == 1).any(axis=1)
        return (has_value | is_listed).to_numpy()

    def renamed(self, names: dict[str, str]) -> Columns:
        def new(name: str) -> str:
            return names.get(name, name)

        return Columns(
            table=self.table.rename(columns=names),
            lists=[new(name) for name in self.lists],
            file_names={new(name): file for name, file in self.file_names.items()},
            depth_dependent=[new(name) for name in self.depth_dependent],
            counts_sets=self.counts_sets,
            subjects={new(name): subject for name, subject in self.subjects.items()},
            changes={new(name): new(change) for name, change in self.changes.items()},
        )


@dataclass(frozen=True)
class Sets(Block):
    """Named sets of genes, such as the carriers of each domain. `members` is genes by sets, of ones and zeros."""

    members: sparse.csr_array
    names: list[str]

    @classmethod
    def from_pairs(cls, rows: ArrayLike, names: ArrayLike, genes: int) -> Self:
        """The gene in `rows[i]` belongs to the set `names[i]`. `genes` is the number of genes to rank."""
        columns, distinct = pd.factorize(pd.Series(names), sort=True)
        return cls(ones_at(rows, columns, (genes, len(distinct))), distinct.tolist())

    @classmethod
    def empty(cls, genes: int) -> Self:
        return cls(sparse.csr_array((genes, 0), dtype=np.float32), [])

    @property
    def covered(self) -> np.ndarray:
        return self.members.sum(axis=1) > 0

    def counts(self) -> pd.Series:
        """How many sets each gene is in, or NaN for none."""
        counts = pd.Series(self.members.sum(axis=1), dtype=float)
        return counts.where(counts > 0)

    def named(self, names: list[str]) -> sparse.csr_array:
        """Genes by these sets. One that the block lacks is empty."""
        if names == self.names:
            return self.members
        return _columns_or_empty(self.members, pd.Index(self.names).get_indexer(names))

    def without(self, names: Collection[str]) -> Sets:
        kept = np.flatnonzero(~pd.Index(self.names).isin(names))
        return Sets(self.members[:, kept], [self.names[column] for column in kept])


@dataclass(frozen=True)
class Network(Block):
    """Links between the genes, such as interactions. `partners` is genes by genes, symmetric, of ones and zeros."""

    partners: sparse.csr_array

    @classmethod
    def from_pairs(cls, first: ArrayLike, second: ArrayLike, genes: int) -> Self:
        """The genes in the rows `first[i]` and `second[i]` are partners."""
        return cls.from_links(ones_at(first, second, (genes, genes)))

    @classmethod
    def from_links(cls, links: sparse.csr_array) -> Self:
        """From genes by genes. A link counts both ways, and no gene is its own partner."""
        upper = sparse.triu(links + links.T, k=1)
        return cls(sparse.csr_array((upper + upper.T) > 0, dtype=np.float32))

    @property
    def covered(self) -> np.ndarray:
        return self.partners.sum(axis=1) > 0


@dataclass(frozen=True)
class Vectors(Block):
    """Descriptions too wide for a table, such as embeddings. A gene without one has a row of NaN."""

    values: np.ndarray
    # How a gene's reasons name them, such as "its ESM-2 embedding".
    reason: str
    # How much likeness in them counts, where likeness in all the columns together counts 1.
    weight: float = 1.0

    @classmethod
    def from_rows(cls, rows: ArrayLike, values: np.ndarray, genes: int, reason: str, weight: float = 1.0) -> Self:
        """The gene in `rows[i]` has the vector `values[i]`."""
        of_all_genes = np.full((genes, values.shape[1]), np.nan, np.float32)
        of_all_genes[np.asarray(rows, int)] = values
        return cls(of_all_genes, reason, weight)

    @property
    def covered(self) -> np.ndarray:
        return ~np.isnan(self.values[:, 0])


@dataclass(frozen=True)
class Hits(Block):
    """How like each gene is to each reference gene. `likeness` is genes by references, from 0 to 1.

    `clear` marks the hits that chance does not explain. `references` is from `own_references` or `other_references`.
    """

    likeness: sparse.csr_array
    clear: sparse.csr_array
    references: pd.DataFrame

    @property
    def covered(self) -> np.ndarray:
        return self.likeness.sum(axis=1) > 0

    @cached_property
    def reference_rows(self) -> np.ndarray:
        """Each reference's row among the genes that the model learns from, or NO_ROW."""
        return self.references["row"].to_numpy()

    def likeness_to(self, rows: np.ndarray, own_genes: np.ndarray) -> sparse.csr_array:
        """The genes in `rows` by some genes that the model learns from. One that is no reference is like none."""
        own_columns = np.flatnonzero(self.reference_rows != NO_ROW)
        column_of_gene = pd.Series(own_columns, self.reference_rows[own_columns])
        columns = column_of_gene.reindex(own_genes, fill_value=-1).to_numpy()
        return _columns_or_empty(self.likeness[rows], columns)


def own_references(rows: ArrayLike) -> pd.DataFrame:
    """The run's own known genes. Their stresses are left out: a model learns those from its training genes alone."""
    table = pd.DataFrame({"row": np.asarray(rows, int)})
    return table.assign(species="", gene_id="", symbol="", stresses=[[] for _ in table.index])


def other_references(
    species: str, gene_ids: Sequence[str], stresses: Sequence[Sequence[str]], symbols: Sequence[str] | None = None
) -> pd.DataFrame:
    """Another species' known genes, each with its stresses in lower case."""
    return pd.DataFrame(
        {
            "row": NO_ROW,
            "species": species,
            "gene_id": list(gene_ids),
            "symbol": "" if symbols is None else list(symbols),
            "stresses": [list(own) for own in stresses],
        }
    )


@dataclass(frozen=True)
class Prior(Block):
    """Each gene's log odds for each stress, learnt without any label of its species."""

    # By stress: the log odds before any of a gene's parts.
    constants: dict[str, float]
    # Both are genes by (stress, part): what the part adds, and how a gene's reasons put it.
    parts: pd.DataFrame
    words: pd.DataFrame
    # Genes by stress: the share of the gene's orthologues that are known, or NaN if it has none.
    known_shares: pd.DataFrame
    is_linked: np.ndarray
    # How well the method did on other species.
    measured: list[dict[str, Any]] = field(default_factory=list)

    @property
    def covered(self) -> np.ndarray:
        return self.is_linked

    def nearest_stress(self, stress: str) -> str:
        return stress if stress in self.constants else ANY_STRESS


@dataclass(frozen=True)
class StressResponses(Block):
    """Genes by stresses: how expression answers, as a normal score with up positive. It goes with a `Prior`."""

    table: pd.DataFrame
    # To show beside it: the median, with 0 for a comparison in which the change is not significant.
    log2_fold_change: pd.DataFrame


@dataclass(frozen=True)
class Descriptions(Block):
    """A `description` for each gene that the user's files leave without one, or an empty text."""

    table: pd.DataFrame


@dataclass(frozen=True)
class EarlierPrior(Block):
    """Those fields of the layer's `Prior`, from the labels that were known by the cut year."""

    constants: dict[str, float]
    parts: pd.DataFrame
    known_shares: pd.DataFrame


@dataclass(frozen=True)
class Learnt(Block):
    """What its source must be told to describe new genes in the same way. It can be written as JSON."""

    state: dict[str, Any]


@dataclass(frozen=True)
class Baseline(Block):
    """A ranking that needs no model, highest first and NaN last. A model is useful only if it beats every one."""

    name: str
    values: np.ndarray


@dataclass(frozen=True)
class Sequences(Block):
    """Each gene's protein in the column `sequence`, or an empty text."""

    table: pd.DataFrame


@dataclass(frozen=True)
class Families(Block):
    """Rows of `gene` and `family`. The folds keep a family together."""

    memberships: pd.DataFrame


@dataclass(frozen=True)
class Responses(Block):
    """Tests of differential expression, each as genes by comparisons. The papers pick genes by them."""

    log2_fold_change: pd.DataFrame
    pvalue: pd.DataFrame
    padj: pd.DataFrame


def ones_at(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a one at each of these places, however often the place is given."""
    places = (np.asarray(rows), np.asarray(columns))
    matrix = sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def _columns_or_empty(matrix: sparse.csr_array, columns: np.ndarray) -> sparse.csr_array:
    """These columns, with an empty one wherever -1 is asked for."""
    empty = sparse.csr_array((matrix.shape[0], 1), dtype=np.float32)
    return sparse.hstack([matrix, empty], format="csr")[:, columns]
