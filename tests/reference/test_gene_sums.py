import numpy as np
import pandas as pd

from stressrank.reads.gene_sums import length_scaled_counts
from support.peers import read, rscript


def test_counts_equal_tximports_length_scaled_tpm(tmp_path):
    rng = np.random.default_rng(0)
    names = pd.Index([f"t{number}" for number in range(300)], name="target_id")
    genes = pd.Series([f"g{number}" for number in rng.integers(120, size=300)], names, name="gene")
    # Many genes are silent in some samples, and a few in all.
    counts = pd.DataFrame(rng.exponential(200, (300, 4)) * (rng.random((300, 4)) < 0.4), names)
    lengths = pd.DataFrame(rng.uniform(200, 3000, (300, 1)) + rng.normal(0, 20, (300, 4)), names)
    for sample in counts:
        rates = counts[sample] / lengths[sample]
        columns = {"length": 1, "eff_length": lengths[sample], "est_counts": counts[sample]}
        pd.DataFrame(columns | {"tpm": 1e6 * rates / rates.sum()}).to_csv(tmp_path / f"{sample}.tsv", sep="\t")
    genes.to_csv(tmp_path / "genes.tsv", sep="\t")
    rscript("tximport", tmp_path / "genes.tsv", tmp_path / "out.tsv", *(tmp_path / f"{one}.tsv" for one in counts))

    theirs = read(tmp_path / "out.tsv")
    np.testing.assert_allclose(length_scaled_counts(counts, lengths, genes).loc[theirs.index], theirs, rtol=1e-9)
