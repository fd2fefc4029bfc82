from support.pipeline import run
from support.real_runs import cabbage_inputs, rice_inputs


def test_rice_drought_genes(tmp_path):
    (tmp_path / "once.yaml").write_text("learning: {repeats: 1}")
    done = run(tmp_path, *rice_inputs(), "--protocol", "once.yaml")

    ranking = done.table("drought/ranking.tsv")
    assert (len(ranking), ranking.index.nunique()) == (37_849, 37_849)
    auroc = done.table("drought/metrics.tsv").pivot(columns="method", values="auroc")
    assert auroc.loc["random", "default"] >= 0.85
    assert (auroc["shuffled labels"] - 0.5).abs().max() < 0.04
    assert (done.table("expression/de_all.tsv").loc[["Os05g0542500", "Os11g0454300"], "log2FoldChange"] > 6.6).all()
    assert (done.table("features/columns.tsv")["layer"] == "genomic").sum() == 27
    assert done.table("features/id_matches.tsv").loc["rice_features_v2.csv", "matched"] > 27_000


def test_cabbage_proteins_alone(tmp_path):
    (tmp_path / "once.yaml").write_text("learning: {repeats: 1}")
    done = run(tmp_path, *cabbage_inputs(), "--protocol", "once.yaml")
    for stress in ("cold", "heat", "drought", "salt"):
        auroc = done.table(f"{stress}/metrics.tsv").pivot(columns="method", values="auroc")
        assert auroc.loc["random", "default"] > 0.85 > auroc.loc["family", "default"]
        assert len(done.table(f"{stress}/ranking.tsv")) == 1690
    assert done.table("features/folds.tsv")["family"].value_counts().max() < 300
    assert "MOTIF NTKFCYYNNY" in (done.results / "motifs/cold.meme").read_text()
    assert (done.results / "figures/motifs_cold.pdf").exists()
