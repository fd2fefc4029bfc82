import json
import shutil

from support.machine import ROOT
from support.pipeline import quick_protocol, run


def test_help_prints_every_parameter_and_writes_no_results(tmp_path):
    output = run(tmp_path, "--help").output
    for group in json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values():
        for name, schema in group["properties"].items():
            assert f"--{name} " in output and schema["description"] in output
    assert not (tmp_path / "results").exists()


def test_faulty_parameters_stop_the_run_together(tmp_path):
    arguments = ["--lables", "x", "--id-map", "x", "--seed", "one", "--counts", "a.tsv", "b.tsv", "--ppi=x", "--ppi=y"]
    stopped = run(tmp_path, *arguments, succeeds=False)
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


def test_the_first_process_reports_all_problems_and_nothing_else_runs(study, tmp_path):
    (tmp_path / "samples.csv").write_text("sample,condition,fastq_1\na,control,a.fq\nb,drought,b.fq\n")
    stopped = run(tmp_path, "--input", "samples.csv", "--labels", study / "counts.tsv", succeeds=False)
    for message in ("no replicates", "need --gff", "needs a column 'stress'", "line 3: there is no"):
        assert message in stopped.output
    assert stopped.ran() == {"CHECK_INPUTS"}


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


def test_a_finished_expression_table_alone(cli, study, tmp_path):
    cli("de", "--input", study / "samples_for_counts.csv", "--counts", study / "counts.tsv", "--outdir", tmp_path)
    inputs = ["--labels", study / "labels.tsv", "--de_table", "de_tolerant.tsv"]
    done = run(tmp_path, *inputs, "--protocol", quick_protocol(tmp_path))
    assert done.table("drought/metrics.tsv")["auroc"].iloc[0] > 0.7


def test_a_parameter_with_one_dash_is_named(tmp_path):
    assert "Write --outdir" in run(tmp_path, "-outdir", "elsewhere", succeeds=False).output
