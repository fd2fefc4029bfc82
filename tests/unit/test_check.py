import json

import pytest

from support.machine import real_data


def check(cli, tmp_path, *arguments, status=0):
    output = cli("check", *arguments, "--outdir", tmp_path / "checked", status=status)
    return output if status else json.loads((tmp_path / "checked" / "plan.json").read_text())


def notes(tmp_path):
    return " ".join(json.loads((tmp_path / "checked" / "findings.json").read_text())["notes"])


def test_every_problem_is_reported_at_once(cli, study, write, tmp_path):
    output = check(
        cli,
        tmp_path,
        *("--input", study / "samples_for_counts.csv", "--counts", study / "counts.tsv"),
        *("--labels", study / "labels.tsv", "--stress", "drougth", "--ppi", study / "string_links.txt"),
        *("--features", write("id,a\nSim000010,high\n"), "--terms", write("AT1G01010,GO:1\n", "terms.csv")),
        *("--protocol", write("learning: {fold: 3}\nreads: {trimmer: cutadapt}", "mine.yaml")),
        status=1,
    )
    for part in (
        "Did you mean drought",
        "--ppi_aliases",
        "'high'",
        "terms.csv: 0 of",
        "mean 'folds'",
        "reads.trimmer",
    ):
        assert part in output


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("Sim000010\nSim000020\n", [], "name its one stress with --stress"),
        ("Sim000010\nSim000020\n", ["--stress", "salt"], "at least 10 are needed"),
        ("x1,salt\nx2,salt\n", [], "another ID system"),
        ("".join(f"Sim000{n}0,salt\n" for n in range(10, 30)), ["--background", "labelled"], "0 other genes"),
        *(
            ("".join(f"Sim000{n}0,salt\n" for n in range(10, 30)) + f"Sim000010,{typo}", [], "Did you mean salt?")
            for typo in ("slat", "salts", "salt shock")
        ),
        ("".join(f"Sim000{n}0,model\n" for n in range(10, 30)), [], "taken by another output folder"),
    ],
)
def test_unusable_labels(cli, study, write, tmp_path, labels, options, message):
    arguments = ["--features", study / "features.tsv", "--labels", write(labels), *options]
    assert message in check(cli, tmp_path, *arguments, status=1)


def test_a_faulty_sheet_hides_no_fault_of_the_counts_or_labels(cli, write, tmp_path):
    inputs = ["--input", write("sample,condition\na,wet\nb,dry\n", "samples.csv")]
    inputs += ["--counts", write("gene,a,b\ng1,1,2\ng1,3,4\n", "counts.csv"), "--labels", write("g1,salt\n")]
    output = check(cli, tmp_path, *inputs, status=1)
    assert all(part in output for part in ("--control", "counts.csv, line 3", "no stress has 10"))


@pytest.mark.parametrize(
    ("parameter", "header", "row"),
    [
        ("features", "gene_id,flat,void", "{0},1,"),
        ("terms", "gene_id,term", "{0},--"),
        ("terms", "gene_id,term", "{0},protein"),
        ("de_table", "gene_id,logFC,FDR", "{0},NA,1"),
        ("ppi", "gene_a,gene_b", "{0},{0}"),
        ("families", "gene_id,family", "{0},one"),
    ],
)
def test_empty_or_constant_evidence_stops_the_run(cli, study, write, tmp_path, parameter, header, row):
    genes = [line.split()[0] for line in (study / "counts.tsv").read_text().splitlines()[1:]]
    table = write("\n".join([header, *map(row.format, genes)]), "flat.csv")
    inputs = ["--labels", study / "labels.tsv", "--proteins", study / "proteins.faa", f"--{parameter}", table]
    assert "Error: flat.csv" in check(cli, tmp_path, *inputs, status=1)


def test_the_check_says_how_it_read_each_file(cli, study, write, tmp_path):
    terms = write("Gene stable ID,Description,Pfam ID\nSim000010,a kinase,PF00069\n", "mart.csv")
    said = cli("check", "--features", study / "features.tsv", "--terms", terms, "--outdir", tmp_path)
    expected = "mart.csv was read as a table of genes' terms. Used: Gene stable ID, Pfam ID. Left out: Description."
    assert expected in said and expected in json.loads((tmp_path / "plan.json").read_text())["readings"]


def test_a_stress_name_never_becomes_a_path(cli, study, write, tmp_path):
    labels = write("".join(f"Sim000{n}0\t../$(x)\n" for n in range(10, 30)))
    (stress,) = check(cli, tmp_path, "--features", study / "features.tsv", "--labels", labels)["stresses"]
    assert stress["name"] == "../$(x)"
    assert stress["id"].replace("_", "").isalnum()


def test_a_one_sample_study_is_set_aside_or_refused_by_name(cli, study, write, tmp_path):
    sheet = write(
        (study / "samples_for_counts.csv").read_text().replace("_1,sim1,sensitive,control", "_1,lone,sensitive,control")
    )
    inputs = ["--input", sheet, "--counts", study / "counts.tsv"]
    assert check(cli, tmp_path, *inputs)["correct_batches"]
    assert "The study lone has one sample" in notes(tmp_path)
    paper = write("expression: {test_corrected_counts: true}", "paper.yaml")
    assert "the study lone has one sample" in check(cli, tmp_path, *inputs, "--protocol", paper, status=1)


def test_one_small_study_skips_correction_and_networks_and_says_why(cli, tmp_path):
    folder = real_data("nivara")
    plan = check(cli, tmp_path, "--input", folder / "samples.csv", "--counts", folder / "counts.tsv.gz")
    assert not plan["correct_batches"] and not plan["network_groups"]
    assert "'BJ89': it has 6 samples" in notes(tmp_path)


def test_yes_or_no_labels_are_one_stress(cli, study, write, tmp_path):
    labels = write("gene_id,label\n" + "".join(f"Sim000{n}0,{n % 2}\n" for n in range(10, 50)))
    inputs = ["--features", study / "features.tsv", "--labels", labels]
    assert "name its one stress" in check(cli, tmp_path, *inputs, status=1)
    assert check(cli, tmp_path, *inputs, "--stress", "salt")["stresses"] == [
        {"id": "salt", "name": "salt", "deep": False}
    ]


def test_an_accession_beside_counts_is_only_a_record(cli, study, write, tmp_path):
    header, *rows = (study / "samples_for_counts.csv").read_text().split()
    sheet = write("\n".join([f"{header},accession", *(f"{row},GSM{n}" for n, row in enumerate(rows))]))
    assert check(cli, tmp_path, "--input", sheet, "--counts", study / "counts.tsv")["runs"] == []
    assert "not a run such as" in check(cli, tmp_path, "--input", sheet, status=1)
