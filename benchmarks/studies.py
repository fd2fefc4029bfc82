"""The studies' four costly steps beside plain loops, each side on the same two cores.

Usage: benchmarks/run studies [elimination|networks|tuning|stability|tuned_stability ...] [--work FOLDER]
Both sides are timed inside this process. Slow peers run a stated share of their fits.
"""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from accuracy import evidence_from_pipeline
from joblib import Parallel, delayed
from scipy.stats import spearmanr
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits
from timing import run_steps, timed
from xgboost import XGBClassifier

from stressrank.core.evidence import Evidence
from stressrank.core.labels import POSITIVE, UNLABELLED
from stressrank.core.metrics import auroc
from stressrank.evaluate.cross_validation import cross_validate, per_fold
from stressrank.evaluate.folds import make_folds
from stressrank.evaluate.relatives import twins_alone
from stressrank.evaluate.task import Task
from stressrank.io.proteins import read_proteins
from stressrank.model.left_out import LeftOut
from stressrank.papers.balancing import admitted
from stressrank.papers.classifiers.elimination import select_features
from stressrank.papers.classifiers.registry import make_classifier
from stressrank.papers.classifiers.tuning import inner_splits
from stressrank.papers.models import model_maker
from stressrank.protocol import read_protocol
from stressrank.sources.proteins.descriptors import describe
from support.machine import DATA, ROOT
from support.peers import read
from support.real_runs import rice_inputs

RECIPE = read_protocol(ROOT / "assets/protocols/rice-paper.yaml").learning
PLAIN = {"forest": RandomForestClassifier(random_state=0), "xgboost": XGBClassifier(n_jobs=1)}
PAPERS_FOREST = {"n_estimators": 300, "max_depth": 20, "min_samples_split": 10}


class Rice:
    """Dataset 6, on the paper's kinds of feature."""

    def __init__(self, folder):
        layers, self.labels = evidence_from_pipeline(folder / "rice", rice_inputs())
        evidence = LeftOut(columns=frozenset(["wald_all"])).removed_from(Evidence(layers).only(RECIPE.features))
        classes = self.labels.classes("drought")
        self.task = Task(evidence, classes, classes != UNLABELLED, False)
        self.truth = classes == POSITIVE
        self.dataset = self.task.compared & (self.truth | admitted(evidence, "dataset_6"))
        self.matrix = evidence.standardised

    def folds(self, repeats):
        relatives = twins_alone(self.labels.twins, len(self.truth))
        return make_folds(self.labels, relatives, 5, repeats, 1).filter(like="random_").to_numpy().T

    def ours(self, recipe, folds):
        seconds, result = timed(cross_validate, model_maker(recipe), self.task, folds, 1, 2, "none")
        return seconds, per_fold(result, self.truth, self.dataset)["auroc"]

    def splits(self, folds):
        return [(self.dataset & (row != fold), self.dataset & (row == fold)) for row in folds for fold in range(1, 6)]


def say(title, ours, theirs, our_area, their_area):
    print(
        f"{title}: {ours:.1f} s against {theirs:.0f} s, {theirs / ours:.1f}x; "
        f"AUROC {our_area:.3f} against {their_area:.3f}"
    )


def elimination(_folder):
    """RFECV's fits cost the same whichever features are left, so every 40th size stands for all."""
    proteins = read_proteins(DATA / "cabbage/proteins.faa").sequences
    matrix = describe(list(proteins.values()), "CKSAAP", counts=True).astype(float)
    positive = (read(DATA / "cabbage/labels.tsv")["stress"][list(proteins)] == "cold").to_numpy()
    training, test = train_test_split(np.arange(len(matrix)), test_size=0.3, stratify=positive, random_state=0)
    with threadpool_limits(2):
        ours, selected = timed(select_features, matrix[training], positive[training], training, 5, 1)

    def path(rows, validation):
        kept = np.arange(matrix.shape[1])
        areas = {}
        while len(kept):
            svm = LinearSVC(class_weight="balanced").fit(matrix[np.ix_(rows, kept)], positive[rows])
            areas[len(kept)] = (
                auroc(positive[validation], svm.decision_function(matrix[np.ix_(validation, kept)])),
                kept,
            )
            kept = kept[np.sort(np.argsort(np.abs(svm.coef_[0]))[40:])]
        return areas

    splits = [(training[a], training[b]) for a, b in inner_splits(positive[training], training, 5, 1)]
    seconds, paths = timed(
        Parallel(2, prefer="threads"), (delayed(path)(*split) for split in [*splits, (training, test)])
    )
    curve = {size: np.mean([areas[size][0] for areas in paths[:5]]) for size in paths[0]}
    say(
        "SVM-RFE, peer on 1/40 of its fits",
        ours,
        40 * seconds * 5 / 6,
        selected.curve.mean(axis=1).max(),
        max(curve.values()),
    )
    for name, kept in {"ours": selected.columns, "peer": paths[5][max(curve, key=curve.get)][1]}.items():
        svm = make_classifier("svm", 0, {"c": 30}).fit(matrix[np.ix_(training, kept)], positive[training])
        area = auroc(positive[test], svm.predict_proba(matrix[np.ix_(test, kept)])[:, 1])
        print(f"  {name}: {len(kept)} features, test AUROC {area:.3f}")


def networks(folder):
    import keras

    from stressrank.papers.classifiers.networks import build

    rice = Rice(folder)
    for architecture in ("cnn", "mlp"):
        ours, areas = rice.ours(RECIPE.but(model=[architecture], tune=False), rice.folds(20))

        def plain(split, architecture=architecture):
            model = build(architecture, rice.matrix.shape[1])
            model.compile("adam", keras.losses.BinaryCrossentropy(from_logits=True))
            model.fit(rice.matrix[split[0]], rice.truth[split[0]], epochs=10, batch_size=32, verbose=0)
            return auroc(rice.truth[split[1]], model(rice.matrix[split[1]]).numpy()[:, 0])

        with ThreadPoolExecutor(2) as pool:
            theirs, their_areas = timed(lambda: list(pool.map(plain, rice.splits(rice.folds(4)))))
        say(f"{architecture}, 100 fits, peer on 20", ours, 5 * theirs, areas[:20].mean(), np.mean(their_areas))


def tuning(folder):
    rice = Rice(folder)
    for model in ("forest", "xgboost"):
        ours, areas = rice.ours(RECIPE.but(model=[model], tune_by=["auroc"]), rice.folds(2))
        grid = getattr(RECIPE.grids, model).model_dump()

        def plain(training, test, model=model, grid=grid):
            search = GridSearchCV(PLAIN[model], grid, scoring="roc_auc", cv=3, n_jobs=2)
            search.fit(rice.matrix[training], rice.truth[training])
            return auroc(rice.truth[test], search.predict_proba(rice.matrix[test])[:, 1])

        theirs, their_areas = timed(lambda: [plain(*split) for split in rice.splits(rice.folds(1))])
        say(
            f"nested tuning of {model}, 10 outer folds, peer on 5",
            ours,
            2 * theirs,
            areas[:5].mean(),
            np.mean(their_areas),
        )


def top_shared(first, second):
    tops = [set(np.argsort(-scores)[: len(scores) // 20]) for scores in (first, second)]
    return len(tops[0] & tops[1]) / len(tops[0])


def steadiness(each, averaged, rice):
    """How two means of so many such scores would agree. One real pair of seeds varies too much to compare by.

    The pairs are random sums of the departures from the mean, so that genes which vary together still do.
    """
    mean = each.mean(axis=0)
    said = []
    mixes = np.random.default_rng(0).normal(0, (averaged * (len(each) - 1)) ** -0.5, (100, 2, len(each)))
    pairs = mean + mixes @ (each - mean)
    variance = each.var(axis=0, ddof=1) / averaged
    for name, genes in {"all": slice(None), "unlabelled": ~rice.task.compared}.items():
        agreed = [spearmanr(*pair[:, genes])[0] for pair in pairs]
        noise = np.sqrt(variance[genes].mean())
        said.append(
            f"{name} genes: a score varies by {noise:.5f}, Spearman {np.mean(agreed):.6f} ± {np.std(agreed):.6f}"
        )
    return "; ".join([*said, f"{np.mean([top_shared(*pair) for pair in pairs]):.1%} of the top 5% shared"])


def rank(rice, protocol):
    """The time, which includes compiling, and the scores."""
    recipe = read_protocol(ROOT / f"assets/protocols/{protocol}.yaml").learning
    folds = rice.folds(recipe.repeats)
    seconds, result = timed(cross_validate, model_maker(recipe), rice.task, folds, 1, 2, "by all folds")
    print(f"{protocol}: {seconds:.0f} s; {steadiness(result.scores, recipe.repeats, rice)}")
    return seconds, result.scores.mean(axis=0)


def stability(folder):
    """Both sides use the paper's tuned forest."""
    rice = Rice(folder)
    forests = 100
    matrix = rice.matrix
    truth = rice.truth
    dataset = np.flatnonzero(rice.dataset)

    def forest(seed):
        rows, _ = train_test_split(dataset, test_size=0.2, random_state=seed)
        fitted = RandomForestClassifier(random_state=seed, **PAPERS_FOREST).fit(matrix[rows], truth[rows])
        return fitted.predict_proba(matrix)[:, 1]

    theirs, each = timed(Parallel(2), (delayed(forest)(seed) for seed in range(forests)))
    theirs = theirs * 1000 / forests
    mean = np.mean(each, axis=0)
    print(f"1,000 forests, timed on {forests}: {theirs:.0f} s; {steadiness(np.array(each), 1000, rice)}")
    ours, ranking = rank(rice, "rice-forest")
    alike = spearmanr(ranking[~rice.task.compared], mean[~rice.task.compared])[0]
    print(f"{theirs / ours:.1f}x; Spearman with the peer on unlabelled genes {alike:.4f}")


def tuned_stability(folder):
    rank(Rice(folder), "rice-paper")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_steps(elimination, networks, tuning, stability, tuned_stability)
