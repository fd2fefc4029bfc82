"""The demo from a checkout, then what -resume repeats after each kind of change."""

import json
import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from support.pipeline import copy_of_checkout, quick_protocol, run


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_of_checkout(tmp_path_factory.mktemp("checkout") / "stressrank")


@pytest.fixture(scope="module")
def demo(checkout):
    return run(checkout, command=[checkout / "run"])


def resume(checkout, *arguments):
    return run(checkout, "-profile", "test", "-resume", *arguments, command=[checkout / "run"])


def test_it_finds_the_planted_genes_that_have_no_label(demo):
    ranking = demo.table("drought/ranking.tsv")
    assert ranking.columns[:3].tolist() == ["rank", "score", "known"] and len(ranking) == 600
    unlabelled = ranking[ranking["known"] == 0]
    assert (
        roc_auc_score(unlabelled.index.isin(demo.table("simulated_inputs/planted.tsv").index), unlabelled["score"])
        > 0.8
    )


def test_metrics_stand_beside_baselines_and_a_shuffled_control(demo):
    auroc = demo.table("drought/metrics.tsv").pivot(columns="method", values="auroc")
    assert set(auroc.index) == {"random", "family"}
    assert set(auroc) >= {"default", "absolute fold change", "degree", "amount of annotation", "shuffled labels"}
    assert (auroc["default"] > 0.8).all() and (auroc["shuffled labels"] < 0.65).all()


def test_counts_and_strandedness_follow_the_simulated_truth(demo):
    counts = demo.table("counts/counts.tsv")
    truth = demo.table("simulated_inputs/counts.tsv")
    assert np.log1p(counts).corrwith(np.log1p(truth)).min() > 0.99
    assert demo.table("counts/read_quality.tsv")["strandedness"].tolist() == ["reverse"] * 8 + ["unstranded"] * 8


def test_it_records_what_it_did_and_says_that_it_is_simulated(demo):
    assert json.loads((demo.results / "pipeline_info/parameters.json").read_text())["seed"] == 1
    versions = (demo.results / "pipeline_info/versions.yml").read_text()
    assert all(f"{tool}: '" in versions for tool in ("nextflow", "kallisto", "pydeseq2", "inmoose", "multiqc"))
    assert "''" not in versions
    report = (demo.results / "report.html").read_text()
    assert "simulated study" in report and "Co-expression was left out" in report
    assert not re.search(r'(src|href)="http', report)
    assert "Note: Co-expression was left out" in demo.output
    assert "Simulated reads" in (demo.results / "multiqc/multiqc_report.html").read_text()


def test_it_ends_with_the_verdict_the_first_candidates_and_the_report(demo):
    first = demo.table("drought/shortlist.tsv")["gene_id"].iloc[0]
    assert re.search(rf"drought: .+\n  First new candidates: {first}.*\n\nThe report.+report.html\s*$", demo.output)
    notes = [line for line in demo.output.splitlines() if line.startswith("Note: ")]
    assert len(notes) == len(set(notes)) and "WARNING" not in demo.output


def test_resuming_repeats_no_task_even_after_files_are_touched(demo, checkout):
    for module in (checkout / "python").rglob("*.py"):
        module.touch()
    again = resume(checkout)
    assert len(again.trace) == len(demo.trace) and again.ran() == set()


def test_a_new_version_or_new_labels_repeat_no_step_on_reads(demo, checkout, tmp_path):
    for name in ("version.py", "__init__.py", "cli/main.py", "model/default.py", "report/page.py"):
        with (checkout / "python/stressrank" / name).open("a") as source:
            source.write("# edited\n")
    learning = {"CHECK_INPUTS", "FOLDS", "MOTIFS", "RANK", "SAVE_MODEL", "ENRICHMENT", "REGIONS", "REPORT"}
    learning.add("CATALOGUE")
    assert resume(checkout).ran() == learning

    demo.table("simulated_inputs/labels.tsv")[5:].to_csv(tmp_path / "labels.csv")
    changed = resume(checkout, "--labels", tmp_path / "labels.csv", "--protocol", quick_protocol(tmp_path))
    assert changed.ran() == learning | {"HOMOLOGY", "LAYER", "GENE_TABLE"}
    assert changed.ran("LAYER") == {"proteins"}
