import io
import json
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from stressrank.io.proteins import read_proteins
from stressrank.io.tables import write_result
from support.simulated import command, read_result
from support.web import PHONE, fits_the_screen, served

AWKWARD = ["<script>alert(1)</script>", "=1+1"]


@pytest.fixture(scope="module")
def ranking(model):
    table = read_result(model.parent / "drought/ranking.tsv")
    table.loc[table.index[table["known"] == 0][:2], "gene_id"] = AWKWARD
    return table


@pytest.fixture(scope="module")
def report(model, ranking, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    shutil.copytree(model.parent / "drought", folder / "drought")
    write_result(ranking, folder / "drought/ranking.tsv")
    given = {"demo": True, "protocol": "default", "seed": 1, "proteins": [], "go_obo": []}
    (folder / "parameters.json").write_text(json.dumps(given))
    (folder / "versions.yml").write_text("{stressrank: '0', nextflow: '0', scikit-learn: '0', xgboost: '0'}")
    files = ["--parameters", folder / "parameters.json", "--versions", folder / "versions.yml"]
    command("report", "--stress", folder / "drought", "--tables", folder, *files, "--outdir", folder)
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def app(model):
    with served(model) as address:
        yield address


def test_the_report_opens_with_its_verdict_and_leaves_out_empty_sections(page, report):
    page.goto(report)
    expect(page.locator(".verdict")).to_contain_text("are rediscoveries: known drought genes")
    assert page.locator("h3").all_inner_texts() == [
        "Candidates",
        "Performance on held-out genes",
        "Importance by layer",
    ]
    page.set_viewport_size(PHONE)
    assert fits_the_screen(page)


def test_candidates_can_be_searched_sorted_hidden_and_exported(page, report, ranking):
    page.goto(report)
    genes = page.locator(".candidates tbody .gene-link")
    new = ranking[ranking["known"] == 0]
    expect(genes).to_have_text(new["gene_id"].head(20).tolist())
    with page.expect_download() as download:
        page.get_by_text("Export CSV").click()
    exported = pd.read_csv(download.value.path())
    assert exported["gene_id"][:2].tolist() == [AWKWARD[0], "'=1+1"] and len(exported) == len(new)

    page.get_by_role("combobox").select_option("all")
    expect(genes.first).to_contain_text(ranking["gene_id"][0])
    page.get_by_role("button", name="Score").first.press("Enter")
    page.get_by_role("button", name="Score").first.press("Enter")
    expect(genes.first).to_contain_text(ranking["gene_id"].iloc[-1])
    page.get_by_role("searchbox").fill(ranking["gene_id"][300].upper())
    expect(genes).to_have_count(1)
    genes.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Rank 301 of 600")


def test_ids_by_keyboard_alone_from_the_form_to_the_reasons(page, app):
    page.goto(f"{app}/score")
    expect(page.locator("#query")).to_be_focused()
    page.keyboard.type(f"sim000010.1 Sim000020 Sim000030 {AWKWARD[0]}")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text(AWKWARD[0])
    page.get_by_role("button", name="Drought").press("Enter")
    scores = [float(text.split()[0]) for text in page.locator("[data-value]").all_inner_texts()]
    assert len(scores) == 3 and scores == sorted(scores, reverse=True)
    page.get_by_role("link", name="Sim000020").press("Enter")
    expect(page.locator(".card")).to_contain_text("of 600")
    expect(page.locator("main")).to_contain_text("Precision")


def test_bad_input_is_explained_and_what_was_typed_is_kept(page, app):
    page.goto(f"{app}/score")
    for typed, message in {"nosuch</textarea>": "has no gene called", ">a\n" + "ATGC" * 20: "holds DNA"}.items():
        page.fill("#query", typed)
        page.get_by_role("button", name="Score").click()
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.locator("#query")).to_have_value(typed)
    page.set_input_files("#file", {"name": "big.faa", "mimeType": "text/plain", "buffer": b"A" * 6_000_000})
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("alert")).to_contain_text("more than 5 MB")


def test_the_examples_work_on_a_phone(page, app):
    page.set_viewport_size(PHONE)
    for example in ("Example IDs", "Example proteins"):
        page.goto(f"{app}/score")
        page.get_by_text(example).click()
        assert fits_the_screen(page)
        page.get_by_role("button", name="Score").click()
        page.locator(".sortable a").first.click()
        expect(page.locator(".card")).to_contain_text("By layer")
        assert fits_the_screen(page)
    expect(page.locator("main")).to_contain_text("sequence-only model")


def test_an_uploaded_proteome_shows_progress_and_its_names_stay_text(page, app, study):
    letters = list(read_proteins(study / "proteins.faa").sequences.values()) * 4
    names = [*AWKWARD, *(f"p{number}" for number in range(len(letters) - 2))]
    fasta = "".join(f">{name}\n{own}\n" for name, own in zip(names, letters, strict=True))
    page.goto(f"{app}/score")
    page.set_input_files("#file", {"name": "new.faa", "mimeType": "text/plain", "buffer": fasta.encode()})
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator(".sortable a").first).to_have_text(AWKWARD[0], timeout=120_000)
    with page.expect_download() as download:
        page.get_by_text("Download with reasons").click()
    table = pd.read_csv(io.StringIO(download.value.path().read_text()), sep="\t")
    assert table["gene_id"][1] == "'=1+1" and len(table) == len(names)
