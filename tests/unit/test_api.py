import gzip
import io
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pandas as pd
import pytest

from stressrank.io.proteins import read_proteins
from stressrank.saved.model import SavedModel
from stressrank.web.answers import MAX_WAITING_JOBS, Service
from stressrank.web.app import create_app
from support.simulated import read_result


@pytest.fixture(scope="module")
def service(model):
    return Service(SavedModel(model), 1)


@pytest.fixture(scope="module")
def client(service):
    return create_app(service, ["localhost"]).test_client()


@pytest.fixture(scope="module")
def records(study):
    return [f">{name}\n{letters}\n" for name, letters in read_proteins(study / "proteins.faa").sequences.items()]


def scores(answer):
    return {gene["gene_id"]: gene["stresses"]["drought"]["score"] for gene in answer["genes"]}


def test_ids_give_the_rankings_scores_and_a_call_at_the_stated_threshold(client, model):
    ranking = read_result(model.parent / "drought/ranking.tsv").set_index("gene_id")
    answer = client.post("/api/genes", json={"ids": [*ranking.index, "nosuch"]}).json
    assert scores(answer) == pytest.approx(ranking["score"].to_dict()) and answer["unknown"] == ["nosuch"]
    stated = client.get("/api/model").json["stresses"]["drought"]
    called = ranking["known"][[gene["stresses"]["drought"]["predicted"] == "yes" for gene in answer["genes"]]]
    assert called.index.equals(ranking.index[ranking["score"] >= stated["threshold"]])
    assert (called.mean(), called.sum() / ranking["known"].sum()) == pytest.approx(
        (stated["precision"], stated["recall"]), abs=0.15
    )


def test_a_job_and_many_clients_at_once_give_each_protein_the_same_score(client, records):
    job = client.post("/api/proteins", data="".join(records[:30]))
    assert job.status_code == 202
    with ThreadPoolExecutor(10) as pool:
        alone = list(pool.map(lambda record: client.post("/api/proteins", json={"fasta": record}).json, records[:30]))
    while (answer := client.get(job.json["job"]).json)["status"] in ("waiting", "running"):
        time.sleep(0.05)
    assert scores(answer) == pytest.approx(
        {name: score for one in alone for name, score in scores(one).items()}, abs=1e-4
    )
    assert len(client.get(job.json["job"] + "/scores.tsv").text.splitlines()) == 31


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("genes", '{"ids": ["nosuch"]}', 404, "look like Sim"),
        ("genes", '{"ids": [1]}', 400, "Send JSON"),
        ("genes", "[", 400, "Send JSON"),
        ("genes", "[" * 200_000, 400, "Send JSON"),
        ("genes", '{"ids": ["\\ud800"]}', 400, "Send JSON"),
        ("proteins", b">\xe9\nMEL", 400, "not UTF-8"),
        ("genes", '{"ids": [%s]}' % ",".join(f'"{n}"' for n in range(5001)), 413, "limit is 5,000"),  # noqa: UP031
        ("proteins", "", 400, "no sequences"),
        ("proteins", ">a\nME%L", 400, "holds '%'"),
        ("proteins", ">a\nMEL\n" * 5001, 413, "5,000 proteins"),
        ("proteins", ">a\n" + "MEL" * 4000, 413, "limit is 10,000"),
        ("proteins", "M" * 5_000_001, 413, "5 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_and_oversized_requests_are_refused_by_name(client, path, body, status, message):
    answer = client.post(f"/api/{path}", data=body)
    assert answer.status_code == status and message in answer.json["error"]


def test_uploads_as_people_save_them(client):
    pd.DataFrame({"Gene ID": ["Sim000010", "Sim000020"], "note": "a b"}).to_excel(book := io.BytesIO(), index=False)
    table = b"My genes\r\n\r\nGene ID;note\r\nSim000010;a b\r\nSim000020;c\r\n"
    for name, content in {"my list.xlsx": book.getvalue(), "../ids.csv.gz": gzip.compress(table)}.items():
        page = client.post("/", data={"file": (io.BytesIO(content), name)}, follow_redirects=True).text
        assert "Scores of 2 genes" in page and "Not in the model" not in page
    expands = (io.BytesIO(gzip.compress(b"a\n" * 10_000_000)), "ids.gz")
    assert client.post("/", data={"file": expands}).status_code == 413


def submit(client, text=None, upload=None):
    """The names on the page of results, or the refusal."""
    data = {"query": text} if upload is None else {"file": (io.BytesIO(upload), "mine.xlsx")}
    sent = client.post("/", data=data)
    if sent.status_code != 303:
        return sent.status_code
    return [gene["gene_id"] for gene in client.get("/api/jobs/" + sent.location.split("/")[-1]).json["genes"]]


@pytest.mark.parametrize("separator", [",", " ", "\t", "; "])
def test_every_id_on_an_uploaded_line_counts(client, separator):
    ids = [f"Sim0000{n}0" for n in range(1, 6)]
    assert submit(client, upload=f"{separator.join(ids[:2])}\n{separator.join(ids[2:])}\n".encode()) == ids


def test_pasted_sequences_are_neither_joined_nor_dropped(client, records):
    first, second = (record.split()[1] for record in records[:2])
    wrapped = ["\n".join(textwrap.wrap(letters, 60)) for letters in (first, second)]
    for text in (f"{first}\n{second}", "\n\n".join(wrapped), "\n".join(wrapped)):
        assert submit(client, text) == ["sequence1", "sequence2"]
    assert submit(client, wrapped[0]) == ["sequence"]
    assert submit(client, f">Gene 1\n{first}\n>Gene 2\n{second}") == ["Gene 1", "Gene 2"]


def test_a_sequence_from_genbank_scores_as_its_fasta_does(client, records):
    letters = records[0].split()[1]
    lines = [f"{at + 1:9} {' '.join(textwrap.wrap(letters[at : at + 60].lower(), 10))}" for at in range(0, 600, 60)]
    block = "\n".join(["ORIGIN", *(line for line in lines if line[10:]), "//"])
    expected = list(scores(client.post("/api/proteins", data=records[0]).json).values())
    for text in (block, f"LOCUS XP_1 99 aa\nVERSION XP_1.1\n{block}", f">mine\n{block}"):
        assert list(scores(client.post("/api/proteins", data=text).json).values()) == expected
        assert len(submit(client, text)) == 1


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\x1f\x8b", b"\xfd7zXZ\x00", b"\x28\xb5\x2f\xfd", b"BZh9"])
def test_a_corrupt_archive_is_refused(client, start):
    assert submit(client, upload=start + b"broken") == 400


def test_a_full_queue_refuses_jobs_and_still_answers_lookups(client, service, records):
    service._worker.submit((released := Event()).wait)
    try:
        statuses = [
            client.post("/api/proteins", data="".join(records[:6])).status_code for _ in range(MAX_WAITING_JOBS + 1)
        ]
        assert statuses == [202] * MAX_WAITING_JOBS + [503]
        assert client.get("/api/genes/Sim000010").status_code == 200
    finally:
        released.set()


def test_another_sites_name_is_refused_and_lost_results_are_explained(client):
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    assert "no longer kept" in client.get("/results/gone").text
