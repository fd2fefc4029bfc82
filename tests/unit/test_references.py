"""Ranking from other species' known genes."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import stressrank
from stressrank.io.proteins import read_proteins
from stressrank.saved.model import SavedModel
from stressrank.saved.proteins import ProteinScorer
from stressrank.web.answers import Service
from stressrank.web.app import create_app
from support.peers import read
from support.pipeline import quick_protocol
from support.species import diverged, write_reference


@pytest.fixture(scope="module")
def cress(study, tmp_path_factory):
    return write_reference(study, tmp_path_factory.mktemp("species") / "cress")


@pytest.fixture(scope="module")
def pairs(cress):
    return pd.read_csv(cress.parent / "cress_pairs.tsv", sep="\t")


@pytest.fixture(scope="module")
def from_proteins(study, cress):
    return stressrank.rank(proteins=study / "proteins.faa", reference=cress)


@pytest.fixture(scope="module")
def saved(from_proteins, tmp_path_factory):
    return from_proteins.save(tmp_path_factory.mktemp("results")).parent


def finds_planted(study, ranking):
    return roc_auc_score(ranking.index.isin(read(study / "planted.tsv").index), ranking["score"])


def test_a_proteome_alone_is_ranked_for_each_of_the_references_stresses(study, from_proteins):
    assert list(from_proteins) == ["cold", "drought"]
    assert finds_planted(study, from_proteins["drought"].ranking) > 0.85
    cold = from_proteins["cold"].ranking.sort_index()
    assert roc_auc_score(np.arange(len(cold)) % 9 == 0, cold["score"]) > 0.7


def test_reasons_name_the_orthologue_and_its_evidence(from_proteins, cress, pairs):
    labels = read(cress / "labels.tsv").query("stress == 'drought'")
    pattern = r"likely orthologue of Cress SYM(\d+) \(drought(, mutant evidence)?\), (\d+) % identical"
    said = {gene: re.search(pattern, text) for gene, text in from_proteins["drought"].ranking["reasons"].items()}
    said = {gene: match for gene, match in said.items() if match}
    assert len(said) > 30
    for gene, match in said.items():
        ours, theirs = pairs.iloc[int(match[1])]
        assert ours == gene and 65 < int(match[3]) < 97
        assert bool(match[2]) == (labels.loc[theirs, "evidence"] == "genetic")


def test_the_verdict_says_that_it_is_borrowed(from_proteins, saved):
    assert from_proteins["drought"].verdict == "untested" and from_proteins["drought"].metrics.empty
    page = (saved / "report.html").read_text()
    assert "untested in your species" in page and "borrowed from other species" in page
    assert "cross-validation" not in page and "did not make this ranking" not in page
    assert "best_rank" not in from_proteins["drought"].ranking


def test_two_references_are_measured_against_each_other(study, cress, tmp_path):
    moss = write_reference(study, tmp_path / "moss", seed=1)
    result = stressrank.rank(proteins=study / "proteins.faa", reference=[cress, moss], stress="drought")["drought"]
    figures = {(one["from"], one["on"]): one["auroc"] for one in result.summary["borrowed"]}
    assert figures.keys() == {("cress", "moss"), ("moss", "cress")} and min(figures.values()) > 0.8


def test_the_saved_model_works_out_the_runs_scores_from_bare_proteins(study, from_proteins, saved):
    """Without the stored answers, and with each protein apart from most of the others."""
    proteins = dict(list(read_proteins(study / "proteins.faa").sequences.items())[::20])
    scorer = ProteinScorer(SavedModel(saved / "model"), 1)
    evidence, _ = scorer.model.evidence(scorer._layers(list(proteins.values())), list(proteins))
    anew = scorer.scorers["drought"].score(evidence)
    expected = from_proteins["drought"].ranking.loc[list(proteins)]
    assert anew["score"].tolist() == pytest.approx(expected["score"].tolist(), abs=1e-6)
    assert anew["reasons"].tolist() == expected["reasons"].tolist()

    new = stressrank.load_model(saved / "model").predict({"unrelated": "MKV" + "ACDEFGHIKLMNPQRSTVWY" * 4})
    assert new["drought_predicted"].item() == "no call" and new["drought_score"].item() < 0.2


def test_the_app_serves_a_model_that_had_no_labels(from_proteins, saved):
    client = create_app(Service(SavedModel(saved / "model"), 1), None).test_client()
    best = from_proteins["drought"].ranking.index[0]
    assert "likely orthologue of Cress" in client.get(f"/genes/{best}").text
    assert f"&gt;{best}" in client.get("/score?example=proteins").text
    page = client.post("/", data={"query": ">mine\nMELKWHHPRSAAKLLP"}, follow_redirects=True)
    assert "untested in this one" in page.text
    assert json.loads(client.get("/api/model").text, parse_constant=pytest.fail)


@pytest.mark.parametrize("labels", [None, "labels.tsv"])
def test_a_model_that_also_links_by_domains_still_scores_bare_proteins(study, cress, from_proteins, tmp_path, labels):
    given = {"proteins": study / "proteins.faa", "terms": study / "terms.tsv", "labels": labels and study / labels}
    result = stressrank.rank(**given, reference=cress, stress="drought", protocol=quick_protocol(tmp_path))
    model = stressrank.load_model(result.save(tmp_path / "results").parent / "model")
    own = read_proteins(study / "proteins.faa").sequences
    scores = model.predict(own)["drought_score"]
    assert scores.to_dict() == pytest.approx(result["drought"].ranking["score"].to_dict())

    anew = model.predict({f"new_{gene}": letters + "A" for gene, letters in own.items()})["drought_score"]
    anew.index = scores.index
    assert finds_planted(study, anew.to_frame("score")) > 0.85
    if not labels:
        assert anew.to_dict() == pytest.approx(from_proteins["drought"].ranking["score"].to_dict(), abs=0.02)


def test_a_table_of_orthologues_links_the_genes_however_it_is_laid_out(study, cress, pairs, write):
    given = {"features": study / "features.tsv", "reference": cress, "stress": "drought"}
    plain = stressrank.rank(orthologs=pairs, **given)["drought"].ranking
    assert finds_planted(study, plain) > 0.8
    orthofinder = pd.DataFrame({"Orthogroup": [f"OG{n:07d}" for n in pairs.index], "b": pairs["theirs"] + ".1"})
    for table in (orthofinder.assign(a=pairs["ours"]), write(pairs.to_csv(index=False, header=False), "bare.csv")):
        pd.testing.assert_frame_equal(stressrank.rank(orthologs=table, **given)["drought"].ranking, plain)


def test_shared_domains_are_enough(study, cress):
    result = stressrank.rank(features=study / "features.tsv", terms=study / "terms.tsv", reference=cress)
    assert finds_planted(study, result["drought"].ranking) > 0.7
    assert "known drought genes" in result["drought"].ranking["reasons"].iloc[0]


def test_expression_counts_for_its_own_stress_under_any_group_names(study, cress, pairs):
    sheet = pd.read_csv(study / "samples_for_counts.csv").replace({"tolerant": "line 7", "sensitive": "IR64"})
    sheet["condition"] = sheet["condition"].where(sheet["condition"] == "control", "PEG 20%")
    result = stressrank.rank(input=sheet, counts=study / "counts.tsv", orthologs=pairs, reference=cress)
    reasons = {stress: " ".join(own.ranking["reasons"]) for stress, own in result.items()}
    assert "rises far more than most genes' under drought" in reasons["drought"]
    assert "most genes' under" not in reasons["cold"]
    added = result["drought"].ranking.assign(score=lambda table: table["from_expression"])
    assert finds_planted(study, added) > 0.75


def test_a_few_known_genes_lift_their_relatives_and_not_themselves(study, cress, from_proteins):
    families = read(study / "families.tsv")["family"]
    gene, *relatives = families.index[families == families.mode()[0]]
    labels = pd.DataFrame({"gene_id": [gene], "stress": "drought"})
    ranking = stressrank.rank(proteins=study / "proteins.faa", reference=cress, labels=labels)["drought"].ranking
    gain = ranking["score"] - from_proteins["drought"].ranking["score"]
    assert ranking["known"].sum() == 1 and gain[gene] == pytest.approx(0, abs=1e-7)
    assert (gain[relatives] > 0).all()


def test_with_many_known_genes_the_references_are_further_evidence(study, cress, pairs, tmp_path):
    given = {"labels": study / "labels.tsv", "features": study / "features.tsv", "protocol": quick_protocol(tmp_path)}
    alone = stressrank.rank(**given)["drought"]
    helped = stressrank.rank(**given, reference=cress, orthologs=pairs)
    assert finds_planted(study, helped["drought"].ranking) > finds_planted(study, alone.ranking) + 0.1
    assert "orthologue of a known gene" in helped["drought"].metrics["method"].tolist()
    assert helped["cold"].summary["tested_on"] == "borrowed"


@pytest.mark.parametrize("divergence", [0, 0.01])
def test_the_users_own_species_under_other_ids_gives_labels(study, tmp_path, divergence):
    same = write_reference(study, tmp_path / "same", divergence=divergence)
    ours = pd.read_csv(tmp_path / "same_pairs.tsv", sep="\t", index_col="theirs")["ours"]
    given = {"proteins": study / "proteins.faa", "stress": "drought", "protocol": quick_protocol(tmp_path)}
    result = stressrank.rank(reference=same, **given)
    ranking = result["drought"].ranking
    expected = set(ours[read(same / "labels.tsv").query("stress == 'drought'").index])
    found = set(ranking.index[ranking["known"] == 1])
    assert found <= expected and len(found) >= (1 - 10 * divergence) * len(expected)
    assert "from_references" not in ranking and "your own species" in " ".join(result.notes)


def test_the_users_own_species_is_known_by_its_ids_without_proteins(study, tmp_path):
    (tmp_path / "same").mkdir()
    for name in ("labels.tsv", "terms.tsv"):
        shutil.copy(study / name, tmp_path / "same")
    given = {"features": study / "features.tsv", "terms": study / "terms.tsv", "protocol": quick_protocol(tmp_path)}
    as_reference = stressrank.rank(reference=tmp_path / "same", **given)["drought"].ranking
    as_labels = stressrank.rank(labels=study / "labels.tsv", **given)["drought"].ranking
    pd.testing.assert_frame_equal(as_reference, as_labels)


def test_another_species_with_the_same_ids_stays_a_reference(study, tmp_path):
    (tmp_path / "other").mkdir()
    rng = np.random.default_rng(0)
    proteins = read_proteins(study / "proteins.faa").sequences
    fasta = "".join(f">{gene}\n{diverged(letters, 0.2, rng)}\n" for gene, letters in proteins.items())
    (tmp_path / "other/proteins.faa").write_text(fasta)
    shutil.copy(study / "labels.tsv", tmp_path / "other")
    ranking = stressrank.rank(proteins=study / "proteins.faa", reference=tmp_path / "other")["drought"].ranking
    assert "from_references" in ranking and not ranking["known"].any()


def test_faults_are_named(study, cress, pairs, tmp_path, cli):
    features = study / "features.tsv"
    mixed = shutil.copytree(cress, tmp_path / "mixed")
    (mixed / "terms.tsv").write_text((cress / "terms.tsv").read_text().replace("Ref0g", "Other"))
    faults = {
        "The reference mixed: only 0 of its known genes": {"reference": mixed, "orthologs": pairs},
        "Nothing links your genes to the reference cress": {"reference": cress},
        "has no labels.tsv": {"reference": tmp_path},
        "needs a column of a reference's genes": {"reference": cress, "orthologs": pairs.assign(theirs="Zm1")},
        "--stress heat is not in": {"reference": cress, "orthologs": pairs, "stress": "heat"},
        "--orthologs needs --reference": {"labels": study / "labels.tsv", "orthologs": pairs},
    }
    for message, given in faults.items():
        with pytest.raises(stressrank.InputError, match=message):
            stressrank.rank(features=features, **given)
    cli("check", "--features", features, "--outdir", tmp_path)
    assert "--reference arabidopsis,rice" in (tmp_path / "findings.json").read_text()
