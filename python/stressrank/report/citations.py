"""The full reference for each citation that the paragraph of methods may make."""

_REFERENCES = {
    "Bolger et al. 2014": "Bolger AM, Lohse M, Usadel B (2014) Trimmomatic: a flexible trimmer for Illumina sequence "
    "data. Bioinformatics 30:2114-2120.",
    "Bray et al. 2016": "Bray NL, Pimentel H, Melsted P, Pachter L (2016) Near-optimal probabilistic RNA-seq "
    "quantification. Nature Biotechnology 34:525-527.",
    "Chen and Guestrin 2016": "Chen T, Guestrin C (2016) XGBoost: a scalable tree boosting system. Proceedings of the "
    "22nd ACM SIGKDD International Conference on Knowledge Discovery and Data Mining, 785-794.",
    "Chen et al. 2018": "Chen S, Zhou Y, Chen Y, Gu J (2018) fastp: an ultra-fast all-in-one FASTQ preprocessor. "
    "Bioinformatics 34:i884-i890.",
    "Di Tommaso et al. 2017": "Di Tommaso P, Chatzou M, Floden EW, et al. (2017) Nextflow enables reproducible "
    "computational workflows. Nature Biotechnology 35:316-319.",
    "Fu et al. 2012": "Fu L, Niu B, Zhu Z, Wu S, Li W (2012) CD-HIT: accelerated for clustering the next-generation "
    "sequencing data. Bioinformatics 28:3150-3152.",
    "Kim et al. 2019": "Kim D, Paggi JM, Park C, Bennett C, Salzberg SL (2019) Graph-based genome alignment and "
    "genotyping with HISAT2 and HISAT-genotype. Nature Biotechnology 37:907-915.",
    "Langfelder and Horvath 2008": "Langfelder P, Horvath S (2008) WGCNA: an R package for weighted correlation "
    "network analysis. BMC Bioinformatics 9:559.",
    "Liao et al. 2014": "Liao Y, Smyth GK, Shi W (2014) featureCounts: an efficient general purpose program for "
    "assigning sequence reads to genomic features. Bioinformatics 30:923-930.",
    "Lin et al. 2023": "Lin Z, Akin H, Rao R, et al. (2023) Evolutionary-scale prediction of atomic-level protein "
    "structure with a language model. Science 379:1123-1130.",
    "Love et al. 2014": "Love MI, Huber W, Anders S (2014) Moderated estimation of fold change and dispersion for "
    "RNA-seq data with DESeq2. Genome Biology 15:550.",
    "Muzellec et al. 2023": "Muzellec B, Teleńczuk M, Cabeli V, Andreux M (2023) PyDESeq2: a python package for bulk "
    "RNA-seq differential expression analysis. Bioinformatics 39:btad547.",
    "Obuchowski 1997": "Obuchowski NA (1997) Nonparametric analysis of clustered ROC curve data. Biometrics "
    "53:567-578.",
    "Pedregosa et al. 2011": "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011) Scikit-learn: machine learning in "
    "Python. Journal of Machine Learning Research 12:2825-2830.",
    "Smith and Waterman 1981": "Smith TF, Waterman MS (1981) Identification of common molecular subsequences. Journal "
    "of Molecular Biology 147:195-197.",
    "Soneson et al. 2015": "Soneson C, Love MI, Robinson MD (2015) Differential analyses for RNA-seq: "
    "transcript-level estimates improve gene-level inferences. F1000Research 4:1521.",
    "Zhang et al. 2020": "Zhang Y, Parmigiani G, Johnson WE (2020) ComBat-seq: batch effect adjustment for RNA-seq "
    "count data. NAR Genomics and Bioinformatics 2:lqaa078.",
}


def references_in(paragraph: str) -> list[str]:
    return [reference for citation, reference in _REFERENCES.items() if f"({citation})" in paragraph]
