"""Genes by thousands of numbers, written a block of genes at a time. pandas takes ten times as long over them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from stressrank.io.tables import as_text, delimiter_for

_CELLS_PER_BLOCK = 40_000_000


def write_matrix(genes: Sequence[str], names: Sequence[str], values: Callable[[slice], np.ndarray], path: Path) -> None:
    """As TSV, or CSV or Parquet if so named. `values` gives some genes' rows, in single precision."""
    schema = pa.schema([("gene_id", pa.string()), *((name, pa.float32()) for name in names)])
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        if path.suffix == ".parquet":
            writer = parquet.ParquetWriter(file, schema, use_dictionary=False)
        else:
            genes = as_text(pd.DataFrame({"id": genes}))["id"].tolist()
            delimiter = delimiter_for(path)
            # Arrow quotes all text or none, and always its own header.
            quoting = "needed" if {'"', delimiter} & set("".join(genes)) else "none"
            file.write(f"{delimiter.join(schema.names)}\n".encode())
            options = csv.WriteOptions(include_header=False, delimiter=delimiter, quoting_style=quoting)
            writer = csv.CSVWriter(file, schema, write_options=options)
        with writer:
            for start in range(0, len(genes), size := _CELLS_PER_BLOCK // len(names)):
                block = slice(start, start + size)
                writer.write_table(pa.table([genes[block], *np.ascontiguousarray(values(block).T)], schema=schema))
