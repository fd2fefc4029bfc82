import gzip
import json

import pytest

from stressrank.errors import InputError
from stressrank.io.downloads import Downloader
from stressrank.io.proteins import read_proteins
from stressrank.presets.fetching import fetch_parameter, fetch_reference
from stressrank.presets.sources import Preset
from stressrank.protocol.section import read_yaml
from stressrank.sources.references.reading import read_reference
from support.archive import serving
from support.machine import real_data
from support.mirror import mirrored
from support.peers import read


@pytest.fixture(scope="module")
def server():
    with serving() as archive:
        yield archive


def fetch(server, name, parameter, folder):
    sources = read_yaml(mirrored(name, server, folder), Preset).files[parameter]
    fetch_parameter(parameter, sources, Downloader(attempts=2, first_pause=0.01), folder / parameter)
    (path,) = (folder / parameter).iterdir()
    return path


def test_cabbage_labels_and_proteins_come_from_the_authors_archive(server, tmp_path):
    sizes = read(fetch(server, "cabbage", "labels", tmp_path))["stress"].value_counts().to_dict()
    assert sizes == {"cold": 728, "heat": 663, "drought": 499, "salt": 328}
    assert len(read_proteins(fetch(server, "cabbage", "proteins", tmp_path)).sequences) == 2218 + 600


def test_rice_labels_match_whole_words_and_terms_come_from_the_annotation(server, tmp_path):
    labels = read(fetch(server, "rice", "labels", tmp_path))["stress"]
    keywords = gzip.decompress((real_data("rice") / "funricegenes_keywords_2019.txt.gz").read_bytes()).decode("latin-1")
    sheath = {line.split("\t")[1] for line in keywords.splitlines() if "\tsheath\t" in line}
    assert labels.value_counts().min() > 20 and len(sheath & set(labels.index[labels == "heat"])) < 3 < len(sheath)
    assert not labels[labels == "other"].index.isin(labels[labels != "other"].index).any()
    terms = read(fetch(server, "rice", "terms", tmp_path))["term"]
    assert set(terms.items()) == set(read(real_data("rice") / "terms.tsv.gz")["term"].items())


@pytest.mark.parametrize(
    ("preset", "parameter", "name", "content", "message"),
    [
        ("cabbage", "labels", "Sequence.rar", b"Rar!", "its SHA256 is"),
        ("rice", "go_obo", "go-basic.obo", b"<!DOCTYPE html><p>Moved", "gave a web page"),
        ("rice", "id_map", "RAP-MSU_2026-02-05.txt.gz", gzip.compress(b"a\tb\n" * 9999)[:-9], "cut short"),
        (
            "cabbage",
            "proteins",
            "Brassica_rapa.Brapa_1.0.pep.all.fa.gz",
            gzip.compress(b"".join(b">x%d\nMEL\n" % n for n in range(3000))),
            "IDs",
        ),
    ],
    ids=["checksum", "web page", "truncated", "other IDs"],
)
def test_a_wrong_download_is_refused(server, tmp_path, preset, parameter, name, content, message):
    sources = read_yaml(mirrored(preset, server, tmp_path), Preset).files[parameter]
    server.files[name] = content
    with pytest.raises(InputError, match=message):
        fetch_parameter(parameter, sources, Downloader(attempts=1), tmp_path / parameter)


def test_the_rice_presets_files_pass_the_check_together(server, cli, tmp_path):
    preset = read_yaml(mirrored("rice", server, tmp_path), Preset)
    files = [f"--{name}={fetch(server, 'rice', name, tmp_path)}" for name in preset.files]
    cli("check", *files, "--drop_features", preset.drop_features, "--outdir", tmp_path)
    stresses = json.loads((tmp_path / "plan.json").read_text())["stresses"]
    assert [stress["name"] for stress in stresses] == ["cold", "drought", "heat", "salt"]


def as_reference(server, name, folder):
    fetch_reference(read_yaml(mirrored(name, server, folder), Preset), Downloader(attempts=1), folder / name)
    reference = read_reference(folder / name)
    return reference, reference.labels.join(reference.genes, on="row")


def test_the_arabidopsis_reference_has_the_genes_with_experimental_evidence(server, tmp_path):
    reference, labels = as_reference(server, "arabidopsis", tmp_path)
    expected = set(read(real_data("arabidopsis") / "labels.tsv")["stress"].items())
    found = set(zip(labels["gene_id"].str.upper(), labels["stress"], strict=True))
    assert len(found & expected) > 0.95 * len(found | expected)
    dreb = labels.query("gene_id == 'AT5G05410' and stress == 'drought'")
    assert set(dreb["symbol"]) == {"DREB2A"} and dreb["from_mutant"].any() and dreb["year"].min() < 2010
    assert len(reference.proteins) == 17_761 and reference.terms["row"].nunique() == 23_503


def test_the_rice_reference_names_its_genes(server, tmp_path):
    reference, labels = as_reference(server, "rice", tmp_path)
    assert "OsDREB1A" in set(labels.query("stress == 'cold'")["symbol"]) and len(reference.proteins) == 3402
