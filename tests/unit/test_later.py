"""The test on later discoveries."""

import numpy as np
import pandas as pd
import pytest

import stressrank
from stressrank.evaluate import later
from support.peers import read
from support.pipeline import quick_protocol
from support.species import write_reference

CUT = 2010


@pytest.fixture(scope="module")
def given(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    labels = read(study / "planted.tsv").assign(stress="drought")[["stress"]].reset_index()
    labels["year"] = np.random.default_rng(0).integers(2001, 2021, len(labels))
    return {
        "labels": labels,
        "features": study / "features.tsv",
        "terms": study / "terms.tsv",
        "reference": write_reference(study, folder / "cress"),
        "orthologs": folder / "cress_pairs.tsv",
        "stress": "drought",
        "cut_year": CUT,
        "protocol": quick_protocol(folder, folds=3),
    }


def ranked_then(given, monkeypatch):
    """The result, and the scores that the test on later discoveries judged."""
    seen = []
    row = later._row
    monkeypatch.setattr(later, "_row", lambda name, result, task: seen.append(result) or row(name, result, task))
    return stressrank.rank(**given)["drought"], seen[0].scores[0]


def test_the_verdict_leads_with_the_candidates_that_were_confirmed(given, monkeypatch, tmp_path):
    result, scores = ranked_then(given, monkeypatch)
    labels = given["labels"].set_index("gene_id")["year"]
    candidates = pd.Series(scores, sorted(result.ranking.index)).drop(labels.index[labels <= CUT])
    confirmed = candidates.nlargest(100).index.isin(labels.index).sum()

    rows = result.metrics.query("folds == 'later'").set_index("method")
    assert rows.loc["default", "confirmed_in_top_100"] == pytest.approx(confirmed)
    assert {"orthologue of a known gene", "amount of annotation"} <= set(rows.index)
    assert result.summary["tested_on"] == "later"
    assert result.summary["later"] == {"cut_year": CUT, "discoveries": sum(labels > CUT), "candidates": len(candidates)}
    page = stressrank.rank(**given).save(tmp_path).read_text()
    assert f"known by {CUT}, {confirmed} of its top 100 new candidates have since been confirmed" in page


def test_no_later_label_of_either_species_reaches_the_scores(given, monkeypatch, tmp_path, study):
    _, scores = ranked_then(given, monkeypatch)

    other = write_reference(study, tmp_path / "cress")
    theirs = pd.read_csv(other / "labels.tsv", sep="\t")
    is_late = theirs["year"] > CUT
    theirs.loc[is_late, "gene_id"] = [f"Ref0g{number:04d}" for number in range(is_late.sum())]
    theirs.to_csv(other / "labels.tsv", sep="\t", index=False)
    assert ranked_then(given | {"reference": other}, monkeypatch)[1] == pytest.approx(scores)

    # Folds are balanced by all the labels, so they are held still.
    folds = np.arange(len(scores))[None] % 3 + 1
    monkeypatch.setattr(later, "folds_of_kind", lambda _table, _kind: folds)
    fewer = given["labels"].query(f"year <= {CUT} or year > 2016")
    assert ranked_then(given | {"labels": fewer}, monkeypatch)[1] == pytest.approx(ranked_then(given, monkeypatch)[1])


def test_with_too_few_early_genes_the_references_are_what_is_tested(given):
    labels = given["labels"].assign(year=np.where(given["labels"].index < 3, 2000, 2020))
    metrics = stressrank.rank(**given | {"labels": labels})["drought"].metrics.query("folds == 'later'")
    assert metrics["auroc"].iloc[0] > 0.7 and len(metrics) == 3


def test_a_cut_after_every_label_is_refused(given):
    with pytest.raises(stressrank.InputError, match="has a later `year`"):
        stressrank.rank(**given | {"cut_year": 2030})
