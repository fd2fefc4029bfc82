import pandas as pd
import pytest

from stressrank.simulate.counts import balanced_samples
from support.machine import real_data
from support.peers import read, rscript, simulated_counts, write_experiment
from support.readers import read_counts
from support.simulated import typed_inputs


def simulated():
    samples = balanced_samples(3, 2)
    counts = simulated_counts(samples, 2100, 2)
    counts.loc["g5", samples["study"] == "sim2"] = 0
    return counts, samples


def two_rice_studies():
    folder = real_data("rice")
    leaves = pd.read_csv(folder / "samples.csv", index_col=0)
    names = [f"TOT{kind}OSROOT{n}" for kind in ("CON", "SUB") for n in range(1, 5)]
    roots = pd.DataFrame({"study": "roots", "condition": ["control"] * 4 + ["drought"] * 4}, names)
    tables = [read(folder / "counts.tsv.gz"), read_counts(folder / "submergence_counts.txt.gz", names)]
    counts = pd.concat([table.rename(str.upper) for table in tables], axis=1, join="inner")
    return counts[::12].astype(int), pd.concat([leaves, roots])


@pytest.mark.parametrize(
    ("experiment", "protected"), [(simulated, "~ condition + group"), (two_rice_studies, "~ condition")]
)
def test_corrected_counts_equal_rs(cli, tmp_path, experiment, protected):
    raw, samples = experiment()
    counts, sheet = write_experiment(tmp_path, raw, samples)
    cli("correct-batches", *typed_inputs(sheet, counts, tmp_path), "--outdir", tmp_path)
    rscript("combat_seq", counts, sheet, protected, tmp_path / "r.tsv")
    ours = read(tmp_path / "corrected_counts.tsv")
    assert (ours == read(tmp_path / "r.tsv")).mean(axis=None) >= 0.99

    absent = raw.index[(raw.T.groupby(samples["study"]).sum() == 0).any()]
    assert read(tmp_path / "uncorrected_genes.tsv").index.tolist() == absent.tolist()
    assert (ours.loc[absent] == raw.loc[absent, ours.columns]).all(axis=None)


def test_nested_cultivars_and_a_one_sample_study_are_handled(cli, tmp_path):
    samples = balanced_samples(2, 3, ("all",)).assign(group=lambda rows: rows["study"] + " cultivar")
    samples.loc["alone"] = ["tiny study", "sim1 cultivar", "control"]
    counts, sheet = write_experiment(tmp_path, simulated_counts(samples, 400, 4), samples)
    inputs = [*typed_inputs(sheet, counts, tmp_path), "--outdir", tmp_path]
    cli("correct-batches", *inputs)
    assert "group=sim2 cultivar cannot be told apart" in (tmp_path / "findings.json").read_text()

    cli(
        "pca",
        *inputs,
        "--corrected",
        tmp_path / "corrected_counts.parquet",
        "--exclude",
        tmp_path / "uncorrected_genes.parquet",
    )
    places = read(tmp_path / "pca.tsv")
    assert "alone" not in places.loc["corrected", "sample"].tolist()
    gaps = places.groupby(["counts", "study"])["pc1"].mean().unstack().eval("abs(sim1 - sim2)")
    assert gaps["corrected"] < gaps["raw"] / 5
