"""What users call, on a small and a large simulated study: the pipeline, Python, the command line and the web app.

Usage: benchmarks/run interfaces [pipeline|python|commands|web ...] [--work FOLDER]
"""

import shutil
import sys
import time
from contextlib import chdir

import numpy as np
import pandas as pd
import requests
from proteins import KNOWN, proteome
from sizes import saved_model
from timing import measured, run_steps, stressrank, timed

from stressrank.simulate.study import write_study
from stressrank.sources.proteins.descriptors import DESCRIPTORS
from stressrank.web.queries import LIMITS
from support.peers import read
from support.pipeline import run
from support.species import write_reference
from support.web import served

GENES = {"small": 600, "large": 12_000}
COUNTS = "--input samples_for_counts.csv --counts counts.tsv"
# In this order, since later ones use earlier results.
RUNS = {
    "counts without labels": f"{COUNTS} --outdir counted",
    "a finished table": "--labels labels.tsv --de_table counted/expression/de_tolerant.tsv",
    "round GWAS peaks": "--labels labels.tsv --gwas gwas.csv --gff genes.tsv --features features.tsv --terms terms.tsv",
    "a reference, no labels": "--reference cress --proteins proteins.faa",
    "proteins only": "--labels labels.tsv --proteins proteins.faa --outdir trained",
    "the same, resumed": "--labels labels.tsv --proteins proteins.faa --outdir trained -resume",
    "a saved model": "--model trained/model --proteins proteins.faa --outdir applied",
}
# Each is a new process, in the study's folder.
CALLS = {
    "tables": "rank(labels='labels.tsv', features='features.tsv', terms='terms.tsv')",
    "later discoveries": "rank(labels='dated.tsv', features='features.tsv', terms='terms.tsv')",
    "counts and proteins": (
        "rank(labels='labels.tsv', input='samples_for_counts.csv', counts='counts.tsv', proteins='proteins.faa')"
    ),
    "a reference, no labels, saved": "rank(reference='cress', proteins='proteins.faa').save('from_python')",
    "that model on every protein": "load_model('from_python/model').predict('proteins.faa')",
}


def write_inputs(folder, genes):
    shutil.rmtree(folder, ignore_errors=True)
    write_study(folder, 5, genes=genes, reads=False)
    write_reference(folder, folder / "cress")
    rng = np.random.default_rng(0)
    labels = read(folder / "labels.tsv")
    labels.assign(year=rng.integers(2000, 2024, len(labels))).to_csv(folder / "dated.tsv", sep="\t")
    starts = 1 + 10_000 * np.arange(genes)
    positions = read(folder / "families.tsv")[[]].assign(chrom="chr1", start=starts, end=starts + 3000)
    positions.to_csv(folder / "genes.tsv", sep="\t")

    places = 1 + 400 * np.arange(25 * genes)
    p_values = rng.random(len(places))
    p_values[2500::5000] = 1e-10
    markers = pd.DataFrame({"SNP": [f"m{place}" for place in places], "Chr": 1, "Pos": places, "P.value": p_values})
    markers.to_csv(folder / "gwas.csv", index=False)


def python(folder):
    seconds = {}
    for size, genes in GENES.items():
        write_inputs(own := folder / size, genes)
        with chdir(own):
            seconds[size] = {name: from_python(call) for name, call in CALLS.items()}
    print(pd.DataFrame(seconds).round(1).to_string())


def from_python(call):
    return measured(sys.executable, "-c", f"import stressrank; stressrank.{call}")[0]


def pipeline(folder):
    """With default settings."""
    seconds = {}
    for size, genes in GENES.items():
        write_inputs(own := folder / size, genes)
        seconds[size] = {name: timed(run, own, *words.split())[0] for name, words in RUNS.items()}
        seconds[size]["a refusal"] = timed(run, own, *COUNTS.split(), "--control", "absent", succeeds=False)[0]
    print(pd.DataFrame(seconds).round().to_string())


def commands(folder):
    model = saved_model(folder, "usual")
    for size in (1, 10_000):
        fasta = proteome(folder, size)
        calls = {"predict": ["predict", "--model", model, "--proteins", fasta, "--reasons"]}
        for kind, suffix in [*((kind, "parquet") for kind in DESCRIPTORS), ("CKSAAP", "tsv")]:
            output = folder / f"described.{suffix}"
            calls[f"{kind} as {suffix}"] = ["descriptors", "--proteins", fasta, "--kind", kind, "-o", output]
        for name, words in calls.items():
            print("{}, {:,} proteins: {:.1f} s, {:.1f} GB".format(name, size, *stressrank(*words)))


def web(folder):
    """Up to the app's limits, on the models of `sizes`."""
    seconds = {}
    for name in ("usual", "genes", "labelled"):
        started = time.perf_counter()
        with served(model := saved_model(folder, name)) as address:
            ids = pd.read_csv(model.parent / "drought/ranking.tsv", sep="\t", usecols=["gene_id"])["gene_id"].tolist()
            requests.get(address).raise_for_status()
            seconds[name] = {"start-up": time.perf_counter() - started} | _requests(address, ids, folder)
    print(pd.DataFrame(seconds).round(3).to_string())


def _requests(address, ids, folder):
    def ask(path, **body):
        answer = requests.request("POST" if body else "GET", address + path, **body)
        answer.raise_for_status()
        return answer

    def job(fasta):
        path = ask("/api/proteins", data=fasta).json()["job"]
        while ask(path).json()["status"] != "done":
            time.sleep(0.2)

    many = ids[:5000]
    token = ask("/", data={"query": "\n".join(many)}).url.split("/")[-1]
    quick = {
        "one ID": lambda: ask(f"/api/genes/{ids[0]}"),
        "a gene's page": lambda: ask(f"/genes/{ids[0]}"),
        "5,000 IDs": lambda: ask("/api/genes", json={"ids": many}),
        "their page": lambda: ask("/", data={"query": "\n".join(many)}),
        "their download": lambda: ask(f"/api/jobs/{token}/scores.tsv"),
        "one protein": lambda: ask("/api/proteins", data=f">new\n{KNOWN[0]}"),
        "the longest protein": lambda: ask("/api/proteins", data=f">new\n{''.join(KNOWN)[: LIMITS['residues']]}"),
    }
    seconds = {name: np.median([timed(call)[0] for _ in range(5)]) for name, call in quick.items()}
    return seconds | {"1,000 proteins": timed(job, proteome(folder, 1000).read_text())[0]}


if __name__ == "__main__":
    run_steps(pipeline, python, commands, web)
