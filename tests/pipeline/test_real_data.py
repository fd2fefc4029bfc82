"""The real data under the default protocol and, with fewer fits, under the papers'."""

from pathlib import Path

import pytest
import yaml

from stressrank.saved.model import SavedModel
from support.archive import serving
from support.machine import ROOT, real_data
from support.mirror import mirrored
from support.pipeline import run
from support.real_runs import rice_inputs


def reduced(name, folder, **sections):
    protocol = yaml.safe_load((ROOT / f"assets/protocols/{name}.yaml").read_text())
    (folder / "reduced.yaml").write_text(
        yaml.dump(protocol | {key: protocol[key] | own for key, own in sections.items()})
    )
    return ["--protocol", "reduced.yaml"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rice")


def test_rice_drought_genes(folder):
    (folder / "once.yaml").write_text("learning: {repeats: 1}")
    rice = real_data("rice")
    ontology = ["--go_annotations", rice / "go_curated.tsv.gz", "--go_obo", rice / "go-basic.obo.gz"]
    done = run(folder, *rice_inputs(), *ontology, "--protocol", "once.yaml")

    ranking = done.table("drought/ranking.tsv")
    assert (len(ranking), ranking.index.nunique()) == (37_849, 37_849)
    auroc = done.table("drought/metrics.tsv").pivot(columns="method", values="auroc")
    assert auroc.loc["random", "default"] >= 0.88
    assert (auroc["shuffled labels"] - 0.5).abs().max() < 0.04
    assert (done.table("expression/de_all.tsv").loc[["Os05g0542500", "Os11g0454300"], "log2FoldChange"] > 6.6).all()
    assert (done.table("features/columns.tsv")["layer"] == "genomic").sum() == 27
    assert done.table("features/id_matches.tsv").loc["rice_features_v2.csv", "matched"] > 27_000
    assert done.table("drought/enrichment.tsv")["name"].iloc[0] == "response to water deprivation"
    assert (done.results / "report.html").stat().st_size < 10e6
    saved = SavedModel(done.results / "model")
    assert [saved.labels.gene_ids[gene] for gene in saved.index.find("LOC_Os05g46480.1")] == ["Os05g0542500"]


@pytest.mark.long
def test_the_rice_papers_dataset_6_scores_as_well_with_shuffled_labels(folder):
    grids = {
        "forest": {"n_estimators": [10, 30]},
        "xgboost": {"n_estimators": [10, 30], "max_depth": 3, "subsample": 1},
    }
    study = {part: [] for part in ("stability", "importance", "small_holdout", "sensitivity", "loss_curves")}
    study |= {"seeds": 2, "control_seeds": 1, "tuning": ["forest"], "ablation": {}}
    study["comparison"] = {"models": ["forest"], "balancing": ["dataset_1", "dataset_6"]}
    protocol = reduced("rice-paper", folder, learning={"repeats": 1, "folds": 3, "grids": grids}, study=study)
    done = run(folder, *rice_inputs(), *protocol, "-resume")
    areas = done.table("drought/study/comparison.tsv").loc["forest"].query("metric == 'auroc'").set_index("balancing")
    assert areas.loc["dataset_6", ["published", "shuffled"]].min() > 0.87 and areas.loc["dataset_6", "unbiased"] < 0.62
    assert areas.loc["dataset_1", "shuffled"] < 0.55 < 0.65 < areas.loc["dataset_1", "unbiased"]
    assert done.table("drought/metrics.tsv").query("method == 'tuned forest or xgboost'")["auroc"].max() < 0.65
    assert "model fits lie ahead" in done.output and "Shuffled" in (done.results / "report.html").read_text()


@pytest.mark.long
def test_the_cabbage_preset_fetched_ahead_then_mlas_offline(tmp_path):
    with serving() as server:
        preset = ["-profile", "cabbage", "--preset", mirrored("cabbage", server, tmp_path), "--preset_cache", "cache"]
        assert run(tmp_path, *preset, "--fetch_only").ran() == {"FETCH_PRESET"}
    study = {"screening": {}, "selection": {"models": ["svm"], "feature_sets": ["DDE"]}}
    protocol = reduced("mlas", tmp_path, learning={"folds": 3, "select_features": False}, study=study)
    done = run(tmp_path, *preset, *protocol, "--stress", "cold,salt")

    assert "FETCH_PRESET" not in done.ran()
    kept = {
        task.tag: next(Path(task.workdir).glob("*.tsv")).read_text().count("\t1\n")
        for task in done.trace.query("step == 'CDHIT'").itertuples()
    }
    assert kept == {"cold": 527, "heat": 515, "drought": 409, "salt": 239}
    for stress in ("cold", "salt"):
        auroc = done.table(f"{stress}/metrics.tsv").pivot(columns="method", values="auroc")
        assert (
            auroc.loc["random", "default"]
            > 0.85
            > auroc.loc["random", "tuned svm"]
            > 0.7
            > auroc.loc["family", "tuned svm"]
        )
        assert len(done.table(f"{stress}/ranking.tsv")) == 2218 + 600
        assert done.table(f"{stress}/study/best_model.tsv")["shuffled"].iloc[0] < 0.6
    assert '"compared": 1690' in (done.results / "cold/summary.json").read_text()
    assert "MOTIF NTKFCYYNNY" in (done.results / "motifs/cold.meme").read_text()
    assert "Discovery was skipped" in (done.results / "report.html").read_text()
