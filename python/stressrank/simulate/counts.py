"""Negative binomial counts with study effects, co-expression modules and a planted stress response."""

from itertools import product

import numpy as np
import pandas as pd

GROUPS = ("sensitive", "tolerant")
CONDITIONS = ("control", "drought")


def balanced_samples(studies: int, replicates: int, groups: tuple[str, ...] = GROUPS) -> pd.DataFrame:
    cells = product([f"sim{n}" for n in range(1, studies + 1)], groups, CONDITIONS, range(1, replicates + 1))
    rows = [("_".join(map(str, cell)), *cell[:3]) for cell in cells]
    return pd.DataFrame(rows, columns=["sample", "study", "group", "condition"]).set_index("sample")


def simulate_counts(
    samples: pd.DataFrame,
    response: np.ndarray,
    rng: np.random.Generator,
    *,
    mean_count: float = 500,
    spread: float = 1.8,
    modules: int = 0,
) -> np.ndarray:
    """Genes by samples. `response` is each gene's log2 fold change, half as large again in tolerant plants."""
    genes = len(response)
    level = rng.lognormal(0, spread, genes)
    level *= mean_count / level.mean()
    strength = (samples["condition"] != "control") * np.where(samples["group"] == "tolerant", 1.5, 1.0)
    studies = pd.factorize(samples["study"])[0]
    log2_effect = (
        np.outer(response, strength - strength.mean()) + rng.normal(0, 0.5, (genes, studies.max() + 1))[:, studies]
    )
    if modules:
        shares = 1 / np.arange(1, modules + 1)
        module = rng.choice(modules, genes, p=shares / shares.sum())
        loading = rng.uniform(0.2, 1.0, genes) * (rng.random(genes) < 0.7)
        log2_effect += loading[:, None] * rng.normal(size=(modules, len(samples)))[module]
    means = level[:, None] * 2**log2_effect * rng.lognormal(0, 0.2, len(samples))
    size = 1 / ((0.04 + 1 / np.maximum(level, 1)) * rng.lognormal(0, 0.4, genes))[:, None]
    return rng.negative_binomial(size, size / (size + means))
