import json
import shutil

import pandas as pd
import pytest

from stressrank.launch.nextflow import nextflow_command
from support.machine import ROOT
from support.peers import read
from support.pipeline import quick_protocol, run
from support.simulated import typed_inputs


def test_help_prints_every_parameter_and_writes_no_results(tmp_path):
    output = run(tmp_path, "--help").output
    for group in json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values():
        for name, schema in group["properties"].items():
            assert f"--{name} " in output and schema["description"] in output
    assert not (tmp_path / "results").exists()


@pytest.fixture(params=["./run", "plain nextflow"])
def command(request):
    return [ROOT / "run"] if request.param == "./run" else [nextflow_command(), "run", ROOT / "main.nf"]


def test_faulty_parameters_stop_the_run_together(command, tmp_path):
    arguments = ["--lables", "x", "--id-map", "x", "--seed", "one", "--counts", "a.tsv", "b.tsv", "--ppi=x", "--ppi=y"]
    stopped = run(tmp_path, *arguments, command=command, succeeds=False)
    for message in (
        "mean --labels?",
        "mean --id_map?",
        "--seed takes",
        "--counts: there is no ",
        "'b.tsv' belongs",
        "--ppi is given twice",
    ):
        assert message in stopped.output
    assert stopped.trace.empty


def test_the_first_process_reports_all_problems_and_nothing_else_runs(command, study, tmp_path):
    (tmp_path / "samples.csv").write_text("sample,condition,fastq_1\na,control,a.fq\nb,drought,b.fq\n")
    stopped = run(tmp_path, "--input", "samples.csv", "--labels", study / "counts.tsv", command=command, succeeds=False)
    for message in ("no replicates", "need --gff", "needs a column 'stress'", "line 3: there is no"):
        assert message in stopped.output
    assert stopped.ran() == (set() if command == [ROOT / "run"] else {"CHECK_INPUTS"})


def test_awkward_names_stay_text(study, tmp_path):
    folder = tmp_path / "my data (v2)"
    folder.mkdir()
    stress = "it's <b>dry</b>; $(touch made)"
    for name in ("features.tsv", "labels.tsv"):
        text = (study / name).read_text().replace("drought", stress.replace(";", "")).replace("Sim000", "=<i>")
        (folder / f"Tom's {name}").write_text(text)
    shutil.copy(study / "eqtl.txt", folder)
    features = f"{folder}/Tom's features.tsv,{folder}/e*.txt"
    done = run(folder, "--labels", "Tom's labels.tsv", "--features", features, "--protocol", quick_protocol(folder))
    (ranking,) = done.results.glob("it_s_b_dry_*/ranking.tsv")
    assert "\n'=<i>" in ranking.read_text() and "eqtl" in done.table("features/gene_table.tsv")
    report = (done.results / "report.html").read_text()
    assert "&lt;b&gt;dry" in report and "<b>dry" not in report and "<i>" not in report
    assert not list(tmp_path.rglob("made"))


def test_salmons_folders_and_labels_by_symbol_give_one_gene_id_everywhere(study, tmp_path):
    counts = read(study / "counts.tsv")
    for sample, column in counts.items():
        (tmp_path / "salmon" / sample).mkdir(parents=True)
        isoforms = pd.concat([(column / 2).add_suffix(f".{number}") for number in (1, 2)])
        isoforms.rename("NumReads").rename_axis("Name").to_csv(tmp_path / "salmon" / sample / "quant.sf", sep="\t")
    symbols = pd.Series([f"ABC{number}" for number in range(len(counts))], counts.index, name="symbol")
    symbols.to_csv(tmp_path / "symbols.csv")
    labels = read(study / "labels.tsv").rename(symbols)
    labels.loc["RD29A"] = "drought"
    labels.to_csv(tmp_path / "labels.csv")
    (tmp_path / "copy.config").write_text("process.stageInMode = 'copy'")

    inputs = ["--input", study / "samples_for_counts.csv", "--counts", "salmon/*/quant.sf", "--id_map", "symbols.csv"]
    inputs += ["--labels", "labels.csv", "--features", study / "features.tsv", "-c", "copy.config"]
    done = run(tmp_path, *inputs, "--protocol", quick_protocol(tmp_path))
    ranking = done.table("drought/ranking.tsv")
    assert done.table("counts/counts.tsv").equals(counts)
    for name in ("expression/de_tolerant.tsv", "features/gene_table.tsv", "features/folds.tsv"):
        assert set(done.table(name).index) == set(ranking.index) == set(counts.index)
    known = ranking[ranking["known"] == 1]
    assert known["given_id"].tolist() == symbols[known.index].tolist()
    report = (done.results / "report.html").read_text()
    assert "RD29A" in done.output and "RD29A" in report.split('class="verdict"')[1].split("</div>")[0]
    assert "was read as salmon's counts" in done.output and "How each file was read" in report


def test_a_finished_expression_table_alone(cli, study, tmp_path):
    cli("de", *typed_inputs(study / "samples_for_counts.csv", study / "counts.tsv", tmp_path), "--outdir", tmp_path)
    inputs = ["--labels", study / "labels.tsv", "--de_table", "de_tolerant.tsv"]
    done = run(tmp_path, *inputs, "--protocol", quick_protocol(tmp_path))
    assert done.table("drought/metrics.tsv")["auroc"].iloc[0] > 0.7


def test_a_parameter_with_one_dash_is_named(tmp_path):
    assert "Write --outdir" in run(tmp_path, "-outdir", "elsewhere", succeeds=False).output
