"""Mistakes in a sample sheet or in the labels, which would otherwise change the results without a word."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from stressrank.core.layers import Layer
from stressrank.errors import InputError
from stressrank.io.labels import read_labels
from stressrank.io.samples import read_sheet
from stressrank.sources.expression.design import plan_designs
from stressrank.sources.expression.mix_ups import check_conditions
from support.machine import case, real_data
from support.peers import read
from support.readers import read_counts
from support.simulated import checked_counts, typed_inputs


def sheet_of(write, conditions, **options):
    return read_sheet(write("sample,condition\n" + "".join(f"s{n},{c}\n" for n, c in enumerate(conditions))), **options)


def mixed_up(counts, sheet, trusted=()):
    try:
        check_conditions(counts, sheet, trusted)
    except InputError as error:
        return set(re.findall(r"(\S+) is marked", error.args[0]))
    return set()


def submergence():
    """The ordinary RNA-seq of the root study."""
    samples = read(real_data("rice") / "submergence_samples.tsv")
    samples = samples[samples.index.str.startswith("TOT")]
    counts = read_counts(real_data("rice") / "submergence_counts.txt.gz", samples.index.tolist())
    conditions = samples["Treatment"].map({"CON": "control", "SUB": "submergence"})
    return pd.DataFrame({"condition": conditions, "study": "roots"}), counts


@pytest.mark.parametrize("name", ["swapped", "mislabelled"])
def test_a_sample_of_another_condition_stops_the_check_by_name(cli, tmp_path, name):
    sheet = case(f"samples/{name}.csv")
    wrong = read_sheet(real_data("rice") / "samples.csv").samples.compare(read_sheet(sheet).samples).index
    inputs = ["check", "--input", sheet, "--counts", real_data("rice") / "counts.tsv.gz", "--outdir", tmp_path]
    refusal = cli(*inputs, status=1)
    assert set(re.findall(r"(\S+) is marked", refusal)) == set(wrong)
    cli(*inputs, "--trust_samples", re.search(r"--trust_samples '(.*)'", refusal)[1])


def test_counts_from_reads_are_checked_when_they_are_merged(cli, tmp_path):
    counts = real_data("rice") / "counts.tsv.gz"
    cli("merge-counts", *typed_inputs(case("samples/swapped.csv"), counts, tmp_path), "--outdir", tmp_path)
    assert "NC1 is marked drought" in json.loads((tmp_path / "problems.json").read_text())[0]


@pytest.mark.parametrize(
    ("folder", "sheet", "counts", "control"),
    [
        ("rice", "samples.csv", "counts.tsv.gz", "control"),
        ("rice", "submergence_samples.tsv", "submergence_counts.txt.gz", "CON"),
        ("nivara", "samples.csv", "counts.tsv.gz", "control"),
        ("arabidopsis_counts", "samples.tsv", "counts.tsv.gz", "C"),
    ],
)
def test_every_real_study_passes(folder, sheet, counts, control):
    design = read_sheet(real_data(folder) / sheet, control)
    assert mixed_up(read_counts(real_data(folder) / counts, design.samples.index.tolist()), design) == set()


def test_a_swap_within_a_group_is_found():
    design = read_sheet(real_data("nivara") / "samples.csv")
    pair = design.samples[design.samples["group"] == "BJ89"].drop_duplicates("condition").index
    counts = read(real_data("nivara") / "counts.tsv.gz").rename(columns=dict(zip(pair, pair[::-1], strict=True)))
    assert mixed_up(counts, design) == set(pair)


@pytest.mark.parametrize("replicates", [3, 4, 8])
def test_studies_with_no_response_pass(write, replicates):
    design = sheet_of(write, ["control", "drought"] * replicates)
    for seed in range(20):
        rng = np.random.default_rng(seed)
        means = rng.lognormal(4, 1.5, (2000, 1)) * rng.lognormal(0, 0.3, 2 * replicates)
        counts = pd.DataFrame(rng.negative_binomial(10, 10 / (10 + means)), columns=design.samples.index)
        assert mixed_up(counts, design) == set()


@pytest.mark.parametrize("slip", ["contol", "cotnrol", "controll", "Ctrl", "drougth", "drough"])
def test_a_misspelt_condition_is_refused(write, slip):
    with pytest.raises(InputError, match=f"line 2: the condition '{slip}' looks like a misspelling"):
        sheet_of(write, [slip, *["control", "drought"] * 3])


@pytest.mark.parametrize("pair", [("salt 1h", "salt 3h"), ("light", "night"), ("drought", "drought+ABA")])
def test_conditions_that_only_look_alike_pass(write, pair):
    assert sheet_of(write, ["control", *pair] * 2).samples["condition"].nunique() == 3


@pytest.mark.parametrize(
    "text",
    [
        '"","condition"\n"c1","control"\n"c2","control"\n"d1","PEG"\n"d2","PEG"\n',
        "condition\tsizeFactor\nc1\tcontrol\t1.1\nc2\tcontrol\t0.9\nd1\tPEG\t1\nd2\tPEG\t1\n",
        "sample,group,treatment\nc1,A,CK\nc2,A,CK\nd1,B,PEG\nd2,B,PEG\n",
        "Sample,Group\nc1,Control\nc2,Control\nd1,PEG\nd2,PEG\n",
        *(f"sample,condition\nc1,{name}\nc2,{name}\nd1,PEG\nd2,PEG\n" for name in ("CK", "WW", "Mock", "Ctrl")),
        "Run,Experiment,Sample Name,treatment\n"
        + "".join(f"SRR00000{n},SRX{n},{row}\n" for n, row in enumerate(["c1,CK", "c2,CK", "d1,PEG", "d2,PEG"])),
    ],
)
def test_sheets_from_other_tools(write, text):
    sheet = read_sheet(write(text))
    assert (sheet.samples["condition"] == sheet.control).to_dict() == {"c1": True, "c2": True, "d1": False, "d2": False}
    assert sheet.runs["accession"].tolist() == re.findall(r"SRR\d+", text)


def test_of_two_likely_controls_the_user_must_choose(write):
    with pytest.raises(InputError, match="name the reference with --control"):
        sheet_of(write, ["WW", "Mock", "drought"] * 2)


def test_a_treatment_cannot_be_the_control_beside_a_control(write):
    with pytest.raises(InputError, match="turn every fold change round"):
        sheet_of(write, ["control", "drought"] * 2, control="drought")


def test_a_batch_is_a_study(write):
    with pytest.raises(InputError, match="cannot be told apart from that of study"):
        plan_designs(read_sheet(case("samples/sheet_batch.csv")))


@pytest.mark.parametrize("covariates", [[], ["--covariates", "batch"]])
def test_a_batch_column_gives_the_results_of_a_study_column(cli, study, checked, layers, write, tmp_path, covariates):
    sheet = write((study / "samples_for_counts.csv").read_text().replace("study", "Batch"), "samples.csv")
    shared = ["--counts", study / "counts.tsv", *covariates, "--outdir", tmp_path]
    cli("check", "--input", sheet, *shared)
    cli("de", *checked_counts(tmp_path), "--outdir", tmp_path, "--cpus", 1)
    pd.testing.assert_frame_equal(read(tmp_path / "de_tolerant.tsv"), read(checked / "de_tolerant.tsv"))


def test_a_study_without_the_treatment_does_not_move_its_results(cli, tmp_path):
    rice = real_data("rice")
    root_samples, root_counts = submergence()
    root_counts.to_csv(tmp_path / "roots.csv")
    pd.concat([pd.read_csv(rice / "samples.csv", index_col=0), root_samples]).to_csv(tmp_path / "both.csv")
    both = ["--input", tmp_path / "both.csv", "--outdir", tmp_path / "both"]
    cli("check", *both, "--counts", rice / "counts.tsv.gz", "--counts", tmp_path / "roots.csv")
    cli("de", *checked_counts(tmp_path / "both"), "--outdir", tmp_path / "both")
    cli("de", *typed_inputs(rice / "samples.csv", rice / "counts.tsv.gz", tmp_path), "--outdir", tmp_path / "alone")
    alone = read(tmp_path / "alone/de_all.tsv")
    pd.testing.assert_frame_equal(read(tmp_path / "both/de_all_drought.tsv").loc[alone.index], alone)


def test_a_tables_name_changes_none_of_its_evidence(cli, checked, layers, tmp_path):
    values = []
    for name in ("mine", "interaction_with_aba", "de_interaction"):
        (tmp_path / f"{name}.tsv").write_bytes((checked / "de_tolerant.tsv").read_bytes())
        table = ["--de_table", tmp_path / f"{name}.tsv"]
        cli("layer", "expression", "--genes", checked / "genes.txt", *table, "--outdir", tmp_path / name)
        values.append(Layer.load(tmp_path / name).columns.to_numpy())
    np.testing.assert_array_equal(values[0], values[1])
    np.testing.assert_array_equal(values[0], values[2])


@pytest.mark.parametrize(
    ("cell", "stresses"),
    [
        ("Drought stress", {"drought"}),
        ("drought_tolerance", {"drought"}),
        ("water deficit", {"drought"}),
        ("drought/salt", {"drought", "salt"}),
        ("Drought and heat", {"drought", "heat"}),
        ("salinity; drought", {"drought", "salt"}),
        ("Na+/K+ balance", {"na+/k+ balance"}),
    ],
)
def test_each_way_of_naming_a_stress(write, cell, stresses):
    labels = read_labels(write(f"gene_id\tstress\ng1\tdrought\ng2\tsalt\ng3\t{cell}\n"), [])
    assert set(labels["stress"][labels["gene_id"] == "g3"]) == stresses


@pytest.mark.parametrize(
    "text",
    [
        "Gene,drought,salt\nA1,1,0\nA2,0,1\nA3,1,1\nA4,0,0\n",
        "Gene ID;Symbol;Drought stress;Salinity;Source\nA1;X1;x;;a paper\nA2;X2;;x;\nA3;X3;x;x;\n",
        "gene_id,drought,salt,validated\nA1,1,0,yes\nA2,0,1,no\nA3,1,1,yes\n",
        "gene_id,stress,label\nA1,drought,1\nA2,drought,0\nA2,salt,1\nA3,drought/salt,1\n",
        "gene_id,stress 1,stress 2,description\nA1,drought,,x\nA2,salt,-,y\nA3,drought,salt,z\n",
        "drought,salt\nA1,A2\nA3,A3\n",
        "gene_id,stress\nA1,drought\nA2,salt\nA3,drought + salt\nTotal,3\n",
    ],
)
def test_each_layout_of_labels(write, text):
    labels = read_labels(write(text), ["drought", "salt"])
    assert labels.groupby("stress")["gene_id"].agg(set).to_dict() == {"drought": {"A1", "A3"}, "salt": {"A2", "A3"}}


def test_an_odd_tick_is_refused_and_costs_no_column(write):
    with pytest.raises(InputError, match=r"line 5: 'x\?' under flooding is neither"):
        read_labels(write("gene,drought,flooding\nA1,x,x\nA2,,x\nA3,,x\nA4,x,x?\n"), [])


def test_the_reported_spellings_lose_no_known_gene():
    assert (read_labels(case("samples/labels_spellings.tsv"), ["drought"])["stress"] == "drought").sum() == 55
