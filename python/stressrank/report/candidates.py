"""The rankings, packed for the page's own table."""

import base64
import gzip

import pandas as pd

from stressrank.model.scorer import CONTRIBUTION

# Rows of all stresses together. They keep the page under 10 MB.
_WITH_REASONS = 30_000
_WITH_SCORES = 600_000


def pack_ranking(ranking: pd.DataFrame, stresses: int) -> str:
    """Gzipped JSON by column, in base 64. Lower ranks go without their reasons."""
    top = ranking.head(_WITH_REASONS // stresses)
    details = top.filter(
        regex=f"^({CONTRIBUTION}.*|best_rank|worst_rank|reasons|nearest_known|likeness.*|missing_evidence)$"
    )
    listed = ranking.filter(["gene_id", "given_id", "score", "known"]).head(_WITH_SCORES // stresses)
    columns = pd.Series({name: column.to_numpy() for table in (listed, details) for name, column in table.items()})
    return base64.b64encode(gzip.compress(columns.to_json(double_precision=4).encode(), 6, mtime=0)).decode()
