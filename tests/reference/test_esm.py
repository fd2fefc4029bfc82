import json
from pathlib import Path

import numpy as np

from stressrank.io.proteins import write_fasta


def test_embeddings_equal_those_of_transformers(cli, tmp_path):
    """The file has every tenth number from benchmarks/esm_reference.py, with transformers 5.27."""
    expected = json.loads(Path(__file__).with_name("esm2_t6_8M.json").read_text())
    write_fasta(dict(enumerate(expected)), tmp_path / "proteins.faa")
    cli("fetch-esm", "--name", "facebook/esm2_t6_8M_UR50D", "--outdir", tmp_path / "esm")
    cli("embed", "--proteins", tmp_path / "proteins.faa", "--model", tmp_path / "esm", "--outdir", tmp_path)
    ours = np.load(tmp_path / "embeddings.npz")["vectors"]
    np.testing.assert_allclose(ours[:, ::10], list(expected.values()), atol=1e-3)
