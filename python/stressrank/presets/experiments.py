"""Known stress genes from a GO annotation file (GAF), where an experiment is the evidence."""

import csv
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.files import open_text
from stressrank.presets.sources import Experiments

_COLUMNS = {2: "symbol", 3: "relation", 4: "term", 6: "code", 10: "synonyms", 13: "date"}
# GO's codes for experiments, strongest first. High-throughput ones are left out, since they list genes wholesale.
_EVIDENCE = {"IMP": "mutant", "IGI": "mutant", "IDA": "assay", "IPI": "assay", "EXP": "assay", "IEP": "expression"}


def labels_from_experiments(path: Path, wanted: Experiments) -> pd.DataFrame:
    """A row for each gene, stress, year and kind of evidence. The year is that of the annotation's last edit."""
    stress_of_term = {term: stress for stress, terms in wanted.terms.items() for term in terms}
    with open_text(path) as text:
        lines = csv.reader(text, delimiter="\t", quoting=csv.QUOTE_NONE)
        cells = [line for line in lines if len(line) > max(_COLUMNS) and line[4] in stress_of_term]
    rows = pd.DataFrame([[line[place] for place in _COLUMNS] for line in cells], columns=list(_COLUMNS.values()))
    rows = rows[rows["code"].isin(_EVIDENCE) & ~rows["relation"].astype("str").str.contains("NOT")]
    if rows.empty:
        raise InputError(f"{path.name} has no experiment for any of the preset's GO terms. Is it a GAF file?")

    names = rows["symbol"] + "|" + rows["synonyms"]
    labels = pd.DataFrame(
        {
            "gene_id": names.str.upper().str.findall(wanted.gene),
            "symbol": rows["symbol"],
            "stress": rows["term"].map(stress_of_term),
            "year": rows["date"].str[:4],
            "evidence": rows["code"].map(_EVIDENCE),
        }
    )
    return labels.explode("gene_id").dropna().drop_duplicates()
