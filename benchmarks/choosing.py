"""What a biologist meets when she chooses: regions, the steadiness of the top, and the report's speed.

Usage: benchmarks/run choosing [windows|steadiness|page ...] [--work FOLDER]
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd
from timing import run_steps

from stressrank.core.catalogue import Catalogue
from stressrank.report.candidates import pack_genes
from support.machine import DATA
from support.peers import read
from support.pipeline import run
from support.real_runs import rice_inputs
from support.web import chromium

RICE = DATA / "rice"
WINDOW = 200
SEARCH = """async (words) => {
    const box = document.querySelector("[type=search]");
    const started = performance.now();
    box.value = words;
    box.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    return performance.now() - started;
}"""


def results(folder, *arguments):
    if not (folder / "results/report.html").exists():
        run(folder, *arguments)
    return folder / "results"


def named_rice(folder):
    names = ["--gene_names", RICE / "rapdb_annotation.tsv.gz", "--term_names", DATA / "interpro_names.tsv.gz"]
    return results(folder / "named_rice", *rice_inputs(), *names)


def windows(folder):
    """Each known gene among the 200 round it. Its label was hidden from the models that scored it."""
    ranking = read(named_rice(folder) / "drought/ranking.tsv")
    genes = read(RICE / "gene_positions.tsv.gz").join(ranking, how="inner").sort_values(["chrom", "start"])
    genes["terms"] = read(RICE / "terms.tsv.gz").groupby("gene_id").size()
    genes["fold change"] = read(named_rice(folder) / "expression/de_all.tsv")["log2FoldChange"].abs()
    for method in ("score", "terms", "fold change"):
        places = []
        for _, own in genes.groupby("chrom"):
            values = own[method].fillna(0).to_numpy()
            for gene in np.flatnonzero(own["known"]):
                start = np.clip(gene - WINDOW // 2, 0, len(own) - WINDOW)
                rivals = values[start : start + WINDOW]
                places.append(np.sum(rivals > values[gene]) + (np.sum(rivals == values[gene]) + 1) / 2)
        place = pd.Series(places)
        shares = f"{np.mean(place <= WINDOW / 5):.0%} in the top fifth, {np.mean(place <= 10):.0%} in the top 10"
        print(f"By {method}, of {len(place)} known genes: {shares}; median rank {place.median():.0f}")


def steadiness(folder):
    labels = read(RICE / "labels_dated.tsv")[["stress"]]
    only_heat = labels[~labels.index.duplicated(keep=False) & (labels["stress"] == "heat")]
    evidence = [word for word in rice_inputs() if str(word).startswith("--") and "=" in word and "labels" not in word]
    tops = []
    for name, own in {"fewer": labels.drop(only_heat.index[::9][:5]), "more": labels}.items():
        (folder / name).mkdir(exist_ok=True)
        own.to_csv(folder / name / "labels.tsv", sep="\t")
        given = [*evidence, "--drop_features", "class", "--labels", "labels.tsv", "--stress", "salt"]
        tops.append(read(results(folder / name, *given) / "salt/ranking.tsv").query("known == 0").index)
    for top in (20, 100):
        print(f"With five more heat genes, {len(tops[0][:top].intersection(tops[1][:top]))} of the top {top} stay")


def page(folder):
    """The large report is the rice one with every gene three times."""
    report = named_rice(folder) / "report.html"
    catalogue = Catalogue.load(report.parent / "model/catalogue.parquet")
    ranking = read(report.parent / "drought/ranking.tsv").reset_index().fillna({"reasons": "", "also_known_for": ""})

    def thrice(table):
        copies = [
            table.assign(gene_id=table["gene_id"] + end) if "gene_id" in table else table for end in ("", "B", "D")
        ]
        return pd.concat(copies, ignore_index=True)

    larger = replace(
        catalogue, **{name: thrice(getattr(catalogue, name)) for name in ("genes", "levels", "fold_changes")}
    )
    ranked = thrice(ranking).sort_values("rank").assign(rank=lambda table: np.arange(1, len(table) + 1))
    before, rest = report.read_text().split('id="packed-genes">')
    packed = pack_genes({"drought": ranked}, larger)
    (folder / "large.html").write_text(f'{before}id="packed-genes">{packed}{rest[rest.index("</script>") :]}')

    with chromium() as browser:
        for path, genes in {report: len(ranking), folder / "large.html": len(ranked)}.items():
            tab = browser.new_page()
            started = time.perf_counter()
            tab.goto(path.as_uri())
            tab.wait_for_selector(".candidates tbody tr")
            seconds = time.perf_counter() - started
            tab.wait_for_timeout(3000)
            slowest = max(tab.evaluate(SEARCH, words) for words in ("o", "kinase", "zinc finger", "Os08g0504700"))
            size = path.stat().st_size / 1e6
            print(f"{genes:,} genes: {size:.1f} MB, usable in {seconds:.1f} s, slowest search {slowest:.0f} ms")


if __name__ == "__main__":
    run_steps(windows, steadiness, page)
