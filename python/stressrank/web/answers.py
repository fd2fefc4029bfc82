"""Answering queries: IDs from the stored rankings, and proteins from the scorers, large sets in the background."""

import logging
import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any

import pandas as pd

from stressrank.core.catalogue import NAMES
from stressrank.errors import InputError, examples
from stressrank.interpret.choosing import describe_ranking
from stressrank.report.candidates import pack_genes
from stressrank.saved.model import SavedModel, quality
from stressrank.saved.proteins import ProteinScorer, side_by_side
from stressrank.web.queries import Query

MAX_WAITING_JOBS = 8
_AT_ONCE = {"proteins": 5, "residues": 10_000}
_PROTEINS_PER_STEP = 100
_MAX_KEPT = {"answers": 1000, "genes": 100_000}


class Busy(InputError):
    pass


class Unknown(InputError):
    pass


@dataclass
class Answer:
    """`tables` has the same genes for each stress. It is empty until the answer is ready."""

    total: int
    quality: dict[str, dict[str, Any]]
    notes: list[str]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    done: int = 0
    error: str = ""
    # For genes that were asked for by ID: each one's `your_id`, symbol and description, and the IDs in their order.
    names: pd.DataFrame | None = None
    asked: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "failed" if self.error else "done" if self.tables else "running" if self.done else "waiting"

    def genes(self, rows: slice = slice(None)) -> list[dict[str, Any]]:
        genes: dict[int, dict[str, Any]] = {}
        for stress, table in self.tables.items():
            headings = table.columns[1:].tolist()
            for row, (name, *values) in enumerate(table.iloc[rows].to_numpy(object, na_value=None).tolist()):
                genes.setdefault(row, {"gene_id": name, "stresses": {}})["stresses"][stress] = dict(
                    zip(headings, values, strict=True)
                )
        if self.names is not None:
            for gene, names in zip(genes.values(), self.names.iloc[rows].to_dict("records"), strict=True):
                gene |= names
        return list(genes.values())

    def as_table(self) -> pd.DataFrame:
        """An ID that was not found keeps its row, so that the table lines up with the user's own."""
        table = side_by_side(self.tables, reasons=True).reset_index(drop=True)
        if self.names is None:
            return table
        names = self.names.reset_index(drop=True)
        table = pd.concat([table["gene_id"], names, table.iloc[:, 1:]], axis=1).convert_dtypes()
        return pd.DataFrame({"your_id": self.asked}).merge(table, how="left")[table.columns]


class Service:
    def __init__(self, model: SavedModel, cpus: int) -> None:
        self.model = model
        self.quality = {stress: quality(model.scorer(stress)) for stress in model.stresses}
        self._rankings = {stress: _plain(model.ranking(stress)) for stress in model.stresses}
        self.notes = model.notes({stress: model.scorer(stress) for stress in model.stresses})
        self.proteins = None
        self.why_no_proteins = ""
        try:
            self.proteins = ProteinScorer(model, cpus)
            self.proteins.score(self.example_proteins())
        except InputError as error:
            self.why_no_proteins = str(error)
        model.index.find("")
        self._kept: dict[str, Answer] = {}
        self._lock = Lock()
        self._worker = ThreadPoolExecutor(1)

    @cached_property
    def described(self) -> dict[str, pd.DataFrame]:
        """Each stress's ranking, as in its file."""
        model = self.model
        tables = {stress: model.ranking(stress).sort_values("rank") for stress in model.stresses}
        return {s: describe_ranking(table, model.catalogue, model.labels.known, s) for s, table in tables.items()}

    @cached_property
    def packed(self) -> str:
        return pack_genes(self.described, self.model.catalogue)

    def packed_card(self, gene_id: str) -> str:
        """The gene, and those that its card names."""
        row = self.model.index.find(gene_id)[0]
        lists = self.model.catalogue.genes.iloc[row].filter(["paralogues", "known_relatives", "known_partners"])
        nearest = [table["nearest_known"].iat[row] for table in self._rankings.values()]
        named = [gene_id, *filter(None, nearest), *(gene for genes in lists for gene in genes)]
        return pack_genes(self.described, self.model.catalogue, list(dict.fromkeys(named)))

    def example_ids(self) -> list[str]:
        tops = (
            table.sort_values("rank")["gene_id"].head(max(6 // len(self._rankings), 2))
            for table in self._rankings.values()
        )
        return list(dict.fromkeys(name for top in tops for name in top))

    def example_proteins(self) -> dict[str, str]:
        """Each stress's first known gene or, where it has none, its best candidate."""
        proteins = self.model.references or self.model.folder.proteins_with_answers()
        chosen = {}
        for stress, ranking in self._rankings.items():
            genes = [*self.model.labels.known[stress], *ranking["rank"].argsort()]
            gene = next((gene for gene in genes if gene in proteins), None)
            if gene is not None:
                chosen[self.model.labels.gene_ids[gene]] = proteins[gene]
        return chosen

    def answer(self, query: Query) -> tuple[Answer, str | None]:
        """With a token where the work goes on in the background."""
        if query.ids:
            return self._look_up(query.ids), None
        if not self.proteins:
            raise InputError(self.why_no_proteins)
        scorers = self.proteins.scorers
        answer = Answer(
            len(query.proteins), {s: quality(own) for s, own in scorers.items()}, query.notes + self.proteins.notes
        )
        if answer.total <= _AT_ONCE["proteins"] and sum(map(len, query.proteins.values())) <= _AT_ONCE["residues"]:
            answer.tables = self.proteins.score(query.proteins)
            answer.done = answer.total
            return answer, None
        token = self.keep(answer)
        self._worker.submit(self._work, self.proteins, query.proteins, answer)
        return answer, token

    def keep(self, answer: Answer) -> str:
        """The oldest finished answers make room."""
        with self._lock:
            finished = [token for token, kept in self._kept.items() if kept.status in ("done", "failed")]
            if not answer.tables and len(self._kept) - len(finished) >= MAX_WAITING_JOBS:
                raise Busy(f"{MAX_WAITING_JOBS} large jobs are already waiting. Try again in a few minutes.")
            self._kept[token := secrets.token_urlsafe(16)] = answer
            while finished and (
                len(self._kept) > _MAX_KEPT["answers"] or sum(a.total for a in self._kept.values()) > _MAX_KEPT["genes"]
            ):
                del self._kept[finished.pop(0)]
        return token

    def kept(self, token: str) -> Answer:
        if (answer := self._kept.get(token)) is None:
            raise Unknown("These results are no longer kept. Send the genes again.")
        return answer

    def _look_up(self, ids: list[str]) -> Answer:
        found = {name: self.model.index.find(name) for name in ids}
        rows = [row for own in found.values() for row in own]
        unknown = [name for name, own in found.items() if not own]
        candidates = {name: genes for name in unknown if (genes := self.model.index.ambiguous(name))}
        doubts = [f"{name} could be {examples(genes)}." for name, genes in list(candidates.items())[:10]]
        if not rows and doubts:
            raise Unknown(f"{' '.join(doubts)} Enter the ID of the one you mean.")
        if not rows:
            hint = " To score a gene of your own, paste its protein as FASTA." if self.proteins else ""
            like = f"Its IDs look like {self.model.labels.gene_ids[0]}."
            raise Unknown(f"The model has no gene called {examples(unknown)}. {like}{hint}")
        spelt = self.model.labels.gene_ids
        others = [
            f"{name} as {spelt[row]}"
            for name, own in found.items()
            for row in own
            if not name.lower().startswith(spelt[row].lower())
        ]
        notes = [f"Found under other IDs: {examples(others, 10)}."] if others else []
        tables = {stress: table.take(rows) for stress, table in self._rankings.items()}
        names = self.model.catalogue.genes[NAMES].take(rows)
        names.insert(0, "your_id", [name for name, own in found.items() for _ in own])
        notes = doubts + notes + self.notes
        return Answer(len(rows), self.quality, notes, tables, unknown, len(rows), names=names, asked=ids)

    def _work(self, scorer: ProteinScorer, proteins: dict[str, str], answer: Answer) -> None:
        parts = []
        try:
            for part in scorer.in_parts(proteins, _PROTEINS_PER_STEP):
                parts.append(part)
                answer.done = min(len(parts) * _PROTEINS_PER_STEP, answer.total)
            answer.tables = {
                stress: pd.concat([part[stress] for part in parts], ignore_index=True) for stress in parts[0]
            }
        except Exception:
            logging.getLogger(__name__).exception("Scoring failed")
            answer.error = "Scoring failed. The server's log has the cause."


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """Rows are taken from Python's strings far more quickly than from Arrow's."""
    return table.astype(dict.fromkeys(table.select_dtypes("str"), object))
