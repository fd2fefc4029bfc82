import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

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
    "a total": CLEAN + "Total,1242,2.25\n",
    "a sentence under it": CLEAN + "Source: the rice genome project,,\n",
    "its header again": CLEAN.replace("g3", "gene_id,length,weight\ng3"),
    "full-width digits": CLEAN.replace("1200", "\uff11\uff12\uff10\uff10"),
    "a long comment": "# " + "x" * 500_000 + "\n" + CLEAN,
    "a long title": "x" * 500_000 + ",,\n" + CLEAN,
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
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        (CLEAN.replace("weight", "dur\u00e9e").encode("cp1252"), "not UTF-8 text. Save it as 'CSV UTF-8'"),
        ("gene_id,a\ng1,\u0663\n", "is not a number"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_features(write(content))


def workbook(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


ROWS = [line.split(",") for line in CLEAN.split()]


@pytest.mark.parametrize("notes", [{"README": [["note"], ["v2"]]}, {"Sheet2": [["Taken from the paper's table 2"]]}])
def test_a_sheet_of_notes_is_left_out_whatever_the_file_is_called(tmp_path, notes):
    workbook(tmp_path / "genes.txt", **notes, data=ROWS)
    assert read_features(tmp_path / "genes.txt")[0].to_dict() == EXPECTED


def test_two_sheets_of_data_a_stray_cell_and_a_plain_zip_are_named(tmp_path):
    workbook(path := tmp_path / "genes.xlsx", leaf=ROWS, root=ROWS)
    with pytest.raises(InputError, match="data on the sheets leaf, root"):
        read_features(path)
    book = workbook(path, leaf=ROWS)
    book["leaf"]["XFD1048576"].number_format = "0.0"
    book.save(path)
    assert read_features(path)[0].to_dict() == EXPECTED
    book["leaf"]["XFD1048576"] = "x"
    book.save(path)
    with pytest.raises(InputError, match="stray cell at XFD1048576"):
        read_features(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("genes.csv", CLEAN)
    with pytest.raises(InputError, match="not a workbook"):
        read_features(path)


@pytest.mark.parametrize(
    ("line", "message"),
    [(b"g1,1\n", "over 2,000,000 lines"), (b"g", "line of over 8 MB"), (b"g" * 999 + b"\n", "over 150 times")],
    ids=["many lines", "one line", "long lines"],
)
def test_a_file_that_unpacks_to_two_gigabytes_is_refused(write, line, message):
    member = gzip.compress(line * (20_000_000 // len(line)))
    with pytest.raises(InputError, match=message):
        read_features(write(member * 100, "genes.csv.gz"))


def test_an_infinite_value_is_as_large_as_the_largest(write):
    assert read_features(write("gene_id,a\ng1,Inf\ng2,3\ng3,-1\n"))[0]["a"].tolist() == [3, 3, -1]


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
    values = np.random.default_rng(0).normal(size=(5, 2)).astype(np.float32)
    genes = ["=1+1", odd, "c", "d", "e"]
    write_matrix(genes, ["x", "y"], values.__getitem__, path := tmp_path / "new" / name)
    is_text = name != "out.parquet"
    table = pd.read_csv(path, sep="," if name == "out.csv" else "\t") if is_text else pd.read_parquet(path)
    assert table["gene_id"].tolist() == ["'" * is_text + genes[0], *genes[1:]]
    assert np.array_equal(table[["x", "y"]].to_numpy(np.float32), values)
