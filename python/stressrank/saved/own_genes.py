"""Which of the genes to score are a saved model's own. Those must be scored by fold models that never saw them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stressrank.core.blocks import NO_ROW, Hits


@dataclass(frozen=True)
class OwnProteins:
    """Both are by row among the model's genes."""

    with_answers: dict[int, str]
    references: dict[int, str]

    def rows(self, rows_by_id: np.ndarray, sequences: np.ndarray, hits: Hits | None) -> np.ndarray:
        """A gene is the model's own by its exact protein, or else by its ID, unless its protein is unrelated."""
        hits_its_namesake = np.zeros(len(rows_by_id), bool)
        if hits:
            found = hits.likeness.tocoo()
            hits_its_namesake[found.row[hits.reference_rows[found.col] == rows_by_id[found.row]]] = True

        rows = rows_by_id.copy()
        for place, (row, letters) in enumerate(zip(rows_by_id.tolist(), sequences, strict=True)):
            if row != NO_ROW and letters in ("", self.with_answers.get(row)):
                continue
            is_unrelated = row in self.references and not hits_its_namesake[place]
            if row == NO_ROW or is_unrelated or letters in self._answered:
                rows[place] = self._row_of_protein.get(letters, NO_ROW)
        return rows

    def have_answers(self, rows: np.ndarray, sequences: np.ndarray) -> np.ndarray:
        """Whether each gene has exactly the protein that its stored answer is for."""
        pairs = zip(rows.tolist(), sequences, strict=True)
        return np.array([self.with_answers.get(row) == letters for row, letters in pairs], bool)

    @cached_property
    def _answered(self) -> set[str]:
        return set(self.with_answers.values())

    @cached_property
    def _row_of_protein(self) -> dict[str, int]:
        """Of several genes with one protein, a known gene comes first."""
        return {letters: row for row, letters in [*self.with_answers.items(), *self.references.items()]}
