"""The web app and `predict`, on a saved model of the cabbage proteins, and GO enrichment beside goatools.

Usage: benchmarks/run serving [app|enrichment ...] [--work FOLDER]
"""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import requests
from accuracy import evidence_from_pipeline
from proteins import proteome
from timing import run_steps, stressrank, timed

from stressrank.io.files import write_lines
from stressrank.io.proteins import read_proteins
from support.goatools_peer import goatools_p_values
from support.machine import DATA
from support.peers import read
from support.pipeline import run
from support.real_runs import cabbage_inputs, rice_inputs
from support.simulated import command
from support.web import served


def spread(seconds):
    return f"median {1000 * np.median(seconds):.1f} ms, 95th percentile {1000 * np.percentile(seconds, 95):.0f} ms"


def app(folder):
    model = folder / "cabbage_default/results/model"
    if not model.exists():
        run(model.parents[1], *cabbage_inputs())
    fasta = proteome(folder, 1000)
    ids = read(DATA / "cabbage/labels.tsv").index
    records = [f">{name}\n{letters}\n" for name, letters in read_proteins(fasta).sequences.items()]
    for path in (proteome(folder, 1), fasta):
        print(
            f"predict, {path.stem} proteins: %.1f s, %.1f GB"
            % stressrank("predict", "--model", model, "--proteins", path)
        )
    with served(model) as address:

        def look_up(number):
            return requests.get(f"{address}/api/genes/{ids[number]}").json()["genes"]

        def score(number):
            return requests.post(f"{address}/api/proteins", records[number]).json()["genes"]

        expected = {}
        for ask, number in [*((look_up, n) for n in range(200)), *((score, n) for n in range(40))]:
            expected[ask, number] = timed(ask, number)
        for ask in (look_up, score):
            print(
                f"{ask.__name__}: {spread([seconds for (asked, _), (seconds, _) in expected.items() if asked is ask])}"
            )

        started = time.perf_counter()
        meanwhile = []
        job = address + requests.post(f"{address}/api/proteins", "".join(records)).json()["job"]
        while requests.get(job).json()["status"] != "done":
            meanwhile.append(timed(look_up, len(meanwhile) % 200)[0])
            time.sleep(0.1)
        print(f"1,000 proteins: {time.perf_counter() - started:.1f} s; lookups meanwhile: {spread(meanwhile)}")

        def client(seed, end):
            rng = np.random.default_rng(seed)
            questions = list(expected)
            answered = []
            while time.perf_counter() < end:
                ask, number = questions[rng.integers(len(questions))]
                seconds, answer = timed(ask, number)
                assert answer == expected[ask, number][1], "an answer changed or was mixed up"
                answered.append((ask, seconds))
            return answered

        with ThreadPoolExecutor(20) as pool:
            answered = [one for own in pool.map(client, range(20), [time.perf_counter() + 60] * 20) for one in own]
        for ask in (look_up, score):
            own = [seconds for asked, seconds in answered if asked is ask]
            print(f"20 clients for a minute, {ask.__name__}: {len(own):,} right answers, {spread(own)}")


def enrichment(folder):
    _, labels = evidence_from_pipeline(folder / "rice", rice_inputs())
    write_lines(labels.gene_ids, genes := folder / "genes.txt")
    ranking = folder / "rice/results/drought/ranking.tsv"
    files = [DATA / "rice/go-basic.obo.gz", DATA / "rice/go_curated.tsv.gz"]
    read(ranking).reset_index().to_parquet(folder / "ranking.parquet")
    inputs = [
        "--ranking",
        folder / "ranking.parquet",
        "--genes",
        genes,
        "--gene_ids",
        genes,
        "--go_obo",
        files[0],
        "--go_annotations",
        files[1],
    ]
    ours, _ = stressrank("enrichment", *inputs, "--outdir", folder)
    # Neither side's imports are counted here, and each takes the best of three.
    inside = min(timed(command, "enrichment", *inputs, "--outdir", folder)[0] for _ in range(3))
    ranked = read(ranking)
    top = ranked.index[: -(-len(ranked) // 20)]
    new = ranked.index[ranked["known"] == 0]
    sets = [(top, ranked.index), (top.intersection(new), new)]
    theirs = min(timed(goatools_p_values, *files, sets, folder)[0] for _ in range(3))
    print(f"goatools {theirs:.1f} s, ours {inside:.2f} s ({theirs / inside:.1f}x), or {ours:.1f} s with start-up")


if __name__ == "__main__":
    run_steps(app, enrichment)
