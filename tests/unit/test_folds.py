import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from stressrank.core.folds import family_folds, grouped_folds, inner_folds, random_folds, steady_folds
from stressrank.core.labels import Labels
from stressrank.evaluate.folds import make_folds
from stressrank.evaluate.relatives import family_numbers, twins_alone

GENES = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 25)), min_size=5, max_size=200)


@given(GENES, st.integers(2, 6), st.integers(0, 99))
def test_random_folds_share_out_every_stratum_evenly(genes, folds, seed):
    strata = np.array(genes)[:, 0]
    dealt = random_folds(strata, folds, np.random.default_rng(seed))
    for stratum in set(strata):
        assert np.ptp(np.bincount(dealt[strata == stratum], minlength=folds)) <= 1


@given(GENES, st.integers(2, 6), st.integers(0, 99))
def test_no_family_is_split(genes, folds, seed):
    strata, families = np.array(genes).T
    dealt = family_folds(strata, families, folds, np.random.default_rng(seed))
    assert pd.Series(dealt).groupby(families).nunique().max() == 1
    assert len(set(dealt)) == min(folds, len(set(families)))


def test_family_folds_are_balanced_and_differ_between_repeats():
    rng = np.random.default_rng(0)
    families = rng.zipf(1.3, 5000) % 900 + rng.integers(300, size=5000)
    strata = (rng.random(5000) < 0.05).astype(int)
    first, second = (family_folds(strata, families, 5, np.random.default_rng(seed)) for seed in (1, 2))
    assert np.ptp(np.bincount(first[strata == 1])) <= 0.2 * strata.sum() / 5
    assert pd.crosstab(first, second).max(axis=None) < 500


def test_families_that_share_a_gene_are_one():
    numbers = family_numbers(pd.DataFrame({"gene": [0, 1, 1, 2], "family": ["a", "a", "b", "b"]}), 5)
    assert pd.factorize(numbers)[0].tolist() == [0, 0, 0, 1, 2]


def test_genes_that_one_id_names_share_a_fold_of_every_kind():
    twins = [[gene, gene + 1] for gene in range(0, 60, 2)]
    labels = Labels([f"g{n}" for n in range(100)], {"salt": list(range(20))}, ["salt"], twins)
    folds = make_folds(labels, twins_alone(twins, 100), 5, 2, 1).to_numpy()
    assert (folds[0:60:2] == folds[1:60:2]).all() and len(set(folds[:20, 0])) == 5


@given(GENES, st.integers(2, 6), st.integers(0, 99))
def test_no_group_is_split_among_lone_genes(genes, folds, seed):
    strata, groups = np.array(genes).T
    dealt = grouped_folds(strata, groups, folds, np.random.default_rng(seed))
    assert pd.Series(dealt).groupby(groups).nunique().max() == 1


def test_inner_folds_keep_triads_together():
    groups = np.repeat(np.arange(60), 3)
    dealt = inner_folds((groups < 10).astype(int), groups, 4, np.random.default_rng(0))
    assert pd.Series(dealt).groupby(groups).nunique().max() == 1 and len(set(dealt[:30])) == 4


@given(GENES, st.integers(2, 6), st.integers(0, 99))
def test_steady_folds_are_even_and_split_no_group(genes, folds, seed):
    strata, groups = np.array(genes).T
    kinds = [strata == stratum for stratum in range(3)]
    draws = np.random.default_rng(seed).random(len(strata))
    assert pd.Series(steady_folds(kinds, groups, folds, draws)).groupby(groups).nunique().max() == 1
    dealt = steady_folds(kinds, np.arange(len(strata)), folds, draws)
    assert all(np.ptp(np.bincount(dealt[kind], minlength=folds)) <= 2 for kind in kinds)


def test_a_few_labels_of_one_stress_leave_the_others_folds_alone():
    ids = [f"g{n}" for n in range(5000)]
    known = {"salt": list(range(200)), "heat": list(range(300, 350))}
    before, after = (
        make_folds(Labels(ids, known | {"heat": known["heat"] + added}, [], []), twins_alone([], 5000), 5, 3, 1)
        for added in ([], [400, 401, 402, 403, 404])
    )
    is_same = (before == after).filter(like="random")
    assert is_same[:200].all(axis=None) and is_same.mean(axis=None) > 0.99
