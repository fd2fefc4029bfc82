"""The default model beside the papers' methods, on the fixed folds of the real data.

Usage: benchmarks/run accuracy [rice|cabbage|with_reference ...] [--work FOLDER]
The evidence is made by the pipeline. A work folder keeps it for the next time.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC
from timing import run_steps

from stressrank.core.evidence import Evidence
from stressrank.core.labels import POSITIVE, UNLABELLED, Labels
from stressrank.core.layers import load_layers
from stressrank.evaluate.cross_validation import cross_validate, summarise
from stressrank.evaluate.task import Task
from stressrank.io.proteins import read_proteins
from stressrank.model.default import DefaultModel
from stressrank.sources.proteins.descriptors import describe
from support.machine import DATA
from support.peers import read
from support.pipeline import quick_protocol, run
from support.real_runs import cabbage_inputs, rice_from_arabidopsis, rice_inputs

ESM = "facebook/esm2_t12_35M_UR50D"


class Published(BaseEstimator):
    """A paper's classifier on a fixed matrix. Both papers train on labelled genes only, unless told otherwise."""

    threshold_ = 0.5

    def __init__(self, classifier, matrix, against_genome=False):
        self.classifier = classifier
        self.matrix = matrix
        self.against_genome = against_genome

    def fit(self, genes, classes):
        used = (classes != UNLABELLED) | self.against_genome
        self.training_ = genes.rows[used]
        self.classifier.fit(self.inputs(self.training_), classes[used] == POSITIVE)
        return self

    def inputs(self, rows):
        return self.matrix[rows]

    def predict_proba(self, genes):
        return self.classifier.predict_proba(self.inputs(genes.rows))


class PublishedSvm(Published):
    """RBF with scikit-learn's default width, from distances that are worked out once."""

    def inputs(self, rows):
        distances, values = self.matrix
        return np.exp(-distances[np.ix_(rows, self.training_)] / (values.shape[1] * values[self.training_].var()))

    def predict_proba(self, genes):
        return np.outer(self.classifier.decision_function(self.inputs(genes.rows)), [-1, 1])


def evidence_from_pipeline(folder, inputs):
    model = folder / "results" / "model"
    if not model.exists():
        run(folder, *inputs, "--protocol", quick_protocol(folder))
    return load_layers(list((model / "_evidence").iterdir())), Labels.load(model / "labels.json")


def family_of(labels, folder):
    """The families that the pipeline found, which its inner folds keep together."""
    return read(folder / "results/features/folds.tsv").loc[labels.gene_ids, "family"].to_numpy()


def report(title, methods, labels, table, kind, genome=False, groups=None):
    folds = read(table).reindex(labels.gene_ids).filter(regex=rf"^{kind}_\d").fillna(1).to_numpy(int).T
    print(title)
    for name, (make_model, evidence) in methods.items():
        rows = []
        for stress in labels.to_rank:
            classes = labels.classes(stress)
            task = Task(evidence, classes, (classes != UNLABELLED) | genome, groups=groups, stress=stress)
            result = cross_validate(make_model, task, folds, 1, 2, "none")
            rows += [{"repeat": repeat, **summarise(result.repeat(repeat), task)} for repeat in range(len(folds))]
        repeats = pd.DataFrame(rows).groupby("repeat")[["auroc", "average_precision"]].mean()
        each = ", ".join(f"{area:.3f}" for area in repeats["auroc"])
        print(
            f"  {name:32} {repeats['auroc'].mean():.3f} / {repeats['average_precision'].mean():.3f}  (repeats: {each})"
        )


def rice(folder):
    layers, labels = evidence_from_pipeline(folder / "rice", rice_inputs())
    evidence = Evidence(layers)
    papers = evidence.columns.drop(columns=["term_count", "wald_all"]).to_numpy()

    def forest(seed, against_genome=False):
        trees = RandomForestClassifier(300, max_depth=20, min_samples_split=10, random_state=seed)
        return Published(trees, papers, against_genome)

    methods = {"the paper's forest": (forest, evidence), "default": (DefaultModel, evidence)}
    report("Rice, labelled background, random folds", methods, labels, DATA / "rice/folds.tsv", "random")
    families = family_of(labels, folder / "rice")
    report("Rice, families held out", methods, labels, DATA / "rice/folds.tsv", "family", groups=families)
    methods["the forest, against the genome"] = (partial(forest, against_genome=True), evidence)
    report("Rice, whole genome", methods, labels, DATA / "rice/genome_folds.tsv.gz", "random", genome=True)


def cabbage(folder):
    layers, labels = evidence_from_pipeline(folder / "cabbage", [*cabbage_inputs(), "--embeddings", ESM])
    counts = describe(list(read_proteins(DATA / "cabbage/proteins.faa").sequences.values()), "CKSAAP", counts=True)
    distances = (counts**2).sum(axis=1)[:, None] + (counts**2).sum(axis=1) - 2 * counts @ counts.T

    def svm(_seed):
        return PublishedSvm(SVC(C=30, kernel="precomputed", class_weight="balanced"), (distances, counts))

    plain = Evidence([layer for layer in layers if layer.name != "embeddings"])
    methods = {"the paper's SVM": (svm, plain), "default": (DefaultModel, plain)}
    methods["default with embeddings"] = (DefaultModel, Evidence(layers))
    report("Cabbage, random folds", methods, labels, DATA / "cabbage/folds.tsv", "random")
    families = family_of(labels, folder / "cabbage")
    report("Cabbage, families held out", methods, labels, DATA / "cabbage/folds.tsv", "family", groups=families)


def with_reference(folder):
    layers, labels = evidence_from_pipeline(folder / "rice_helped", [*rice_inputs(), *rice_from_arabidopsis()])
    methods = {"default with Arabidopsis": (DefaultModel, Evidence(layers))}
    report("Rice, labelled background, random folds", methods, labels, DATA / "rice/folds.tsv", "random")
    families = family_of(labels, folder / "rice_helped")
    report("Rice, families held out", methods, labels, DATA / "rice/folds.tsv", "family", groups=families)
    report("Rice, whole genome", methods, labels, DATA / "rice/genome_folds.tsv.gz", "random", genome=True)

    inputs = [*cabbage_inputs(), "--reference", DATA / "arabidopsis"]
    layers, labels = evidence_from_pipeline(folder / "cabbage_helped", inputs)
    methods = {"default with Arabidopsis": (DefaultModel, Evidence(layers))}
    report("Cabbage, random folds", methods, labels, DATA / "cabbage/folds.tsv", "random")
    families = family_of(labels, folder / "cabbage_helped")
    report("Cabbage, families held out", methods, labels, DATA / "cabbage/folds.tsv", "family", groups=families)


if __name__ == "__main__":
    run_steps(rice, cabbage, with_reference)
