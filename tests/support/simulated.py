"""The simulated study as evidence, and a saved model of it, made by the commands that the pipeline calls."""

import pandas as pd
from click.testing import CliRunner

from stressrank.cli.main import main
from stressrank.io.gene_counts import as_count_table
from stressrank.io.samples import read_sheet


def command(*arguments, status=0):
    """Runs a `stressrank` command. A traceback always fails the test."""
    result = CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def read_result(path):
    """A table with its types, from the Parquet file that a step writes beside it."""
    return pd.read_parquet(path.with_suffix(".parquet"))


def typed_inputs(sheet, counts, folder):
    """The options that give a clean sample sheet and count table to a step, as the check would write them."""
    (folder / "typed").mkdir(parents=True, exist_ok=True)
    read_sheet(sheet).save(folder / "typed/samples.json")
    table = pd.read_csv(counts, sep="," if counts.suffix == ".csv" else "\t", index_col=0)
    as_count_table(table).to_parquet(folder / "typed/counts.parquet")
    return ["--samples", folder / "typed/samples.json", "--counts", folder / "typed/counts.parquet"]


def checked_counts(folder):
    return ["--samples", folder / "samples.json", "--counts", folder / "counts.parquet"]


def proteins_options(folder):
    """Aligns the checked proteins, and gives their layer's options."""
    references = ["--references", folder / "references.faa"]
    command("homology", "--proteins", folder / "proteins.faa", *references, "-o", folder / "hits.parquet")
    return ["--sequences", folder / "proteins.faa", *references, "--hits", folder / "hits.parquet"]


def make_layers(study, folder, labels=None):
    """Checks the study into `folder`, and gives its layers' folders."""
    counts = ["--input", study / "samples_for_counts.csv", "--counts", study / "counts.tsv"]
    known = ["--labels", labels or study / "labels.tsv"]
    command("check", *counts, *known, "--proteins", study / "proteins.faa", "--outdir", folder)
    command("de", *checked_counts(folder), "--cpus", 1, "--outdir", folder)
    inputs = {
        "genomic": ["--features", study / "features.tsv", "--features", study / "eqtl.txt"],
        "interactions": ["--ppi", study / "string_links.txt", "--ppi_aliases", study / "string_aliases.txt"],
        "expression": ["--de_table", folder / "de_tolerant.tsv", "--de_table", folder / "de_sensitive.tsv"],
        "terms": ["--terms", study / "terms.tsv"],
        "proteins": proteins_options(folder),
    }
    for name, own in inputs.items():
        command("layer", name, "--genes", folder / "genes.txt", *own, "--outdir", folder / name)
    return {name: folder / name for name in inputs}


def layer_options(layers):
    return [f"--layer={folder}" for folder in layers]


def make_model(checked, layers, folder, stresses=("drought",), folds=3):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "quick.yaml").write_text(f"learning: {{folds: {folds}, repeats: 1}}")
    shared = ["--labels", checked / "labels.json", "--protocol", folder / "quick.yaml", "--outdir", folder]
    command("folds", *shared, *layer_options(layers))
    for stress in stresses:
        command(
            "rank",
            "--stress",
            stress,
            *shared,
            *layer_options(layers),
            "--folds",
            folder / "folds.parquet",
            "--cpus",
            1,
        )
    command(
        *("save-model", "--labels", checked / "labels.json", *layer_options(layers), "--scorers", folder / "_scorers"),
        *(
            "--genes",
            checked / "genes.txt",
            "--references",
            checked / "references.faa",
            "--protocol",
            checked / "evidence.json",
            "--simulated",
            True,
            "--outdir",
            folder / "model",
        ),
    )
    return folder / "model"


def rank_from_files(folder, **files):
    """Checks files given by parameter, makes their layers and ranks for drought. Gives the stress's folder."""
    command("check", *(f"--{name}={path}" for name, path in files.items()), "--outdir", folder)
    kinds = {"features": "genomic", "terms": "terms", "de_table": "expression"}
    inputs = {kinds[name]: [f"--{name}={path}"] for name, path in files.items() if name in kinds}
    if "proteins" in files:
        inputs["proteins"] = proteins_options(folder)
    for name, own in inputs.items():
        command("layer", name, "--genes", folder / "genes.txt", *own, "--outdir", folder / name)

    (folder / "quick.yaml").write_text("learning: {repeats: 1}")
    shared = ["--labels", folder / "labels.json", "--protocol", folder / "quick.yaml", "--outdir", folder]
    shared += layer_options(folder / name for name in inputs)
    families = ["--families", folder / "families.parquet"] if "families" in files else []
    command("folds", *shared, *families)
    command("rank", "--stress", "drought", *shared, "--folds", folder / "folds.parquet", "--cpus", 1)
    return folder / "drought"
