"""Differential expression by PyDESeq2."""

import numpy as np
import pandas as pd
from pydeseq2.ds import DeseqStats

from stressrank.sources.expression.dataset import DataSet
from stressrank.sources.expression.design import TREATMENT, Design


def differential_expression(counts: pd.DataFrame, design: Design, cpus: int = 1) -> dict[str, pd.DataFrame]:
    """DESeq2's results table for each contrast. A gene that some sample's file lacks is not tested."""
    complete = counts[design.matrix.index].dropna()
    dataset = DataSet.of(complete, design.matrix, cpus)
    dataset.deseq2()
    tables = {}
    for contrast in design.contrasts:
        vector = np.asarray(design.matrix.columns == contrast.column, dtype=float)
        test = DeseqStats(dataset, vector, alpha=0.05, inference=dataset.inference, quiet=True)
        test.summary()
        results = test.results_df.set_axis(complete.index)
        # Expressed under some other treatment only: there is no change to estimate.
        silent = (complete[contrast.samples] == 0).all(axis=1) & (results["baseMean"] > 0)
        results.loc[silent, ["log2FoldChange", "stat", "pvalue"]] = [0.0, 0.0, 1.0]
        results.loc[silent & results["padj"].notna(), "padj"] = 1.0
        tables[contrast.name] = results.reindex(counts.index)
        tables[contrast.name].attrs[TREATMENT] = contrast.treatment
    return tables
