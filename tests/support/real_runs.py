"""The inputs of the rice and cabbage runs, for tests and benchmarks."""

from support.machine import real_data

RICE_FILES = {
    "labels": "labels.tsv",
    "input": "samples.csv",
    "counts": "counts.tsv.gz",
    "features": "rice_features_v2.csv",
    "id_map": "RAP-MSU.txt.gz",
    "ppi": "ppi_prin.tsv.gz",
    "terms": "terms.tsv.gz",
    "families": "families.tsv.gz",
}


def rice_inputs():
    files = [f"--{name}={real_data('rice') / file}" for name, file in RICE_FILES.items()]
    return [*files, "--stress", "drought", "--drop_features", "class"]


def cabbage_inputs():
    return ["--labels", real_data("cabbage") / "labels.tsv", "--proteins", real_data("cabbage") / "proteins.faa"]


def rice_from_arabidopsis(changed_in=None):
    """`changed_in` is a folder that holds another copy of the reference."""
    reference = changed_in / "arabidopsis" if changed_in else real_data("arabidopsis")
    return ["--reference", reference, "--orthologs", real_data("orthologs") / "rice_arabidopsis.tsv.gz"]
