"""Differential expression, WGCNA and ComBat-seq beside R, from files to files on two cores."""

from sklearn.metrics import adjusted_rand_score
from timing import run_steps, stressrank, timed

from stressrank.simulate.counts import balanced_samples
from support.peers import de_agreement, read, rscript, simulated_counts, write_experiment
from support.simulated import typed_inputs


def run_ours(command, folder, samples, genes, **options):
    counts, sheet = write_experiment(folder, simulated_counts(samples, genes, 7, **options), samples)
    seconds, memory = stressrank(command, *typed_inputs(sheet, counts, folder), "--cpus", 2, "--outdir", folder)
    print(f"{command}, {genes:,} x {len(samples)}: {seconds:.1f} s, {memory:.1f} GB")
    return seconds, counts, sheet


def de(folder):
    ours, counts, sheet = run_ours("de", folder, balanced_samples(3, 8, ("all",)), 35_000)
    for cores in (1, 2):
        theirs, _ = timed(rscript, "deseq2", counts, sheet, "~ study + condition", "drought", folder / "r.tsv", cores)
        close, overlap = de_agreement(read(folder / "de_all.tsv"), read(folder / "r.tsv"))
        print(f"  R on {cores}: {theirs:.1f} s, {theirs / ours:.1f}x; {close:.2%} within 0.01, Jaccard {overlap:.3f}")


def wgcna(folder):
    options = {"modules": 25, "mean_count": 2000, "spread": 1.2}
    ours, counts, _ = run_ours("coexpression", folder, balanced_samples(1, 24, ("all",)), 10_000, **options)
    power = read(folder / "soft_threshold_all.tsv")["chosen"].idxmax()
    theirs, log = timed(rscript, "wgcna", counts, power, folder / "r.tsv", folder / "fits.tsv")
    rand = adjusted_rand_score(read(folder / "modules_all.tsv")["module"], read(folder / "r.tsv")["module"])
    print(f"  R: {theirs:.1f} s ({log.splitlines()[-1].strip()}), {theirs / ours:.1f}x; adjusted Rand index {rand:.4f}")


def large_wgcna(folder):
    samples = balanced_samples(1, 45, ("all",))
    run_ours("coexpression", folder, samples, 35_000, modules=40, mean_count=2000, spread=1.2)


def combat(folder):
    samples = balanced_samples(5, 9, ("all",))
    samples["group"] = ["sensitive", "tolerant"] * 45
    ours, counts, sheet = run_ours("correct-batches", folder, samples, 35_000)
    theirs, _ = timed(rscript, "combat_seq", counts, sheet, "~ condition + group", folder / "r.tsv")
    equal = (read(folder / "corrected_counts.tsv") == read(folder / "r.tsv")).mean(axis=None)
    print(f"  R: {theirs:.1f} s, {theirs / ours:.1f}x; {equal:.2%} of cells equal")


if __name__ == "__main__":
    run_steps(de, wgcna, large_wgcna, combat)
