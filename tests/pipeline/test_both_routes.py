"""The pipeline and `stressrank.rank` give the same results."""

import json

import pandas as pd

import stressrank
from support.peers import read
from support.pipeline import quick_protocol, run

FILES = {
    "labels": "labels.tsv",
    "input": "samples_for_counts.csv",
    "counts": "counts.tsv",
    "features": "features.tsv",
    "ppi": "string_links.txt",
    "ppi_aliases": "string_aliases.txt",
    "terms": "terms.tsv",
    "proteins": "proteins.faa",
    "go_annotations": "go_annotations.tsv",
    "go_obo": "go.obo",
    "regions": "eqtl.txt",
}


def test_every_table_is_the_same_by_both_routes(study, tmp_path):
    given = {name: study / file for name, file in FILES.items()}
    given["gene_names"] = tmp_path / "names.csv"
    given["gene_names"].write_text("gene_id,symbol,description\nSim000010,ABC1,a transporter\n")
    given["protocol"] = quick_protocol(tmp_path, "study: {seeds: 1, control_seeds: 1, comparison: {models: logistic}}")
    by_pipeline = run(tmp_path, *(f"--{name}={path}" for name, path in given.items())).results
    by_python = stressrank.rank(**given).save(tmp_path / "python").parent

    files, again = (json.loads((own / "pipeline_info/files.json").read_text()) for own in (by_pipeline, by_python))
    assert files == again and (by_python / "drought/ranking.tsv").exists()
    for name in (name for name in files if name.endswith(".tsv")):
        pd.testing.assert_frame_equal(read(by_pipeline / name), read(by_python / name), obj=name)
