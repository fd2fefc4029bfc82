import io
import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from stressrank.io.proteins import read_proteins, write_fasta
from stressrank.io.tables import write_table
from stressrank.saved.model import SavedModel
from support.simulated import command, layer_options, read_result

FORMATS = Path(__file__).parent / "formats"


def predict(model, proteins, *options):
    output = command("predict", "--model", model, "--proteins", proteins, *options).stdout
    return pd.read_csv(io.StringIO(output), sep="\t", index_col="gene_id")


def apply(model, checked, layers, folder, *options, status=0):
    arguments = ["--stress", "drought", "--gene_ids", checked / "gene_ids.txt", *layer_options(layers)]
    done = command("apply-model", "--model", model, *arguments, *options, "--outdir", folder, status=status)
    return done.output if status else read_result(folder / "drought/ranking.tsv").set_index("gene_id")


@pytest.fixture(scope="module")
def ranking(model):
    return read_result(model.parent / "drought/ranking.tsv").set_index("gene_id")


def test_on_its_own_evidence_it_gives_the_out_of_fold_scores_and_reasons(model, checked, layers, ranking, tmp_path):
    again = apply(model, checked, layers.values(), tmp_path).loc[ranking.index]
    np.testing.assert_allclose(again["score"], ranking["score"], atol=1e-6)
    pd.testing.assert_frame_equal(
        again[["known", "reasons", "nearest_known"]], ranking[["known", "reasons", "nearest_known"]]
    )


def test_the_layers_contributions_add_up_to_the_log_odds(model, ranking):
    added = ranking.filter(regex="^from_").sum(axis=1)
    np.testing.assert_allclose(added, logit(ranking["score"]), atol=0.005)
    assert ranking["reasons"].head(20).str.contains(r"\(\+\d\.\d\d\)").all()
    nearest = ranking["nearest_known"][ranking["nearest_known"] != ""]
    assert (ranking["known"][nearest] == 1).all() and (nearest != nearest.index).all()


def test_bare_proteins_get_the_sequence_model_and_the_same_scores_either_way(model, checked, layers, study, tmp_path):
    predicted = predict(model, study / "proteins.faa")
    applied = apply(model, checked, [layers["proteins"]], tmp_path).loc[predicted.index]
    np.testing.assert_allclose(predicted["drought_score"], applied["score"], atol=1e-5)
    assert "sequence-only model was used" in (tmp_path / "drought/summary.json").read_text()
    said = command("predict", "--model", model, "--proteins", study / "proteins.faa").stderr
    own = read_result(model.parent / "drought/metrics.tsv").query("method == 'sequence only'").iloc[0]
    assert "sequence-only model" in said and f"precision {own['precision']:.2f}" in said
    assert "needs evidence that was not given" in apply(model, checked, [layers["terms"]], tmp_path, status=1)


def test_a_known_protein_under_another_name_is_still_scored_out_of_fold(model, ranking, study, tmp_path):
    proteins = read_proteins(study / "proteins.faa").sequences
    known = ranking.index[ranking["known"] == 1][:10]
    write_fasta({f"mine{n}": proteins[gene] for n, gene in enumerate(known)}, tmp_path / "renamed.faa")
    expected = predict(model, study / "proteins.faa")["drought_score"][known]
    np.testing.assert_allclose(predict(model, tmp_path / "renamed.faa")["drought_score"], expected, atol=1e-4)


def test_genes_under_other_ids_stay_out_of_fold_by_a_map_or_by_their_proteins(
    model, checked, layers, ranking, tmp_path
):
    names = (checked / "gene_ids.txt").read_text().split()
    (tmp_path / "gene_ids.txt").write_text("".join(f"my{name}\n" for name in names))
    (tmp_path / "map.csv").write_text("".join(f"my{name},{name}\n" for name in names))
    mapped = apply(model, tmp_path, layers.values(), tmp_path, f"--id_map={tmp_path}/map.csv")
    np.testing.assert_allclose(mapped["score"]["my" + ranking.index], ranking["score"], atol=1e-6)
    by_protein = apply(model, tmp_path, layers.values(), tmp_path)
    np.testing.assert_allclose(by_protein["score"]["my" + ranking.index], ranking["score"], atol=1e-6)


def test_an_unrelated_protein_under_a_known_genes_id_is_a_new_gene(model, ranking, write):
    known = ranking.index[ranking["known"] == 1][0]
    scored = predict(model, write(f">{known}\nMELKWHHPRSTYFNNDQ\n>mine\nMELKWHHPRSTYFNNDQ\n"))
    assert scored["drought_known"].sum() == 0 and scored["drought_score"].diff().abs().max() < 1e-6


def test_terms_of_another_kind_count_as_lacking(model, checked, layers, study, write, tmp_path):
    terms = write((study / "terms.tsv").read_text().replace("DOMAIN", "PF").replace("PROCESS", "PTHR"))
    command("layer", "terms", "--genes", checked / "genes.txt", "--terms", terms, "--outdir", tmp_path / "terms")
    apply(model, checked, (layers | {"terms": tmp_path / "terms"}).values(), tmp_path)
    assert "needs terms of its own kind" in (tmp_path / "drought/summary.json").read_text()


def test_a_gene_gets_one_answer_by_id_by_sequence_and_through_the_pipeline(
    model, checked, layers, ranking, study, tmp_path
):
    by_id = SavedModel(model).ranking("drought").set_index("gene_id").loc[ranking.index]
    by_sequence = predict(model, study / "proteins.faa", "--reasons").loc[ranking.index]
    by_sequence.columns = by_sequence.columns.str.removeprefix("drought_")
    from_proteins = apply(model, checked, [layers["proteins"]], tmp_path).loc[ranking.index]
    for answers in (by_id, by_sequence, from_proteins):
        np.testing.assert_allclose(answers["score"], ranking["score"], atol=1e-6)
        assert answers["predicted"].tolist() == by_id["predicted"].tolist()
        assert answers["reasons"].tolist() == ranking["reasons"].tolist()


def test_a_protein_with_nothing_to_go_on_gets_no_call(model, study, tmp_path):
    rng = np.random.default_rng(0)
    proteins = list(read_proteins(study / "proteins.faa").sequences.values())
    shuffled = {f"shuffled{n}": "".join(rng.permutation(list(own))) for n, own in enumerate(proteins[:200])}
    labelled = list(SavedModel(model).references.values())[:50]
    homologues = {f"homologue{n}": "MW" + own[5:] for n, own in enumerate(labelled)}
    write_fasta(shuffled | homologues | {"one_letter": "M"}, tmp_path / "new.faa")
    calls = predict(model, tmp_path / "new.faa")["drought_predicted"]
    assert (calls[list(shuffled)] == "no call").mean() >= 0.97 and calls["one_letter"] == "no call"
    assert set(calls[list(homologues)]) == {"yes", "no"}


def test_an_applied_model_shows_no_figures_as_the_new_genes_own(model, checked, layers, tmp_path):
    apply(model, checked, layers.values(), tmp_path)
    assert read_result(tmp_path / "drought/metrics.tsv").empty
    assert read_result(tmp_path / "drought/training_metrics.tsv")["auroc"].iloc[0] > 0.7
    assert json.loads((tmp_path / "drought/summary.json").read_text())["verdict"] == "untested"


def test_renamed_tables_and_deeper_counts_change_no_score(model, checked, layers, ranking, tmp_path):
    deeper = read_result(checked / "de_tolerant.tsv")
    deeper["baseMean"] *= 8
    write_table(deeper, tmp_path / "interaction_with_aba.tsv")
    tables = ["--de_table", tmp_path / "interaction_with_aba.tsv", "--de_table", checked / "de_sensitive.tsv"]
    command("layer", "expression", "--genes", checked / "genes.txt", *tables, "--outdir", tmp_path / "expression")
    again = apply(model, checked, (layers | {"expression": tmp_path / "expression"}).values(), tmp_path)
    np.testing.assert_allclose(again["score"][ranking.index], ranking["score"], atol=2e-3)


def test_no_file_is_a_pickle(model):
    assert {path.suffix for path in model.rglob("*.*")} <= {".json", ".npz", ".npy", ".parquet", ".faa", ".tsv", ".txt"}
    for path in model.rglob("*.npz"):
        assert all(array.dtype != object for array in np.load(path, allow_pickle=False).values())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("drought/sequence.npz", b"", "sequence.npz is missing or changed"),
        ("references.faa", None, "references.faa is missing or changed"),
        ("model.json", b'{"format": 1', "model.json cannot be read"),
        ("model.json", json.dumps({"format": 9, "stressrank": "9.0"}).encode(), "format 9, from stressrank 9.0"),
        ("model.json", None, "not a saved model"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model, study, tmp_path, name, content, message):
    copy = shutil.copytree(model, tmp_path / "model")
    (copy / name).unlink() if content is None else (copy / name).write_bytes(content)
    assert message in command("predict", "--model", copy, "--proteins", study / "proteins.faa", status=1).output


@pytest.mark.parametrize("archive", sorted(FORMATS.glob("*.tar.xz")), ids=lambda path: path.name)
def test_every_released_format_opens_and_scores_as_it_did(archive, tmp_path):
    """Each archive holds a model of the simulated study and its scores. Never make one anew: add the next."""
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    model = tmp_path / "model"
    expected = pd.read_csv(tmp_path / "predicted.tsv", sep="\t", index_col=0)
    found = predict(model, tmp_path / "new.faa")
    called = found["drought_predicted"] != "no call"
    np.testing.assert_allclose(found["drought_score"], expected["drought_score"], atol=1e-4)
    pd.testing.assert_frame_equal(found[called], expected[called], atol=1e-4)
    assert called.mean() > 0.5
    folder = SavedModel(model).folder
    for name in folder.manifest.layers:
        folder.layer(name).save(tmp_path / "layers" / name)
    again = apply(model, tmp_path, (tmp_path / "layers").iterdir(), tmp_path)
    stored = pd.read_parquet(model / "drought/ranking.parquet").set_index("gene_id")
    np.testing.assert_allclose(again["score"][stored.index], stored["score"], atol=1e-4)
