"""A new source is one module and one line in the registry. All else follows from those."""

import json
import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest

from support.machine import ROOT, sh
from support.peers import read
from support.pipeline import copy_of_checkout, quick_protocol, run

TOYS = ["toy_columns", "toy_sets", "toy_network", "toy_vectors", "toy_hits"]
GENES = pd.Series([f"g{number}" for number in range(300)], name="gene_id")
RANK_WITH_EACH = """
import json, sys, stressrank
aurocs = {}
for toy in [None, *sys.argv[1:]]:
    given = {toy: f"{toy}.csv"} if toy else {}
    result = stressrank.rank(labels="labels.csv", features="noise.csv", protocol="quick.yaml", **given)
    aurocs[toy or "none"] = result["drought"].metrics["auroc"].iloc[0]
print(json.dumps(aurocs))
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    checkout = copy_of_checkout(tmp_path_factory.mktemp("checkout") / "stressrank")
    sources = checkout / "python/stressrank/sources"
    shutil.copy(ROOT / "tests/support/toy_sources.py", sources / "toys.py")
    with (sources / "registry.py").open("a") as registry:
        registry.write("from stressrank.sources.toys import *\n")
        registry.write("SOURCES += [ToyColumns, ToySets, ToyNetwork, ToyVectors, ToyHits]\n")
    sh(checkout / "update-parameters")
    return checkout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each toy's file marks the known genes, with some noise, and in a way that only its own type can show."""
    folder = tmp_path_factory.mktemp("toys")
    rng = np.random.default_rng(0)
    known = rng.permutation(len(GENES)) < 50
    marked = known ^ (rng.random(len(GENES)) < 0.08)

    def among_alike(options):
        """For each gene, a pick that depends on whether it is marked."""
        return np.where(marked, rng.choice(options[marked], len(GENES)), rng.choice(options[~marked], len(GENES)))

    orthologues = np.where(marked, "dry", "salty") + GENES
    tables = {
        "labels": pd.DataFrame({"stress": "drought"}, GENES[known]),
        "noise": pd.DataFrame({"noise": rng.normal(size=len(GENES))}, GENES),
        "toy_columns": pd.DataFrame({"level": 3 * marked + rng.normal(size=len(GENES))}, GENES),
        "toy_sets": pd.DataFrame({"pathway": rng.integers(5, size=len(GENES)) + 5 * marked}, GENES),
        "toy_network": pd.concat([pd.DataFrame({"partner": among_alike(GENES)}, GENES) for _ in range(3)]),
        "toy_vectors": pd.DataFrame(rng.normal(size=(len(GENES), 12)) + marked[:, None], GENES).add_prefix("v"),
        "toy_hits": pd.DataFrame(
            {"orthologue": orthologues.to_numpy(), "stress": np.where(marked, "drought", "salt"), "likeness": 0.6},
            GENES,
        ),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv")
    quick_protocol(folder)
    return folder


def test_a_source_of_each_type_lifts_the_known_genes_from_python(checkout, folder):
    environment = os.environ | {"PYTHONPATH": str(checkout / "python")}
    aurocs = json.loads(sh(sys.executable, "-c", RANK_WITH_EACH, *TOYS, cwd=folder, env=environment))
    assert aurocs.pop("none") < 0.62
    assert min(aurocs.values()) > 0.8, aurocs


def test_they_reach_the_schema_and_the_manual(checkout):
    assert "| `--toy_ceiling` | The highest level that counts. | 100 |" in (checkout / "docs/parameters.md").read_text()


def test_the_pipeline_checks_them_learns_from_them_and_applies_the_saved_model(checkout, folder):
    command = [checkout / "run"]
    evidence = ["--features", "noise.csv", *(f"--{toy}={toy}.csv" for toy in TOYS), "--toy_ceiling", 2.5]
    (folder / "other_genes.csv").write_text("gene_id,pathway\nx1,a\nx2,b\n")
    faulty = ["--labels", "labels.csv", "--features", "noise.csv", "--toy_sets", "other_genes.csv", "--toy_ceiling", 1]
    # With a configuration of the user's, it is the pipeline's own check that speaks.
    (folder / "empty.config").touch()
    stopped = run(folder, *faulty, "-c", "empty.config", command=command, succeeds=False)
    assert "other_genes.csv" in stopped.output and "--toy_ceiling needs --toy_columns" in stopped.output
    assert stopped.ran() == {"CHECK_INPUTS"}

    done = run(folder, "--labels", "labels.csv", *evidence, "--protocol", "quick.yaml", command=command)
    ranking = done.table("drought/ranking.tsv")
    for toy in TOYS:
        by_class = ranking.groupby("known")[f"from_{toy}"].mean()
        assert by_class[1] > by_class[0], toy
    assert done.table("features/gene_table.tsv")["level"].max() == 2.5
    assert "toy pathways (toy_sets.csv)" in (done.results / "report.html").read_text()

    run(folder, "--model", "results/model", *evidence, "--outdir", "applied", command=command)
    applied = read(folder / "applied/drought/ranking.tsv")
    np.testing.assert_allclose(applied["score"][ranking.index], ranking["score"], atol=1e-6)
