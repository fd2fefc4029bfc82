import re

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from stressrank.simulate.counts import balanced_samples
from stressrank.sources.coexpression.analysis import analyse
from stressrank.sources.coexpression.modules import find_modules
from stressrank.sources.coexpression.network import scale_free_fits, unit_profiles
from support.machine import real_data
from support.peers import read, rscript, simulated_counts, write_experiment
from support.simulated import typed_inputs


def simulated():
    samples = balanced_samples(1, 15, ("all",))
    return simulated_counts(samples, 2000, 5, modules=10), samples


def arabidopsis():
    folder = real_data("arabidopsis_counts")
    return read(folder / "counts.tsv.gz")[::7], read(folder / "samples.tsv").replace({"C": "control"})


@pytest.mark.parametrize("experiment", [simulated, arabidopsis])
def test_modules_and_soft_threshold_agree_with_r(cli, tmp_path, experiment):
    counts, sheet = write_experiment(tmp_path, *experiment())
    cli("coexpression", *typed_inputs(sheet, counts, tmp_path), "--outdir", tmp_path)
    fits = read(tmp_path / "soft_threshold_all.tsv")
    rscript("wgcna", counts, fits["chosen"].idxmax(), tmp_path / "r.tsv", tmp_path / "fits.tsv")
    ours = read(tmp_path / "modules_all.tsv")
    theirs = read(tmp_path / "r.tsv")
    assert ours.index.equals(theirs.index) and ours["module"].max() > 3
    assert adjusted_rand_score(ours["module"], theirs["module"]) >= 0.95
    their_fits = read(tmp_path / "fits.tsv")
    np.testing.assert_allclose(fits["mean_connectivity"], their_fits["mean.k."], rtol=0.01)
    np.testing.assert_allclose(fits["fit"], -np.sign(their_fits["slope"]) * their_fits["SFT.R.sq"], atol=0.03)


def test_the_stress_module_holds_the_genes_that_respond(cli, tmp_path):
    counts, samples = simulated()
    counts.iloc[:80] *= np.where(samples["condition"] == "drought", 30, 1)
    counts, sheet = write_experiment(tmp_path, counts, samples)
    cli("coexpression", *typed_inputs(sheet, counts, tmp_path), "--outdir", tmp_path)
    genes = read(tmp_path / "modules_all.tsv")
    traits = read(tmp_path / "module_traits_all.tsv")
    planted = genes[genes.index.isin([f"g{n}" for n in range(80)])]
    assert traits["correlation"][planted["module"].mode()[0]] > 0.95
    assert planted[["in_stress_module", "stress_module_hub"]].mean().min() > 0.8


def test_blocks_find_the_same_modules_as_one_network():
    rng = np.random.default_rng(0)
    planted = rng.integers(8, size=1200)
    profiles = unit_profiles(rng.normal(size=(8, 40))[planted] + rng.normal(0, 0.7, (1200, 40)))
    whole = find_modules(profiles, 12, 1)
    in_blocks = find_modules(profiles, 12, 2, max_block_size=400)
    assert adjusted_rand_score(whole, planted) > 0.99 and adjusted_rand_score(whole, in_blocks) > 0.99


def test_a_driver_that_makes_one_giant_module_is_named():
    counts, samples = simulated()
    counts = counts.head(600).copy()
    counts.iloc[:270] *= np.where(samples["condition"] == "drought", 30, 1)
    notes = " ".join(analyse(counts, samples["condition"], "control").notes)
    assert "one module holds over a third" in notes and int(re.search(r"at power (\d+)", notes)[1]) >= 12


def test_a_sample_of_the_genes_gives_the_connectivity_of_all():
    profiles = unit_profiles(np.log1p(simulated()[0].to_numpy()) + np.linspace(0, 1e-3, 30))
    whole, sampled = (scale_free_fits(profiles, 1, genes) for genes in (2000, 1000))
    np.testing.assert_allclose(sampled["mean_connectivity"], whole["mean_connectivity"], rtol=0.1)
    np.testing.assert_allclose(sampled["fit"][5:], whole["fit"][5:], atol=0.15)
