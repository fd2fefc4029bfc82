"""Finding genes that nobody had found, and ranking a species without its labels. All through `./run`.

Usage: benchmarks/run discovery [later|rice_unlabelled|chromosome_1|curve|search_speed ...] [--work FOLDER]
Figures are over four stresses: the mean AUROC, and the known genes in the top 100s and top 500s.
"""

import shutil

import numpy as np
import pandas as pd
from timing import run_steps, timed, whole_run

from stressrank.core.metrics import auroc, precision_at_top
from stressrank.io.proteins import AMINO_ACIDS, read_proteins, write_fasta
from support.machine import DATA, need_program, sh
from support.peers import read
from support.pipeline import run
from support.real_runs import RICE_FILES, rice_from_arabidopsis

STRESSES = ["drought", "salt", "cold", "heat"]
RICE = DATA / "rice"
ARABIDOPSIS = DATA / "arabidopsis"
CUT = 2017


def ranked(folder, *arguments):
    """Genes by stresses. A work folder keeps the run."""
    if not (folder / "results/report.html").exists():
        run(folder, *arguments)
    return pd.DataFrame({stress: read(folder / f"results/{stress}/ranking.tsv")["score"] for stress in STRESSES})


def is_known(labels, genes):
    return pd.DataFrame({stress: genes.isin(labels.index[labels["stress"] == stress]) for stress in STRESSES}, genes)


def show(title, methods, truth, left_out=None, studied=None):
    """`studied` marks the genes with a paper on any subject, to tell finding stress genes from finding studied ones."""
    print(title)
    for name, scores in methods.items():
        rows = []
        for stress in STRESSES:
            kept = ~left_out[stress] if left_out is not None else truth.index.notna()
            own = scores[stress].reindex(truth.index).fillna(0)[kept].to_numpy(float)
            known = truth[stress][kept].to_numpy()
            row = {top: top * precision_at_top(known, own, top) for top in (100, 500)} | {"auroc": auroc(known, own)}
            if studied is not None:
                among = truth.index[kept].isin(studied) | known
                row["studied"] = auroc(known[among], own[among])
            rows.append(row)
        table = pd.DataFrame(rows)
        among_studied = f"; among studied genes {table['studied'].mean():.3f}" if studied is not None else ""
        print(f"  {name:32} {table['auroc'].mean():.3f}; {table[100].sum():.0f}; {table[500].sum():.0f}{among_studied}")


def rice_rivals(arabidopsis_labels):
    terms = read(RICE / "terms.tsv.gz").groupby("gene_id").size()
    orthologues = read(DATA / "orthologs/rice_arabidopsis.tsv.gz").iloc[:, 0]
    by_hand = is_known(arabidopsis_labels, pd.Index(orthologues)).set_axis(orthologues.index).groupby(level=0).any()
    return {"number of terms": dict.fromkeys(STRESSES, terms), "orthologue of a known gene": by_hand.astype(float)}


def rice_evidence():
    files = [f"--{name}={RICE / file}" for name, file in RICE_FILES.items() if name != "labels"]
    return [*files, "--drop_features", "class"]


def later(folder):
    """The later labels are taken out of the files, so this does not rest on the run's own test."""
    folder = folder / "later"
    shutil.copytree(ARABIDOPSIS, folder / "arabidopsis", dirs_exist_ok=True, copy_function=shutil.copyfile)
    theirs = read(ARABIDOPSIS / "labels.tsv").query(f"year <= {CUT}")
    theirs.to_csv(folder / "arabidopsis/labels.tsv", sep="\t")
    labels = read(RICE / "labels_dated.tsv")
    earlier = labels.query(f"year <= {CUT}")
    earlier[["stress"]].to_csv(folder / "labels.tsv", sep="\t")

    given = [*rice_evidence(), "--labels", folder / "labels.tsv"]
    methods = rice_rivals(theirs)
    methods["default"] = ranked(folder / "alone", *given)
    methods["default with the reference"] = ranked(folder / "helped", *given, *rice_from_arabidopsis(folder))
    genes = methods["default"].index
    studied = read(RICE / "first_paper.tsv").query(f"first_paper > {CUT}").index
    show("Rice, later discoveries", methods, is_known(labels, genes), is_known(earlier, genes), studied)


def rice_unlabelled(folder):
    given = [f"--{name}={RICE / RICE_FILES[name]}" for name in ("terms", "input", "counts")]
    methods = rice_rivals(read(ARABIDOPSIS / "labels.tsv"))
    methods["references"] = ranked(folder / "rice_unlabelled", *given, *rice_from_arabidopsis())
    genes = methods["references"].index
    labels = read(RICE / "labels_dated.tsv")
    first_papers = read(RICE / "first_paper.tsv")
    show("Rice with no rice labels", methods, is_known(labels, genes), studied=first_papers.index)
    earlier = is_known(labels.query(f"year <= {CUT}"), genes)
    show("The same, on later labels only", methods, is_known(labels, genes), earlier)


def diamond(folder, queries, references):
    """Rows of query, target and bits."""
    need_program("diamond")
    sh("diamond", "makedb", "--in", references, "--db", folder / "references", "--quiet")
    options = ["--ultra-sensitive", "--outfmt", "6", "qseqid", "sseqid", "bitscore", "--threads", "2", "--quiet"]
    sh("diamond", "blastp", "--query", queries, "--db", folder / "references", "--out", folder / "hits.tsv", *options)
    return pd.read_csv(folder / "hits.tsv", sep="\t", names=["query", "target", "bits"])


def chromosome_1(folder):
    folder = folder / "chromosome_1"
    (folder / "rice").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(RICE / "labels_dated.tsv", folder / "rice/labels.tsv")
    write_fasta(read_proteins(RICE / "proteins_partial.faa.gz").sequences, folder / "rice/proteins.faa")
    write_fasta(read_proteins(DATA / "arabidopsis_sources/chromosome_1.faa.gz").sequences, folder / "proteins.faa")
    ours = ranked(folder, "--proteins", folder / "proteins.faa", "--reference", folder / "rice")

    hits = diamond(folder, folder / "proteins.faa", folder / "rice/proteins.faa")
    to_known = is_known(read(RICE / "labels_dated.tsv"), pd.Index(hits["target"])).mul(hits["bits"].to_numpy(), axis=0)
    methods = {"best DIAMOND hit to a known gene": to_known.groupby(hits["query"].to_numpy()).max(), "references": ours}
    truth = is_known(read(ARABIDOPSIS / "labels.tsv"), ours.index)
    show("Arabidopsis chromosome 1 from rice's proteins", methods, truth)
    has_hit = ours.index.isin(hits["query"])
    print(f"  {np.mean(~has_hit[truth.any(axis=1)]):.0%} of its known genes have no DIAMOND hit among those proteins")


def curve(folder):
    """Half the known genes may be given as labels, and the other half are to be found."""
    labels = read(RICE / "labels_dated.tsv")[["stress"]].sample(frac=1, random_state=0)
    pool = labels[labels.index.isin(labels.index.unique()[::2])]
    methods = {}
    for size in (0, 5, 20, 50, "all"):
        own = folder / f"curve_{size}"
        own.mkdir(exist_ok=True)
        (pool if size == "all" else pool.groupby("stress").head(size)).to_csv(own / "labels.tsv", sep="\t")
        given = ["--labels", own / "labels.tsv"] if size else []
        methods[f"{size} labels a stress"] = ranked(own, *rice_evidence(), *rice_from_arabidopsis(), *given)
    genes = methods["0 labels a stress"].index
    in_pool = dict.fromkeys(STRESSES, genes.isin(pool.index))
    show(f"Rice, from a pool of {pool['stress'].value_counts().to_dict()}", methods, is_known(labels, genes), in_pool)


def search_speed(folder):
    """Whole proteomes are made from the Arabidopsis proteins, by drawing some of their residues anew."""
    folder = folder / "search_speed"
    real = read_proteins(ARABIDOPSIS / "proteins.faa.gz").sequences
    rng = np.random.default_rng(0)

    def proteome(prefix, size, changed):
        for number, (gene, letters) in zip(range(size), list(real.items()) * 3, strict=False):
            own = np.array(list(letters))
            mutated = np.where(rng.random(len(own)) < changed, rng.choice(list(AMINO_ACIDS), len(own)), own)
            yield (f"{prefix}{gene}" if number < len(real) else f"{prefix}x{number}"), "".join(mutated)

    for name, size in {"first": 27_600, "second": 37_900}.items():
        write_fasta(dict(proteome(name, size, 0.2)), folder / name / "proteins.faa")
        read(ARABIDOPSIS / "labels.tsv").rename(f"{name}{{}}".format).to_csv(folder / name / "labels.tsv", sep="\t")
    write_fasta(dict(proteome("crop", 40_000, 0.2)), folder / "crop.faa")
    seconds, steps = whole_run(folder, "--proteins", folder / "crop.faa", "--reference", "first,second")
    print(f"40,000 proteins against 27,600 and 37,900: {seconds:.0f} s\n{steps.round(1)}")

    write_fasta(dict(proteome("crop", 4_000, 0.2)), folder / "tenth.faa")
    seconds, _ = timed(diamond, folder, folder / "tenth.faa", folder / "first/proteins.faa")
    print(f"DIAMOND --ultra-sensitive, 4,000 proteins against 27,600: {seconds:.0f} s")


if __name__ == "__main__":
    run_steps(later, rice_unlabelled, chromosome_1, curve, search_speed)
