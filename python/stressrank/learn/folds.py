"""Cross-validation folds for every gene, made once and shared by all stresses and models."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from stressrank.io.labels import Labels

# In place of a fold: for the training genes of a holdout, and for genes whose family is not known.
NEVER_TESTED = -1


def make_folds(labels: Labels, families: pd.DataFrame | None, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """Columns `random_1`, ... and, given rows of gene and family, `family` and `family_1`, ... Folds count from 1."""
    genes = len(labels.gene_ids)
    member = np.zeros((genes, len(labels.known)), bool)
    for column, known in enumerate(labels.known.values()):
        member[known, column] = True
    strata = np.unique(member, axis=0, return_inverse=True)[1]
    pairs = [(gene, ("twins", number)) for number, twins in enumerate(labels.twins) for gene in twins]
    twins = pd.DataFrame(pairs, columns=["gene", "family"]).astype({"gene": int})
    _, first, unit = np.unique(family_numbers(twins, genes), return_index=True, return_inverse=True)

    table = {
        f"random_{repeat}": 1 + random_folds(strata[first], folds, np.random.default_rng([seed, repeat]))[unit]
        for repeat in range(1, repeats + 1)
    }
    if families is not None:
        table["family"] = family = family_numbers(pd.concat([families, twins]), genes)
        # If only the families of labelled genes stayed together, having a relative in training would tell the label.
        dealt = member.any(axis=1) | ("labelled_only" not in families)
        for repeat in range(1, repeats + 1):
            table[name := f"family_{repeat}"] = np.full(genes, NEVER_TESTED)
            rng = np.random.default_rng([seed, repeat])
            table[name][dealt] = 1 + family_folds(pd.factorize(strata[dealt], True)[0], family[dealt], folds, rng)
    return pd.DataFrame(table)


def random_folds(strata: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each stratum shuffled and dealt round the folds."""
    order = np.lexsort((rng.random(len(strata)), strata))
    return np.argsort(order) % folds


def family_folds(strata: np.ndarray, families: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Whole families, each put in the fold that is shortest of its strata."""
    family = np.unique(families, return_inverse=True)[1]
    shares = np.zeros((family.max() + 1, strata.max() + 1))
    np.add.at(shares, (family, strata), 1 / np.bincount(strata)[strata])
    # Large families go first so that small ones can even things out; the jitter makes repeats differ.
    order = np.argsort(-shares.sum(axis=1) * rng.lognormal(0, 1, len(shares)))
    loads = np.zeros((folds, shares.shape[1]))
    fold_of = np.empty(len(shares), int)
    for chosen in order:
        fold_of[chosen] = np.argmin(loads @ shares[chosen] + 1e-12 * loads.sum(axis=1))
        loads[fold_of[chosen]] += shares[chosen]
    return fold_of[family]


def family_numbers(memberships: pd.DataFrame, genes: int) -> np.ndarray:
    """From rows of gene and family. Families that share a gene merge, and an unlisted gene is its own."""
    family = genes + pd.factorize(memberships["family"])[0]
    size = genes + len(memberships)
    links = sparse.coo_array((np.ones(len(family)), (memberships["gene"], family)), shape=(size, size))
    return connected_components(links, directed=False)[1][:genes]
