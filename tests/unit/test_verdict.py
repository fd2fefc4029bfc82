"""The verdict on evidence that holds nothing, on relatives, and on baselines that win."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stressrank.core.blocks import Columns
from stressrank.core.evidence import Evidence
from stressrank.core.labels import POSITIVE
from stressrank.core.layers import Layer
from stressrank.evaluate.cross_validation import OutOfFold
from stressrank.evaluate.task import Task
from stressrank.evaluate.verdict import judge
from stressrank.io.proteins import write_fasta
from stressrank.report.results import StressResults
from stressrank.report.verdict import give_verdict
from support.machine import case, real_data
from support.simulated import command, rank_from_files, read_result

TRIADS = 200
GENES = [f"Ta{triad:03}{genome}" for triad in range(TRIADS) for genome in "ABD"]


class Ranked:
    def __init__(self, folder):
        self.summary = json.loads((folder / "summary.json").read_text())
        self.tables = {name: read_result(folder / f"{name}.tsv") for name in ("metrics", "ranking")}
        self.auroc = self.tables["metrics"].query("method == 'default'").set_index("folds")["auroc"]
        self.verdict = give_verdict(StressResults("drought", self.summary, self.tables, {}))


def ranked(tmp_path, **files):
    return Ranked(rank_from_files(tmp_path / "run", **files))


@pytest.fixture
def triads(write):
    """Known triads, and what each kind of evidence looks like if it only says who is whose homoeologue."""
    rng = np.random.default_rng(0)
    known = np.repeat(rng.permutation(TRIADS) < 25, 3)

    def table(columns, spread):
        values = np.repeat(rng.normal(size=(TRIADS, columns)), 3, axis=0)
        values += spread * rng.normal(size=values.shape)
        return pd.DataFrame(values, pd.Index(GENES, name="gene_id")).add_prefix("x").to_csv()

    terms = np.repeat(rng.integers(2000, size=(TRIADS, 3)), 3, axis=0)
    return {
        "labels": write("".join(f"{gene},drought\n" for gene in np.array(GENES)[known]), "labels.csv"),
        "near equal": write(table(12, 0.1), "near.csv"),
        "unrelated": write(table(3, 100), "unrelated.csv"),
        "terms": write("".join(f"{g},T{term}\n" for g, own in zip(GENES, terms, strict=True) for term in own), "t.csv"),
        "families": write("".join(f"{gene},{gene[:-1]}\n" for gene in GENES), "families.csv"),
    }


@pytest.mark.parametrize("with_families", [False, True])
def test_noise_in_near_equal_triads_is_no_better_than_chance(triads, tmp_path, with_families):
    families = {"families": triads["families"]} if with_families else {}
    result = ranked(tmp_path, labels=triads["labels"], features=triads["near equal"], **families)
    assert result.summary["verdict"] == "no better than chance" and result.auroc.max() < 0.65
    assert "Do not pick genes" in result.verdict.headline


def test_triads_are_found_from_their_terms(triads, tmp_path):
    result = ranked(tmp_path, labels=triads["labels"], features=triads["unrelated"], terms=triads["terms"])
    assert result.auroc["random"] > 0.8 > 0.65 > result.auroc["family"]
    assert (result.summary["verdict"], result.summary["tested_on"]) == ("no better than chance", "family")


def test_triads_are_found_from_their_proteins(triads, tmp_path):
    rng = np.random.default_rng(0)
    letters = list("ACDEFGHIKLMNPQRSTVWY")
    proteins = np.repeat(rng.choice(letters, (TRIADS, 120)), 3, axis=0)
    proteins = np.where(rng.random(proteins.shape) < 0.03, rng.choice(letters, proteins.shape), proteins)
    write_fasta(dict(zip(GENES, map("".join, proteins), strict=True)), tmp_path / "proteins.faa")
    result = ranked(tmp_path, labels=triads["labels"], proteins=tmp_path / "proteins.faa")
    assert result.summary["verdict"] == "no better than chance" and result.auroc["family"] < 0.65


def test_the_reported_triads(tmp_path):
    result = ranked(tmp_path, labels=case("verdict/triad_labels.tsv"), features=case("verdict/triads.tsv"))
    assert result.summary["verdict"] == "no better than chance" and result.auroc.max() < 0.62


def test_row_numbers_change_no_score(tmp_path):
    plain, numbered = (
        ranked(tmp_path / name, labels=case("verdict/labels.tsv"), features=case(f"verdict/{name}.csv"))
        for name in ("noise_plain", "noise_with_row_numbers")
    )
    pd.testing.assert_frame_equal(plain.tables["ranking"], numbered.tables["ranking"])
    assert numbered.auroc.max() < 0.6


@pytest.mark.parametrize("heading", ["", '""', "Unnamed: 0", "X", "index", "...1", "No."])
def test_row_numbers_are_no_evidence_under_any_tools_heading(write, tmp_path, heading):
    order = np.random.default_rng(0).permutation(len(GENES))
    table = write(f"{heading},gene_id,a\n" + "".join(f"{n},{GENES[n]},{n % 7}\n" for n in order), "features.csv")
    genes = write("\n".join([*GENES, ""]), "genes.txt")
    command("layer", "genomic", "--genes", genes, "--features", table, "--outdir", tmp_path / "layer")
    assert Layer.load(tmp_path / "layer").columns.columns.tolist() == ["a"]


def test_a_baseline_that_does_as_well_is_the_headline(write, tmp_path):
    rng = np.random.default_rng(0)
    known = rng.permutation(len(GENES)) < 60
    change = np.abs(rng.normal(size=len(GENES)) * 0.5 + known)
    table = pd.DataFrame({"gene_id": GENES, "log2FoldChange": change, "padj": rng.random(len(GENES))})
    labels = write("".join(f"{gene},drought\n" for gene in np.array(GENES)[known]), "labels.csv")
    result = ranked(tmp_path, labels=labels, de_table=write(table.to_csv(index=False), "de.csv"))
    assert result.summary["verdict"] == "no better than baselines"
    assert "ranking by absolute fold change alone" in result.verdict.headline
    assert [test["against"] for test in result.summary["comparisons"]] == ["chance", "absolute fold change"]


def test_known_genes_at_the_top_are_called_rediscoveries_and_counted(model):
    result = Ranked(model.parent / "drought")
    known = result.tables["ranking"]["known"].head(50).sum()
    assert f"{known} are rediscoveries" in result.verdict.top and f"leaves {50 - known} new" in result.verdict.top
    assert "expected to be real" not in repr(result.verdict)


def out_of_fold(scores):
    blank = dict.fromkeys(OutOfFold.__dataclass_fields__)
    return OutOfFold(**blank | {"folds": np.zeros((1, len(scores)), int), "scores": scores[None]})


def test_the_paired_test_is_delongs():
    rng = np.random.default_rng(0)
    positive = np.arange(900) < 300
    shared = rng.normal(size=900)
    ours = shared + rng.normal(size=900) + 0.9 * positive
    theirs = shared + rng.normal(size=900) + 0.7 * positive
    task = Task(
        Evidence([Layer("genomic", 900, [Columns(pd.DataFrame({"a": shared}))])]),
        positive * POSITIVE,
        np.ones(900, bool),
    )

    wins = [scores[positive, None] > scores[~positive] for scores in (ours, theirs)]
    lead = wins[0].astype(float) - wins[1]
    variance = lead.mean(axis=1).var(ddof=1) / 300 + lead.mean(axis=0).var(ddof=1) / 600
    tested = judge(out_of_fold(ours), {"rival": out_of_fold(theirs)}, task)["comparisons"][1]
    assert tested["p_value"] == pytest.approx(stats.norm.sf(lead.mean() / variance**0.5), rel=0.06)


@pytest.mark.parametrize("share_kept", [1, 0.5, 0])
def test_curated_terms_are_refused_by_name_even_without_the_plainest(tmp_path, share_kept):
    rice = real_data("rice")
    terms = pd.read_csv(rice / "go_curated.tsv.gz", sep="\t")
    dropped = (terms.iloc[:, 1] == "GO:0009414") & (np.random.default_rng(0).random(len(terms)) >= share_kept)
    terms[~dropped].to_csv(tmp_path / "terms.tsv", sep="\t", index=False)
    inputs = ["--labels", rice / "labels.tsv", "--input", rice / "samples.csv", "--counts", rice / "counts.tsv.gz"]
    refusal = command("check", *inputs, "--terms", tmp_path / "terms.tsv", "--outdir", tmp_path, status=1).output
    assert "terms.tsv gives the labels away" in refusal and "GO:0009651" in refusal


@pytest.mark.parametrize("labels", ["labels.tsv", "labels_dated.tsv"])
def test_terms_from_sequence_pass(tmp_path, labels):
    rice = real_data("rice")
    inputs = ["--labels", rice / labels, "--input", rice / "samples.csv", "--counts", rice / "counts.tsv.gz"]
    command("check", *inputs, "--terms", rice / "terms.tsv.gz", "--outdir", tmp_path)
    assert json.loads((tmp_path / "problems.json").read_text()) == []
