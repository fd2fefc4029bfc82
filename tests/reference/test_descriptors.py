import numpy as np
import pandas as pd
import pytest

from stressrank.io.proteins import read_proteins, write_fasta
from support.machine import real_data
from support.peers import ifeature_name, ifeature_omega

FORMS = [
    ("AAC", False),
    ("DPC", True),
    ("TPC", False),
    ("CKSAAP", False),
    ("CKSAAP", True),
    ("DDE", False),
    ("CTD", False),
]


@pytest.mark.parametrize(("kind", "counts"), FORMS)
def test_descriptors_equal_ifeatureomegas(cli, tmp_path, kind, counts):
    proteins = read_proteins(real_data("cabbage") / "proteins.faa").sequences
    write_fasta(dict(list(proteins.items())[::40]), fasta := tmp_path / "proteins.faa")
    cli("descriptors", "--proteins", fasta, "--kind", kind, *["--counts"] * counts, "-o", tmp_path / "ours.parquet")
    theirs, _ = ifeature_omega(fasta, ifeature_name(kind, counts), tmp_path / "theirs.npy")
    np.testing.assert_allclose(pd.read_parquet(tmp_path / "ours.parquet").iloc[:, 1:], theirs, rtol=1e-5, atol=1e-6)
