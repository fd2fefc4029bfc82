from support.machine import real_data
from support.pipeline import run


def test_rice_drought_genes(tmp_path):
    rice = real_data("rice")
    files = {
        "labels": "labels.tsv",
        "input": "samples.csv",
        "counts": "counts.tsv.gz",
        "features": "rice_features_v2.csv",
        "id_map": "RAP-MSU.txt.gz",
        "ppi": "ppi_prin.tsv.gz",
        "terms": "terms.tsv.gz",
        "families": "families.tsv.gz",
    }
    (tmp_path / "once.yaml").write_text("learning: {repeats: 1}")
    arguments = [f"--{name}={rice / file}" for name, file in files.items()]
    done = run(tmp_path, *arguments, "--stress", "drought", "--drop_features", "class", "--protocol", "once.yaml")

    ranking = done.table("drought/ranking.tsv")
    assert (len(ranking), ranking.index.nunique()) == (37_849, 37_849)
    auroc = done.table("drought/metrics.tsv").pivot(columns="method", values="auroc")
    assert auroc.loc["random", "default"] >= 0.85
    assert (auroc["shuffled labels"] - 0.5).abs().max() < 0.04
    assert (done.table("expression/de_all.tsv").loc[["Os05g0542500", "Os11g0454300"], "log2FoldChange"] > 6.6).all()
    assert (done.table("features/columns.tsv")["layer"] == "genomic").sum() == 27
    assert done.table("features/id_matches.tsv").loc["rice_features_v2.csv", "matched"] > 27_000
