"""The report and the app as a biologist uses them, on the real rice and cabbage data."""

import io
import tarfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import stressrank
from support.machine import ROOT, real_data
from support.peers import read
from support.pipeline import quick_protocol
from support.real_runs import RICE_FILES
from support.web import PHONE, fits_the_screen, served

SAP11 = "Os08g0504700"
LEA3 = "Os05g0542500"
# In CSS pixels, less the margins.
A4 = {"width": 718, "height": 1040}


@pytest.fixture(scope="module")
def rice(tmp_path_factory):
    """The association results are made up, with a peak at SAP11."""
    folder = tmp_path_factory.mktemp("rice")
    data = real_data("rice")
    peak = read(data / "gene_positions.tsv.gz").loc[SAP11, "start"]
    offsets = np.arange(-400, 400) * 1000
    p_values = np.random.default_rng(0).random(800) * 10 ** (-9 * np.exp(-np.abs(offsets) / 30_000))
    result = stressrank.rank(
        **{name: data / file for name, file in RICE_FILES.items()},
        stress="drought",
        drop_features="class",
        gene_names=data / "rapdb_annotation.tsv.gz",
        gene_link="https://genes.example/{gene}",
        gff=data / "gene_positions.tsv.gz",
        gwas=pd.DataFrame({"SNP": [f"S8_{n}" for n in peak + offsets], "Chr": 8, "Pos": peak + offsets, "P": p_values}),
        go_annotations=data / "go_curated.tsv.gz",
        go_obo=data / "go-basic.obo.gz",
        protocol=quick_protocol(folder, folds=3),
    )
    return result.save(folder / "results").parent


@pytest.fixture(scope="module")
def cabbage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cabbage")
    data = real_data("cabbage")
    given = {"labels": data / "labels.tsv", "proteins": data / "proteins.faa", "protocol": quick_protocol(folder)}
    return stressrank.rank(**given).save(folder / "results").parent


@pytest.fixture(scope="module")
def rice_app(rice):
    with served(rice / "model") as address:
        yield address


@pytest.fixture(params=["report", "app"])
def rice_page(page, rice, request):
    page.goto((rice / "report.html").as_uri() if request.param == "report" else request.getfixturevalue("rice_app"))
    expect(page.locator(".candidates tbody tr")).to_have_count(20)
    return page


def shown(page, table=".candidates"):
    links = page.locator(table).first.locator("tbody .gene-link")
    return links.evaluate_all("links => links.map((link) => link.dataset.gene)")


def test_search_finds_known_genes_by_any_name(rice_page):
    for name in ("OsSAP11", "os08t0504700-01", "LOC_Os08g39450.1"):
        rice_page.get_by_role("searchbox").fill(name)
        assert shown(rice_page)[0] == SAP11
    rice_page.get_by_role("searchbox").fill("OsiSAP8")
    expect(rice_page.locator(".candidates tbody tr").first).to_contain_text("known for drought")


def test_search_narrows_with_each_word_and_names_what_it_lacks(rice_page):
    counts = []
    for words in ("zinc", "zinc finger", "zinc finger IPR000058"):
        rice_page.get_by_role("searchbox").fill(words)
        counts.append(int(rice_page.get_by_role("status").inner_text().split()[-1].strip(".").replace(",", "")))
    assert counts[0] > counts[1] > 30 > counts[2] > 10
    rice_page.get_by_role("searchbox").fill(f"{LEA3} Os99g0000001 {SAP11}")
    assert shown(rice_page) == [LEA3, SAP11]
    expect(rice_page.locator(".lacking")).to_have_text("Not among these genes: Os99g0000001")


def test_the_views_choose_what_they_say(rice_page, rice):
    ranking = read(rice / "drought/ranking.tsv")
    view = rice_page.get_by_role("combobox")
    view.select_option("shortlist")
    rice_page.get_by_role("spinbutton").fill("30")
    picks = shown(rice_page)
    assert picks == read(rice / "drought/shortlist.tsv")["gene_id"].head(30).tolist()
    assert read(real_data("rice") / "families.tsv.gz").loc[picks].iloc[:, 0].is_unique

    view.select_option("unrelated")
    assert not (ranking.loc[shown(rice_page), "likeness"] >= 0.2).any()
    view.select_option("responders")
    responders = ranking.loc[shown(rice_page)]
    assert len(responders) == 20 and responders["log2_response"].min() > 6 and responders["rank"].min() > 378


def test_a_card_says_what_a_gene_is_on_a_phone_too(rice_page):
    rice_page.set_viewport_size(PHONE)
    reason = rice_page.locator(".candidates .why").first.bounding_box()
    assert fits_the_screen(rice_page) and reason["x"] + reason["width"] <= PHONE["width"]
    rice_page.get_by_role("searchbox").fill(SAP11)
    rice_page.locator(".candidates .gene-link").first.click()
    card = rice_page.get_by_role("dialog")
    for words in ("SAP11", "of 37,866", "Zinc finger, AN1-type (IPR000058)", "Known stress genes in its family"):
        expect(card).to_contain_text(words)
    assert card.locator(".bars td:first-child").all_inner_texts() == ["control", "drought"]
    expect(card.get_by_role("link")).to_have_attribute("href", f"https://genes.example/{SAP11}")
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")


def test_the_card_is_the_same_in_the_report_and_the_app(page, rice, rice_app):
    page.goto((rice / "report.html").as_uri())
    page.get_by_role("searchbox").fill(SAP11)
    page.locator(".candidates .gene-link").first.click()
    in_report = page.locator(".gene-card").inner_text()
    page.goto(f"{rice_app}/genes/{SAP11}")
    assert page.locator(".gene-card").inner_text() == in_report


def test_an_export_says_what_it_lacks(rice_page, rice):
    rice_page.get_by_role("combobox").select_option("all")
    with rice_page.expect_download() as download:
        rice_page.get_by_text("Export CSV").click()
    exported = pd.read_csv(download.value.path(), index_col=0)
    ranking = read(rice / "drought/ranking.tsv")
    assert exported.index.equals(ranking.index)
    is_whole = exported["reasons"].fillna("") == ranking["reasons"].fillna("")
    assert is_whole[:30_000].all() and (exported["reasons"][~is_whole] == "see ranking.tsv").all()


def test_the_rice_report_has_regions_processes_files_and_references(page, rice):
    assert (rice / "report.html").stat().st_size < 10e6
    page.goto((rice / "report.html").as_uri())
    expect(page.locator(".region summary")).to_contain_text("SAP11 leads")
    expect(page.locator(".region img")).to_be_visible()
    page.locator(".process summary").first.click()
    page.locator(".process .gene-link").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Rank")
    assert "GO:0008150" not in read(rice / "drought/enrichment.tsv")["term"].tolist()
    for address in page.locator(".files a").evaluate_all("links => links.map((link) => link.getAttribute('href'))"):
        assert (rice / address).exists()
    expect(page.locator("main")).to_contain_text("Genome Biology 15:550")


@pytest.mark.parametrize("results", ["rice", "cabbage"])
def test_printing_loses_no_row_or_column(page, results, request):
    page.goto((request.getfixturevalue(results) / "report.html").as_uri())
    expect(page.locator(".candidates [role=status]").first).not_to_contain_text("JavaScript")
    page.set_viewport_size(A4)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    is_cut = "box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1"
    assert page.locator(".scroll").evaluate_all(f"boxes => boxes.filter({is_cut}).length") == 0
    assert fits_the_screen(page) and page.locator("details:not([open])").count() == 0


def test_cabbage_has_one_table_across_stresses_and_marks_other_stresses_genes(page, cabbage):
    page.goto((cabbage / "report.html").as_uri())
    expect(page.locator(".candidates tbody tr").first).to_contain_text("known for")
    table = read(cabbage / "all_stresses.tsv")
    assert shown(page, "[data-stress='']")[:5] == table.index[:5].tolist()
    page.locator("[data-stress='']").get_by_role("button", name="Heat").click()
    assert shown(page, "[data-stress='']") == table.nsmallest(20, "heat_rank").index.tolist()
    expect(page.locator("main")).to_contain_text("Motifs of the known proteins, 6 of")
    page.set_viewport_size(PHONE)
    assert fits_the_screen(page)


def test_the_app_keeps_her_ids_her_order_and_her_sort(page, rice_app):
    mine = ["LEA3-1", "nosuch", "LOC_Os08g39450"]
    page.goto(f"{rice_app}/score")
    page.fill("#query", "\n".join(mine))
    page.get_by_role("button", name="Score").click()
    with page.expect_download() as download:
        page.get_by_text("Download with reasons").click()
    table = pd.read_csv(io.StringIO(download.value.path().read_text()), sep="\t")
    assert table["your_id"].tolist() == mine and table["gene_id"].fillna("").tolist() == [LEA3, "", SAP11]

    page.get_by_role("button", name="Drought").click()
    page.locator(".sortable a").first.click()
    page.get_by_text("All scores").click()
    expect(page.locator(".sortable td").first).to_have_text("LOC_Os08g39450")


def test_the_apps_ranking_is_as_she_left_it_and_downloads_whole(page, rice, rice_app):
    page.goto(rice_app)
    page.get_by_role("combobox").select_option("responders")
    before = shown(page)
    page.get_by_role("link", name="Score genes").click()
    page.go_back()
    expect(page.locator(".candidates tbody tr")).to_have_count(20)
    assert shown(page) == before
    with page.expect_download() as download:
        page.get_by_text("Download every gene").click()
    columns = ["symbol", "rank", "reasons", "shortlist_rank"]
    pd.testing.assert_frame_equal(read(download.value.path())[columns], read(rice / "drought/ranking.tsv")[columns])


def test_a_released_model_with_embeddings_is_browsed_and_scores_a_protein(page, tmp_path):
    with tarfile.open(ROOT / "tests/unit/formats/format-1-embeddings.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    page.set_viewport_size(PHONE)
    with served(tmp_path / "model") as address:
        page.goto(address)
        page.locator(".candidates .gene-link").first.click()
        expect(page.get_by_role("dialog")).to_contain_text("Rank")
        page.goto(f"{address}/score")
        page.fill("#query", ">mine\nMELKWHHPRSAAKLLPGGTT")
        page.get_by_role("button", name="Score").click()
        page.locator(".sortable a").click()
        expect(page.locator(".card")).to_contain_text("Embeddings")
        assert fits_the_screen(page)
