"""References through the pipeline: as a preset, as a folder that changes, and in a saved model."""

import io

import numpy as np
import pandas as pd

import stressrank
from stressrank.io.proteins import read_proteins, write_fasta
from support.archive import serving
from support.pipeline import run
from support.simulated import command
from support.species import diverged, write_reference


def test_a_proteome_is_ranked_from_a_folder_and_a_preset(study, tmp_path):
    cress = write_reference(study, tmp_path / "cress")
    moss = write_reference(study, tmp_path / "served/moss", seed=1)
    for name in ("features.tsv", "gene_names.tsv", "terms.tsv"):
        (moss / name).unlink()
    given = ["--proteins", study / "proteins.faa", "--reference", "cress,moss.yaml", "--preset_cache", "cache"]
    given += ["--terms", study / "terms.tsv"]
    with serving() as server:
        server.files |= {path.name: path.read_bytes() for path in moss.iterdir()}
        sources = ", ".join(f"{path.stem}: {{url: 'http://{server.host}/vol1/{path.name}'}}" for path in moss.iterdir())
        (tmp_path / "moss.yaml").write_text(f"files: {{{sources}}}")
        done = run(tmp_path, *given)
    assert done.ran("SEARCH") == {"cress", "moss"}
    files = {"proteins": study / "proteins.faa", "terms": study / "terms.tsv"}
    by_python = stressrank.rank(**files, reference=[moss, cress])["drought"].ranking
    ranking = done.table("drought/ranking.tsv")
    pd.testing.assert_series_equal(ranking["score"], by_python["score"], check_index_type=False)

    rng = np.random.default_rng(0)
    own = read_proteins(study / "proteins.faa").sequences.values()
    write_fasta({f"new{n}": diverged(letters, 0.1, rng) for n, letters in enumerate(own)}, tmp_path / "new.faa")
    applied = run(tmp_path / "applied", "--model", done.results / "model", "--proteins", tmp_path / "new.faa")
    printed = command("predict", "--model", done.results / "model", "--proteins", tmp_path / "new.faa").stdout
    predicted = pd.read_csv(io.StringIO(printed), sep="\t", index_col=0)["drought_score"]
    assert np.allclose(applied.table("drought/ranking.tsv")["score"][predicted.index], predicted, atol=1e-6)

    # A change inside the folder is seen, and repeats no search.
    labels = (cress / "labels.tsv").read_text().splitlines()
    (cress / "labels.tsv").write_text("\n".join([labels[0], *labels[9:]]))
    again = run(tmp_path, *given, "-resume")
    assert "RANK" in again.ran() and not {"SEARCH", "FETCH_PRESET"} & again.ran()
    assert not again.table("drought/ranking.tsv")["score"].equals(ranking["score"])
