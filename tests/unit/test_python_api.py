import json
import re
import shutil

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import stressrank
from stressrank.io.proteins import read_proteins
from support.machine import ROOT, need_program, sh
from support.peers import read
from support.pipeline import quick_protocol
from support.simulated import command


def documented(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))


@pytest.fixture(scope="module")
def manual(study, tmp_path_factory):
    """The folder in which the manual's Python ran, and the names that it made."""
    folder = tmp_path_factory.mktemp("python")
    shutil.copy(study / "labels.tsv", folder / "known_genes.tsv")
    shutil.copy(study / "proteins.faa", folder)
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(documented("python"), names)
    return folder, names


def test_the_manuals_python_ranks_saves_and_predicts_as_the_command_does(manual):
    folder, names = manual
    ranking = names["result"]["drought"].ranking
    assert len(ranking) == 600 and len(names["candidates"]) == 10
    assert names["scores"]["drought_score"].to_dict() == pytest.approx(ranking["score"].to_dict())
    printed = command("predict", "--model", folder / "results/model", "--proteins", folder / "proteins.faa").stdout
    assert printed.splitlines()[0].split("\t")[1:] == names["scores"].columns.tolist()
    assert "from Python" in (folder / "results/report.html").read_text()


def test_the_manuals_r_reads_the_results(manual):
    need_program("Rscript")
    folder, names = manual
    printed = sh("Rscript", "-e", documented("r") + "cat(candidates$gene_id)", cwd=folder)
    assert printed.split() == names["candidates"].index.tolist()


def test_saving_overwrites_nothing(manual, tmp_path):
    folder, names = manual
    with pytest.raises(stressrank.InputError, match="is not empty"):
        names["result"].save(folder)
    assert names["result"].save(tmp_path).read_bytes() == (folder / "results/report.html").read_bytes()


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    names = {}
    for cell in json.loads((ROOT / "docs/example.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    unlabelled = names["drought"].ranking.query("known == 0")
    assert roc_auc_score(unlabelled.index.isin(read("example/planted.tsv").index), unlabelled["score"]) > 0.7
    assert names["scores"]["drought_predicted"].tolist() == ["no call"]


def test_data_frames_give_what_their_files_do(study, tmp_path):
    sheet = pd.read_csv(study / "samples_for_counts.csv", index_col=0).query("study == 'sim1'")
    sheet.to_csv(tmp_path / "samples.csv")
    files = {name: study / f"{name}.tsv" for name in ("labels", "counts", "features", "terms")}
    from_files = stressrank.rank(
        **files, input=tmp_path / "samples.csv", proteins=study / "proteins.faa", protocol=quick_protocol(tmp_path)
    )
    from_frames = stressrank.rank(
        labels=pd.read_csv(files["labels"], sep="\t").sample(frac=1, random_state=0),
        input=sheet,
        counts=read(files["counts"]).rename_axis(None),
        features=[read(files["features"])],
        terms=read(files["terms"])["term"],
        proteins=read_proteins(study / "proteins.faa").sequences,
        protocol=quick_protocol(tmp_path),
    )
    pd.testing.assert_frame_equal(from_frames["drought"].ranking, from_files["drought"].ranking)


def test_faults_are_raised_together_and_reads_are_left_to_the_pipeline(study, write):
    with pytest.raises(stressrank.InputError, match=r"(?s)Did you mean drought.*\nterms.tsv: 0 of"):
        stressrank.rank(
            labels=study / "labels.tsv",
            stress="drougth",
            features=study / "features.tsv",
            terms=pd.DataFrame({"gene_id": ["AT1G01010"], "term": ["PF00001"]}),
        )
    with pytest.raises(stressrank.InputError, match="features: there is no file"):
        stressrank.rank(labels=study / "labels.tsv", features="nosuch.tsv")
    sheet = write("sample,condition,fastq_1\n" + "".join(f"s{n},{c},{n}.fq\n" for n, c in enumerate(["CK", "dry"] * 2)))
    with pytest.raises(stressrank.InputError, match="names reads"):
        stressrank.rank(labels=study / "labels.tsv", input=sheet)
