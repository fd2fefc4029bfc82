"""The layer of domains and other annotation terms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from stressrank.errors import InputError
from stressrank.io.ids import GeneIndex
from stressrank.io.layers import SURELY_CONSTANT, Layer, Links
from stressrank.io.terms import read_terms


def terms_layer(paths: Sequence[Path], index: GeneIndex) -> Layer:
    joined, matches = [], []
    for path in paths:
        terms = read_terms(path, index)
        pairs, match = index.join(terms["gene_id"], path.name)
        own = pairs.assign(term=terms["term"].iloc[pairs["row"]].array)[["gene", "term"]].drop_duplicates()
        if len(index) >= SURELY_CONSTANT and len(own) == len(index) * own["term"].nunique():
            raise InputError(f"{path.name} gives every gene the same terms, so it is no evidence. Leave it out.")
        joined.append(own)
        matches.append(match)
    annotated = pd.concat(joined).drop_duplicates()
    codes, names = pd.factorize(annotated["term"], sort=True)
    matrix = sparse.csr_array(
        (np.ones(len(codes), np.float32), (annotated["gene"], codes)), shape=(len(index), len(names))
    )
    count = pd.Series(matrix.sum(axis=1), dtype=float)
    columns = pd.DataFrame({"term_count": count.where(count > 0)})
    return Layer("terms", columns, Links(matrix, names.tolist()), matches)
