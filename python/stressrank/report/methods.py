"""A paragraph of methods that names only what the run used."""

from stressrank.report.results import Results

_TOOLS = {
    "stressrank": "stressrank {}",
    "nextflow": "Nextflow {} (Di Tommaso et al. 2017)",
    "fastp": "fastp {} (Chen et al. 2018)",
    "trimmomatic": "Trimmomatic {} (Bolger et al. 2014)",
    "hisat2": "HISAT2 {} (Kim et al. 2019)",
    "subread": "featureCounts {} (Liao et al. 2014)",
    "inmoose": "InMoose {}",
    "pydeseq2": "PyDESeq2 {} (Muzellec et al. 2023)",
    "cd-hit": "CD-HIT {} (Fu et al. 2012)",
    "tensorflow": "TensorFlow {}",
    "scikit-learn": "scikit-learn {} (Pedregosa et al. 2011)",
    "xgboost": "XGBoost {} (Chen and Guestrin 2016)",
}


def methods_paragraph(results: Results) -> str:
    tools = {name: words.format(results.versions[name]) for name, words in _TOOLS.items() if name in results.versions}
    given, trimmer = results.parameters, "{fastp}" if "fastp" in tools else "{trimmomatic}"
    sentences = {
        "The analysis ran in {stressrank} on {nextflow}.": True,
        "Reads were trimmed with " + trimmer + ", aligned with {hisat2} and counted with {subread}.": "hisat2" in tools,
        "Studies were brought together by ComBat-seq (Zhang et al. 2020), with {inmoose}.": "inmoose" in tools,
        "Differential expression followed DESeq2 (Love et al. 2014), with {pydeseq2}.": results.starting_with("de_"),
        "Co-expression followed WGCNA (Langfelder and Horvath 2008).": results.starting_with("modules_"),
        "Proteins were aligned to the labelled ones (Smith and Waterman 1981).": given["proteins"] and results.stresses,
        "Redundant known proteins were set aside with {cd-hit}.": "cd-hit" in tools,
        "Embeddings came from ESM-2 (Lin et al. 2023), on {tensorflow}.": "tensorflow" in tools,
    }
    said = [sentence.format(**tools) for sentence, applies in sentences.items() if applies]
    if results.stresses:
        summary, blend = results.stresses[0].summary, "a calibrated blend of kernel ridge regression and trees"
        said.append(
            f"Genes were scored by {blend if summary['model'] == 'default' else summary['model']}, with "
            f"{tools['scikit-learn']} and {tools['xgboost']}, in {summary['repeats']} x {summary['folds']}-fold "
            "cross-validation, so that no gene was scored by a model that saw its label."
        )
        if given["go_obo"]:
            said.append("GO processes in the top 5% were tested by the hypergeometric test, at an FDR of 0.05.")
    return " ".join(said)
