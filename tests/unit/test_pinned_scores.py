"""The scores on the simulated study, which only a change to the method may move.

After such a change, write them anew with: PYTHONPATH=python python tests/unit/test_pinned_scores.py
"""

import tempfile
from pathlib import Path

import pandas as pd
import pytest

import stressrank
from stressrank.simulate.study import write_study

PINNED = Path(__file__).with_name("pinned_scores.tsv")
TABLES = {"features": ["features.tsv", "eqtl.txt"]}
EVERYTHING = TABLES | {
    "input": "samples_for_counts.csv",
    "counts": "counts.tsv",
    "ppi": "string_links.txt",
    "ppi_aliases": "string_aliases.txt",
    "terms": "terms.tsv",
    "proteins": "proteins.faa",
}
# Each run's files, and its protocol's `learning`.
RUNS = {
    "everything": (EVERYTHING, "repeats: 2"),
    "tables": (TABLES, "repeats: 1"),
    "among_labelled": ({"proteins": "proteins.faa", "terms": "terms.tsv"}, "repeats: 1, background: labelled"),
    "forest": (TABLES, "repeats: 1, model: forest, balancing: undersampling"),
}


def scores(name, study, folder):
    files, learning = RUNS[name]
    given = {
        parameter: [study / one for one in own] if isinstance(own, list) else study / own
        for parameter, own in files.items()
    }
    protocol = folder / "protocol.yaml"
    protocol.write_text(f"learning: {{folds: 3, {learning}}}\nexpression: {{min_network_samples: 8}}")
    result = stressrank.rank(labels=study / "labels.tsv", protocol=protocol, **given)
    return result["drought"].ranking["score"].sort_index()


@pytest.mark.parametrize("name", RUNS)
def test_scores_are_as_pinned(name, study, tmp_path):
    pinned = pd.read_csv(PINNED, sep="\t", index_col="gene_id")[name]
    differences = (scores(name, study, tmp_path) - pinned).abs()
    assert differences.count() == 600
    # Processors round the proteins' principal components differently, which moves a few of the trees' splits.
    assert differences.mean() < (0.008 if "proteins" in RUNS[name][0] else 1e-4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_study(Path(scratch), 1, replicates=4, reads=False)
        table = pd.DataFrame({name: scores(name, Path(scratch), Path(scratch)) for name in RUNS})
    table.to_csv(PINNED, sep="\t", float_format="%.6f")
