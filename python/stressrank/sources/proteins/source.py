"""The proteins: their length, their composition, and their homologues among the known genes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stressrank.core.blocks import Block, Columns, Sequences, Vectors
from stressrank.core.parameters import from_pipeline
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.proteins import read_numbered
from stressrank.sources.proteins.descriptors import describe
from stressrank.sources.proteins.hits import ReferenceProteins
from stressrank.sources.source import Source

_WEIGHT_OF_COMPOSITION = 0.2


@dataclass(frozen=True)
class Proteins(Source):
    """The input check reads --proteins, since they also say which genes there are."""

    name = "proteins"
    description = "protein sequences"
    from_sequence = True

    sequences: Sequence[Path] = from_pipeline("proteins.faa from `stressrank check`.")
    references: Sequence[Path] = from_pipeline("references.faa from `stressrank check`.")
    hits: Sequence[Path] = from_pipeline("The shards from `stressrank homology`.")

    def build(self, genes: GeneIndex, findings: Findings) -> list[Block]:
        sequences = read_numbered(self.sequences[0])
        blocks = describe_proteins(sequences, len(genes))
        if not self.references:
            return blocks

        known = read_numbered(self.references[0])
        references = ReferenceProteins.of(known)
        bits = references.read_bits(self.hits, len(genes))
        blocks.append(references.hits(bits, sequences))
        # A saved model's references need not be among these genes.
        if known.items() <= sequences.items():
            blocks.append(references.families(bits))
        return blocks


def describe_proteins(sequences: dict[int, str], genes: int) -> list[Block]:
    """What each protein says by itself. `sequences` are by their genes' rows."""
    rows = list(sequences)
    letters = list(sequences.values())
    lengths = pd.DataFrame({"protein_length": [len(sequence) for sequence in letters]}, rows)
    composition = np.hstack([describe(letters, "AAC"), describe(letters, "CTD"), np.sqrt(describe(letters, "DPC"))])
    return [
        Columns(lengths.reindex(range(genes))),
        Vectors.from_rows(rows, composition, genes, "its amino-acid composition", _WEIGHT_OF_COMPOSITION),
        Sequences(pd.DataFrame({"sequence": sequences}, range(genes)).fillna("")),
    ]
