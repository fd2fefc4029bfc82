import pytest

from stressrank.errors import InputError
from stressrank.io.samples import read_sheet
from stressrank.io.tables import write_table
from stressrank.sources.expression.design import plan_designs


def sheet(write, header, *rows, **options):
    lines = [f"s{number},{row}" for number, row in enumerate(rows)]
    return read_sheet(write("\n".join([f"sample,{header}", *lines]), "samples.csv"), **options)


def test_names_of_results_follow_groups_and_treatments(write):
    rows = [f"{group},{condition}" for group in "ab" for condition in ("Control", "control", "heat", "salt stress")]
    designs, _ = plan_designs(sheet(write, "group,condition", *rows))
    assert [contrast.name for design in designs for contrast in design.contrasts] == [
        *("de_a_heat", "de_a_salt_stress", "de_b_heat", "de_b_salt_stress"),
        *("interaction_heat", "interaction_salt_stress"),
    ]


def test_condition_confounded_with_study_is_refused_with_its_cross_table(write):
    with pytest.raises(InputError, match=r"(?s)cannot be told apart from that of study.*A +2 +0.*B +0 +2"):
        plan_designs(sheet(write, "study,condition", "A,control", "A,control", "B,drought", "B,drought"))


def test_one_against_one_is_refused(write):
    with pytest.raises(InputError, match="no replicates"):
        plan_designs(sheet(write, "condition", "control", "drought"))


def test_groups_nested_in_studies_still_give_the_interaction(write):
    rows = [f"{pair},{condition}" for pair in ("A,sensitive", "B,tolerant") for condition in ("control", "dry")] * 2
    designs, _ = plan_designs(sheet(write, "study,group,condition", *rows))
    assert designs[-1].matrix.columns.tolist() == ["intercept", "study=B", "condition=dry", "interaction:condition=dry"]


def test_blocks_coded_as_numbers_are_categories_and_measurements_are_slopes(write):
    rows = [f"{batch},{7 + (n * n % 7) / 10},{'control' if n % 2 else 'dry'}" for n, batch in enumerate("11223312")]
    designs, _ = plan_designs(sheet(write, "block,RNA quality,condition", *rows, covariates=["block", "RNA quality"]))
    assert designs[0].matrix.columns.tolist() == ["intercept", "block=2", "block=3", "RNA quality", "condition=dry"]


def test_a_sheet_from_a_download_tool_merges_runs_and_defaults_to_auto(write):
    text = "sample,fastq_1,fastq_2,run_accession,extra,condition\n"
    text += "x,a1,a2,SRR000001,?,control\nx,b1,b2,SRR000002,?,control\n"
    read = read_sheet(write(text))
    assert read.samples.index.tolist() == ["x"]
    assert read.runs[["accession", "strandedness"]].to_numpy().tolist() == [["", "auto"]] * 2


def test_all_faults_of_a_sheet_come_at_once(write):
    text = "sample,condition,fastq_1,fastq_2,accession,strandedness\na,wet,,x.fq,,\nb,wet,./x.fq,,,\nc,dry,c.fq,,,rf\n"
    with pytest.raises(InputError) as caught:
        read_sheet(write(text))
    expected = [
        "line 2: fastq_2 is given without",
        "line 3: these reads are named twice",
        "line 4: strandedness",
        "--control",
    ]
    assert all(part in message for part, message in zip(expected, caught.value.args, strict=True))


def test_signed_values_survive_the_checked_sheet(write, tmp_path):
    rows = [f"{-1.5 + n * n / 10},{'+water' if n % 2 else '-water'}" for n in range(6)]
    given = sheet(write, "potential,condition", *rows, control="+water", covariates=["potential"])
    write_table(given.samples.reset_index(), tmp_path / "checked.tsv")
    assert read_sheet(tmp_path / "checked.tsv", "+water", ["potential"]).samples.equals(given.samples)


def test_names_that_are_not_utf8_are_refused(write):
    with pytest.raises(InputError, match="is not UTF-8"):
        read_sheet(write("sample,condition\na,control\nb,4°C\n".encode("cp1252")))
