import numpy as np
import pandas as pd
import pytest

from stressrank.core.blocks import Columns
from stressrank.io.findings import Findings
from stressrank.io.ids import GeneIndex
from stressrank.io.stress_names import stresses_named_in
from stressrank.sources.expression.source import Expression

GENES = [f"gene{number}" for number in range(200)]


@pytest.fixture
def tables(tmp_path):
    """The first gene rises in every drought study, and the second in one. The third is missing from half."""
    rng = np.random.default_rng(0)
    paths = []
    for number, treatment in enumerate(["drought", "NaCl", "PEG"] * 10):
        table = pd.DataFrame({"log2FoldChange": rng.normal(0, 0.3, 200), "padj": 0.5}, pd.Index(GENES, name="gene_id"))
        if treatment != "NaCl":
            table.iloc[[0, 2] if number else [0, 1, 2]] = [3.0, 0.001]
        paths.append(tmp_path / f"GSE{number}_{treatment}.tsv")
        table.drop(GENES[2:3] if number % 2 else []).to_csv(paths[-1], sep="\t")
    return paths


def columns_of(source):
    return source.layer(GeneIndex(GENES), Findings()).block(Columns).table


def test_thirty_studies_become_a_few_columns_for_each_stress(tables):
    table = columns_of(Expression(de_table=tables))
    assert len(table.columns) == 8
    assert table["share_of_studies_up_drought"][:4].tolist() == [1, 1 / 20, 1, 0]
    assert table["median_log2_fold_change_drought"][0] == 3 and not table["share_of_studies_up_salt"].any()
    assert set(table["mean_response_drought"].nlargest(2).index) == {0, 2}


def test_a_few_studies_and_the_papers_protocols_keep_their_own_columns(tables):
    assert "log2_fold_change_GSE0_drought" in columns_of(Expression(de_table=tables[:6]))
    assert len(columns_of(Expression(de_table=tables, summarise=False)).columns) == 90


@pytest.mark.parametrize(
    ("name", "stresses"),
    [
        ("leaf_NaCl200_vs_mock", ["salt"]),
        ("Heat+Mannitol", ["drought", "heat"]),
        ("water-deficit", ["drought"]),
        ("sheath_vs_water", []),
        ("wheat_shoot", []),
    ],
)
def test_a_name_gives_its_stresses_by_whole_words(name, stresses):
    assert stresses_named_in(name) == stresses
