import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stressrank.errors import InputError
from stressrank.io.features import read_features
from stressrank.io.files import safe_name
from stressrank.io.matrices import write_matrix
from stressrank.io.tables import read_table, write_table

EXPECTED = {"length": {"g1": 1200.0, "g2": 35.0, "g3": 7.0}, "weight": {"g1": 0.5, "g2": -1.25, "g3": 3.0}}
CLEAN = "gene_id,length,weight\ng1,1200,0.5\ng2,35,-1.25\ng3,7,3\n"
SAVED_AS = {
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "German thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\ng2", "\n,,\n\ng2") + ",,\n",
    "title": "Table S1. Genes,,\n\n" + CLEAN,
    "title with a comma": "Rice, under drought\n" + CLEAN,
    "comment": "# made by a tool\n" + CLEAN,
    "other case": CLEAN.replace("gene_id", "Gene ID"),
    "stray spaces": CLEAN.replace(",", " , "),
    "R's empty heading": CLEAN.replace("gene_id", '""'),
    "R's missing heading": CLEAN.replace("gene_id,", ""),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "quoted tabs": "".join("\t".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.split()),
    "no last line end": CLEAN.strip(),
    "ID in the last column": "length,weight,gene_id\n1200,0.5,g1\n35,-1.25,g2\n7,3,g3\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it_gives_the_clean_result(write, form):
    assert read_features(write(SAVED_AS[form]))[0].to_dict() == EXPECTED


def test_gzip_and_xlsx_give_the_clean_result(write, tmp_path):
    pd.read_csv(write(CLEAN)).to_excel(tmp_path / "genes.xlsx", index=False, startrow=2)
    for path in (write(gzip.compress(CLEAN.encode()), "genes.csv.gz"), tmp_path / "genes.xlsx"):
        assert read_features(path)[0].to_dict() == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("gene_id,a\n", "no rows"),
        ("gene_id;a\ng1;1,234\ng2;7\n", "line 2: '1,234' in column 'a' could be a decimal or thousands"),
        ("Title\n\ngene_id,a\ng1,1\n\ng2,kinase\n", "line 6: 'kinase' in column 'a' is not a number"),
        ("gene_id,a\ng1,1\ng2,1,5\ng3,2\n", "line 3: more than 2 cells"),
        ("gene_id,a\ng1,1,5,6\ng2,1\ng3,2\n", "line 2"),
        ("gene_id,a,a\ng1,1,2\n", "two columns are named 'a'"),
        ("gene_id,a\ng1,1\ng1,2\n", "line 3: g1 is also on line 2"),
        ("gene_id,a\n1.01E+08,1\n", "line 2: the ID '1.01E\\+08' was turned into a number or a date"),
        ("gene_id,a\ng1,1\n3-Sep,1\n", "line 3: the ID '3-Sep'"),
        ("g1,1,2\ng2,3,4\n", "no header"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_features(write(content))


def test_a_cut_gzip_file_is_refused(write):
    rows = "".join(f"g{number},{number}\n" for number in range(5000))
    with pytest.raises(InputError, match="cut short"):
        read_features(write(gzip.compress(f"gene_id,a\n{rows}".encode())[:-900], "genes.csv.gz"))


def test_genes_called_na_and_none_stay_genes(write):
    values, _ = read_features(write("gene_id,a\nNA,1\nNone,NA\n007,3\n"))
    assert values.index.tolist() == ["NA", "None", "007"]
    assert values["a"].isna().tolist() == [False, True, False]


def test_text_cannot_become_a_formula_and_reads_back_whole(tmp_path):
    write_table(pd.DataFrame({"gene_id": ["=1+1", "@x", "g"], "-sample": [-1, 2, 3]}), tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == "gene_id\t'-sample\n'=1+1\t-1\n'@x\t2\ng\t3\n"
    assert read_table(tmp_path / "out.tsv").cells.to_dict("list") == {
        "gene_id": ["=1+1", "@x", "g"],
        "-sample": ["-1", "2", "3"],
    }


@given(
    rows=st.lists(st.lists(st.integers(-(10**6), 10**6), min_size=2, max_size=2), min_size=1, max_size=20),
    delimiter=st.sampled_from("\t,;"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from(["", "\ufeff", "Title\n", "# note\n\n"]),
)
def test_any_numbers_survive_any_layout(write, rows, delimiter, line_end, above):
    def cell(number):
        return f"{number / 100:.2f}".replace(".", "," if delimiter == ";" else ".")

    lines = [["gene_id", "a", "b"], *([f"g{i}", *map(cell, row)] for i, row in enumerate(rows))]
    text = above + "".join(delimiter.join(line) + "\n" for line in lines)
    values, _ = read_features(write(text.replace("\n", line_end)))
    assert (values * 100).round().to_numpy().tolist() == rows


@given(st.text(alphabet='ag1,;\t"\n .#', max_size=40))
def test_any_text_gives_a_table_or_a_message(write, text):
    try:
        values, _ = read_features(write(text))
    except InputError as error:
        assert "table.tsv" in str(error)
    else:
        assert values.index.is_unique


@given(st.text(min_size=1))
def test_any_name_becomes_a_plain_word(name):
    word = safe_name(name)
    assert word[0].isalnum() and word.isascii() and all(letter.isalnum() or letter in "._-" for letter in word)


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "out.parquet"])
@pytest.mark.parametrize("odd", ["plain", "a,b", 'a"b'])
def test_a_matrix_written_in_blocks_reads_back_whole(tmp_path, monkeypatch, name, odd):
    monkeypatch.setattr("stressrank.io.matrices._CELLS_PER_BLOCK", 4)
    values, genes = np.random.default_rng(0).normal(size=(5, 2)).astype(np.float32), ["=1+1", odd, "c", "d", "e"]
    write_matrix(genes, ["x", "y"], values.__getitem__, path := tmp_path / "new" / name)
    is_text = name != "out.parquet"
    table = pd.read_csv(path, sep="," if name == "out.csv" else "\t") if is_text else pd.read_parquet(path)
    assert table["gene_id"].tolist() == ["'" * is_text + genes[0], *genes[1:]]
    assert np.array_equal(table[["x", "y"]].to_numpy(np.float32), values)
