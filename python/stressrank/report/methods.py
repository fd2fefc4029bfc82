"""A paragraph of methods that names only what the run used."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from stressrank.evaluate.borrowed import BORROWED
from stressrank.evaluate.folds import FAMILY, LATER
from stressrank.report.results import Results, StressResults
from stressrank.sources.proteins.source import Proteins
from stressrank.sources.registry import SOURCES

_TOOLS = {
    "stressrank": "stressrank {}",
    "nextflow": "Nextflow {} (Di Tommaso et al. 2017)",
    "fastp": "fastp {} (Chen et al. 2018)",
    "trimmomatic": "Trimmomatic {} (Bolger et al. 2014)",
    "hisat2": "HISAT2 {} (Kim et al. 2019)",
    "subread": "featureCounts {} (Liao et al. 2014)",
    "kallisto": "kallisto {} (Bray et al. 2016)",
    "inmoose": "InMoose {}",
    "pydeseq2": "PyDESeq2 {} (Muzellec et al. 2023)",
    "cd-hit": "CD-HIT {} (Fu et al. 2012)",
    "tensorflow": "TensorFlow {}",
    "scikit-learn": "scikit-learn {} (Pedregosa et al. 2011)",
    "xgboost": "XGBoost {} (Chen and Guestrin 2016)",
}
_BACKGROUNDS = {"genome": "all other genes with evidence", "labelled": "genes known for other stresses"}


def methods_paragraph(results: Results) -> str:
    tools = {name: words.format(results.versions[name]) for name, words in _TOOLS.items() if name in results.versions}
    given = results.parameters
    trimmer = "{fastp}" if "fastp" in tools else "{trimmomatic}"
    has_labels = any(stress.summary.get("training_run", stress.summary)["positives"] for stress in results.stresses)
    sentences = {
        "The analysis ran in {stressrank} on {nextflow}.": "nextflow" in tools,
        "The analysis ran in {stressrank}, from Python.": "nextflow" not in tools,
        "Reads were trimmed with " + trimmer + ", aligned with {hisat2} and counted with {subread}.": "hisat2" in tools,
        "Reads were counted with {kallisto}, and summed to genes as length-scaled TPM (Soneson et al. 2015).": (
            "kallisto" in tools
        ),
        "Studies were brought together by ComBat-seq (Zhang et al. 2020), with {inmoose}.": "inmoose" in tools,
        "Differential expression followed DESeq2 (Love et al. 2014), with {pydeseq2}.": results.starting_with("de_"),
        "Co-expression followed WGCNA (Langfelder and Horvath 2008).": results.starting_with("modules_"),
        "Proteins were aligned to the labelled ones (Smith and Waterman 1981).": given["proteins"] and has_labels,
        "Redundant known proteins were set aside with {cd-hit}.": "cd-hit" in tools,
        "Embeddings came from ESM-2 (Lin et al. 2023), on {tensorflow}.": "tensorflow" in tools,
    }
    said = [sentence.format(**tools) for sentence, applies in sentences.items() if applies]
    if files := _evidence_files(given):
        said.append(f"The evidence included {'; '.join(files)}.")
    if results.stresses:
        said += _on_references(results)
        learnt = [one for one in results.stresses if BORROWED not in one.summary.get("training_run", one.summary)]
        if learnt:
            said += _on_ranking(replace(results, stresses=learnt), tools)
        if given["go_obo"]:
            said.append("GO processes in the top 5% were tested by the hypergeometric test, at an FDR of 0.05.")
    return " ".join(said)


def _evidence_files(given: dict[str, Any]) -> list[str]:
    """Each kind of evidence that the user gave, with its files."""
    by_kind = {
        source.description: [path for name in source.main_parameters() for path in given.get(name) or []]
        for source in SOURCES
    }
    by_kind[Proteins.description] = given["proteins"]
    return [f"{kind} ({_names(files)})" for kind, files in by_kind.items() if files]


def _on_references(results: Results) -> list[str]:
    said = []
    if species := results.parameters.get("reference"):
        said.append(
            f"Genes were linked to reference species ({_names(species)}) by likely orthologues, relatives and shared "
            "domains, as far as the inputs allowed. The links were weighed by logistic regression on the references' "
            "known genes."
        )
    borrowing = [stress.summary["stress"] for stress in results.stresses if BORROWED in stress.summary]
    if borrowing:
        said.append(f"For {', '.join(borrowing)}, the ranking rests on those and was not tested in this species.")
    return said


def _on_ranking(results: Results, tools: dict[str, str]) -> list[str]:
    summary = results.stresses[0].summary
    known = "; ".join(map(_known_genes, results.stresses))
    model = _model(summary["model"], {stress.summary["background"] for stress in results.stresses}, tools)
    if "training_run" in summary:
        return [f"Genes were scored by a saved model, {model}, made from {known}. It was not tested on these genes."]
    said = [
        f"The labels ({_names(results.parameters.get('labels', []))}) gave {known}.",
        f"Genes were scored by {model}, in {summary['repeats']} x {summary['folds']}-fold cross-validation, so that "
        "no gene was scored by a model that saw its label.",
    ]
    if LATER in summary:
        said.append(f"It was also trained on the labels up to {summary[LATER]['cut_year']}, and tested on later ones.")
    if any(stress.summary.get("tested_on") == FAMILY for stress in results.stresses):
        said.append(
            "With whole families held out, its AUROC was compared with chance and simple baselines by DeLong's test "
            "for clustered data (Obuchowski 1997)."
        )
    return said


def _known_genes(stress: StressResults) -> str:
    trained = stress.summary.get("training_run", stress.summary)
    others = f"{trained['compared'] - trained['positives']:,}"
    return (
        f"{trained['positives']:,} known {stress.summary['stress']} genes, compared with "
        f"{_BACKGROUNDS[trained['background']]} ({others})"
    )


def _model(name: str, backgrounds: set[str], tools: dict[str, str]) -> str:
    if name in ("default", "narrowed default"):
        blend = f"a calibrated blend of kernel ridge regression and randomised trees, with {tools['scikit-learn']}"
        # The default model has boosted trees only against a genome.
        return f"{blend}, and boosted trees, with {tools['xgboost']}" if "genome" in backgrounds else blend
    models = name.removeprefix("tuned ").split(" or ")
    libraries = {"xgboost": "xgboost", "cnn": "tensorflow", "mlp": "tensorflow"}
    used = dict.fromkeys(libraries.get(model, "scikit-learn") for model in models)
    return f"{name}, with {' and '.join(tools.get(library, 'TensorFlow') for library in used)}"


def _names(addresses: list[str]) -> str:
    return ", ".join(unquote(PurePosixPath(address).name) for address in addresses)
