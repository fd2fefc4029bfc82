"""From transcripts to genes, by the rules of tximport's `lengthScaledTPM` (Soneson et al. 2015).

A gene that switches to a longer isoform gives more fragments from as much RNA. These counts are free of that, so
DESeq2 can take them as they are.
"""

import numpy as np
import pandas as pd


def length_scaled_counts(counts: pd.DataFrame, lengths: pd.DataFrame, genes: pd.Series) -> pd.DataFrame:
    """Genes by samples. `counts` and the effective `lengths` are transcripts by samples."""
    rates = counts / lengths
    of_genes = rates.groupby(genes, sort=False).sum()
    gene_lengths = counts.groupby(genes, sort=False).sum() / of_genes

    # Where a gene is silent, it has the length that it has in the other samples.
    typical = np.exp(np.log(gene_lengths).mean(axis=1))
    mean_lengths = gene_lengths.apply(lambda of_sample: of_sample.fillna(typical)).mean(axis=1).fillna(0)
    scaled = of_genes.mul(mean_lengths, axis=0)
    return (scaled * counts.sum() / scaled.sum()).fillna(0)
