import numpy as np
import pandas as pd
import pytest
from pydeseq2.dds import DeseqDataSet
from pydeseq2.default_inference import DefaultInference
from pydeseq2.ds import DeseqStats

from stressrank.simulate.counts import balanced_samples
from stressrank.sources.expression.inference import VectorisedInference
from support.machine import real_data
from support.peers import de_agreement, read, rscript, simulated_counts, write_experiment
from support.simulated import typed_inputs

# Every nth gene of the real tables, to spare R's time. The benchmark takes whole tables.
STEP = 4


def rice():
    folder = real_data("rice")
    return read(folder / "counts.tsv.gz")[::STEP], pd.read_csv(folder / "samples.csv", index_col=0)


def two_against_two():
    counts, samples = rice()
    return counts, samples.loc[["NC1", "NC2", "NP1", "NP2"]]


def eight_conditions():
    folder = real_data("arabidopsis_counts")
    return read(folder / "counts.tsv.gz")[::STEP], read(folder / "samples.tsv").replace({"C": "control"})


def two_lines():
    folder = real_data("nivara")
    return read(folder / "counts.tsv.gz")[::STEP], pd.read_csv(folder / "samples.csv", index_col=0)


def studies_with_outliers():
    samples = balanced_samples(2, 8, ("all",))
    counts = simulated_counts(samples, 2500, 3)
    counts.iloc[::40, 3] *= 60
    return counts, samples


def no_parametric_trend():
    rng = np.random.default_rng(0)
    samples = balanced_samples(1, 4, ("all",))
    level = np.exp(rng.uniform(3, 9, (2500, 1)))
    means = level * np.where((rng.random((2500, 1)) < 0.2) & (np.arange(8) > 3), 4, 1)
    size = 1 / (0.004 * level**0.5)
    return pd.DataFrame(rng.negative_binomial(size, size / (size + means)), columns=samples.index).rename(
        "g{}".format
    ), samples


@pytest.mark.parametrize(
    ("experiment", "formula", "treatment", "table"),
    [
        (rice, "~ condition", "drought", "de_all"),
        (two_against_two, "~ condition", "drought", "de_all"),
        (eight_conditions, "~ condition", "S", "de_all_S"),
        (two_lines, "~ group * condition", "last", "interaction"),
        (studies_with_outliers, "~ study + condition", "drought", "de_all"),
        (no_parametric_trend, "~ condition", "drought", "de_all"),
    ],
)
def test_results_agree_with_r(cli, tmp_path, experiment, formula, treatment, table):
    counts, sheet = write_experiment(tmp_path, *experiment())
    cli("de", *typed_inputs(sheet, counts, tmp_path), "--outdir", tmp_path)
    rscript("deseq2", counts, sheet, formula, treatment, tmp_path / "r.tsv")
    ours = read(tmp_path / f"{table}.tsv")
    theirs = read(tmp_path / "r.tsv")
    close, overlap = de_agreement(ours, theirs)
    # With so few replicates, R takes its prior from a random simulation.
    assert close >= 0.99 and overlap >= (0.95 if experiment is two_against_two else 0.97), (close, overlap)
    assert (ours["pvalue"].isna() == theirs["pvalue"].isna()).mean() > 0.998


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_the_vectorised_back_end_equals_the_stock_one():
    samples = balanced_samples(2, 3, ("all",))
    counts = simulated_counts(samples, 400, 1, spread=1)
    results = []
    for inference in (DefaultInference(n_cpus=1), VectorisedInference(2)):
        dataset = DeseqDataSet(
            counts=counts.T, metadata=samples, design="~study + condition", inference=inference, quiet=True
        )
        dataset.deseq2()
        test = DeseqStats(dataset, ["condition", "drought", "control"], inference=inference, quiet=True)
        test.summary()
        results.append(test.results_df.assign(dispersion=dataset.var["dispersions"]))
    pd.testing.assert_frame_equal(*(table.drop(columns=["pvalue", "padj"]) for table in results), rtol=0.01, atol=1e-3)


def test_cores_do_not_change_the_results(cli, tmp_path):
    counts, sheet = write_experiment(tmp_path, *studies_with_outliers())
    for cpus in (1, 3):
        cli("de", *typed_inputs(sheet, counts, tmp_path), "--cpus", cpus, "--outdir", tmp_path / str(cpus))
    assert (tmp_path / "1" / "de_all.tsv").read_bytes() == (tmp_path / "3" / "de_all.tsv").read_bytes()


def test_with_no_response_unevenly_mixed_studies_hold_the_false_discovery_rate(cli, tmp_path):
    conditions = ["control"] * 8 + ["drought"] * 2 + ["control"] * 2 + ["drought"] * 8
    samples = pd.DataFrame({"study": ["A"] * 10 + ["B"] * 10, "condition": conditions, "group": "all"})
    samples = samples.rename("s{}".format)

    def hits(counts, *options):
        cli("de", *typed_inputs(tmp_path / "samples.csv", counts, tmp_path), *options, "--outdir", tmp_path)
        return (read(tmp_path / "de_all.tsv")["padj"] < 0.05).sum()

    by_default = []
    for seed in range(40):
        counts, sheet = write_experiment(tmp_path, simulated_counts(samples, 600, seed, responding=0), samples)
        by_default.append(hits(counts))
    # DESeq2's Wald test is a little liberal, so the odd experiment has a hit.
    assert np.mean(by_default) < 0.3 and max(by_default) <= 2, by_default

    cli("correct-batches", *typed_inputs(sheet, counts, tmp_path), "--outdir", tmp_path)
    assert hits(tmp_path / "corrected_counts.tsv", "--model_study", "false") > max(by_default)
