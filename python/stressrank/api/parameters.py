"""`./update-parameters` makes this file from the parameters' declarations."""

from typing import TypedDict

from stressrank.api.arguments import FilePath, Folders, Names, OneFile, Tables


class Parameters(TypedDict, total=False):
    """What `stressrank.rank` takes.

    labels : Table of gene_id and stress, or a bare list of IDs with --stress. The stress `other` marks a known gene
        of none of the named stresses.
    reference : Other species to learn from, comma separated: `arabidopsis`, `rice`, or a folder with labels.tsv and
        any of proteins.faa, terms.tsv, features.tsv and gene_names.tsv. With it, --labels is not needed.
    orthologs : Tables that pair your genes with a reference's, where proteins do not.
    cut_year : The last year that the test on later discoveries learns from. Without it, the labels' middle year.
    stress : Stresses to rank, comma separated. Without it, every stress with 10 or more known genes, here or in a
        reference.
    background : Compare the known genes with the whole genome, or with the other labelled genes. Without it, the
        genome where the evidence covers it.
    families : Table of gene_id and family, or OrthoFinder's orthogroups, for testing on families that the model has
        not seen.
    id_map : Table of equivalent IDs, for files in different ID systems.
    input : Sample sheet: sample and condition; optionally study and group; for reads, fastq_1 and fastq_2 or
        accession, and strandedness.
    counts : Counts in place of reads: a table, or one file a sample from STAR, HTSeq, salmon, kallisto or RSEM.
        Several files: commas, or a quoted pattern.
    control : The reference condition in the sample sheet. A sole CK, WW, Mock or Ctrl is found by itself.
    covariates : Further columns of the sample sheet to adjust for, comma separated.
    trust_samples : Samples whose condition is right although their counts look like another's, comma separated.
    gff : Gene annotation, GFF3 or GTF. Without reads, a table of gene_id, chrom, start and end will do.
    proteins : Protein FASTA. Gives families too, where --families is not given.
    gene_names : Tables of gene_id with symbol, synonyms or description. They are shown and matched, and are never
        evidence.
    term_names : Tables of term and name, for the reasons.
    gene_link : A gene's page in your species' database, with {gene} in place of its ID.
    gwas : Results of GAPIT, TASSEL, PLINK or GEMMA. Each peak becomes a region to rank within.
    window : How many bases a region reaches beyond a peak's outermost significant markers.
    gwas_p : The p-value up to which a marker is significant. Without it, 0.05 over the number of markers.
    regions : Rank within QTL or GWAS intervals (a BED file, or chr:start-end typed or in a file; these need --gff)
        or within gene lists.
    go_annotations : Genes and their GO IDs, as a table or GAF, for enrichment. They are not used as evidence.
    go_obo : The Gene Ontology, such as go-basic.obo.
    protocol : `default`, `rice-paper`, `rice-forest`, `mlas`, or your own YAML file.
    de_table : Finished tables of fold changes, such as DESeq2's, edgeR's or Cuffdiff's, in place of counts.
    features : Gene tables of numbers, or gene lists such as eQTL genes.
    drop_features : Columns of the gene tables to leave out, comma separated.
    ppi : STRING's or BioGRID's interactions, SIF, or any edge list.
    ppi_aliases : STRING aliases.
    terms : Domains, GO or other annotation: tables of gene_id and term, or an annotation tool's output.
    embeddings : An ESM-2 model's name, such as facebook/esm2_t12_35M_UR50D, or its folder.
    """

    labels: OneFile | None
    reference: Folders
    orthologs: Tables
    cut_year: int
    stress: Names
    background: FilePath | None
    families: OneFile | None
    id_map: OneFile | None
    input: OneFile | None
    counts: Tables
    control: FilePath | None
    covariates: Names
    trust_samples: Names
    gff: OneFile | None
    proteins: OneFile | None
    gene_names: Tables
    term_names: Tables
    gene_link: FilePath | None
    gwas: OneFile | None
    window: int
    gwas_p: float
    regions: OneFile | None
    go_annotations: OneFile | None
    go_obo: OneFile | None
    protocol: OneFile | None
    de_table: Tables
    features: Tables
    drop_features: Names
    ppi: OneFile | None
    ppi_aliases: OneFile | None
    terms: Tables
    embeddings: FilePath | None
