"""The parameters that the input check sees. Each source of evidence declares its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from stressrank.core.background import GENOME, LABELLED
from stressrank.core.parameters import (
    Group,
    Kind,
    Origin,
    Parameter,
    file_or_text,
    folder,
    folders,
    from_pipeline,
    names,
    number,
    one_file,
    parameters_of,
    several_files,
    switch,
    text,
    whole_number,
)
from stressrank.reads.quantifiers import HISAT2, KALLISTO
from stressrank.sources.registry import SOURCES
from stressrank.sources.source import Source


@dataclass(frozen=True)
class Inputs:
    labels: Path | None = one_file(
        "Table of gene_id and stress, or a bare list of IDs with --stress. The stress `other` marks a known gene of "
        "none of the named stresses.",
        group=Group.KNOWN_GENES,
    )
    reference: Sequence[Path] = folders(
        "Other species to learn from, comma separated: `arabidopsis`, `rice`, or a folder with labels.tsv and any of "
        "proteins.faa, terms.tsv, features.tsv and gene_names.tsv. With it, --labels is not needed.",
        group=Group.KNOWN_GENES,
    )
    orthologs: Sequence[Path] = several_files(
        "Tables that pair your genes with a reference's, where proteins do not.", group=Group.KNOWN_GENES
    )
    cut_year: int | None = whole_number(
        "The last year that the test on later discoveries learns from. Without it, the labels' middle year.",
        None,
        group=Group.KNOWN_GENES,
        minimum=1900,
    )
    stress: Sequence[str] = names(
        "Stresses to rank, comma separated. Without it, every stress with 10 or more known genes, here or in a "
        "reference.",
        group=Group.KNOWN_GENES,
    )
    background: str | None = text(
        "Compare the known genes with the whole genome, or with the other labelled genes. Without it, the genome "
        "where the evidence covers it.",
        group=Group.KNOWN_GENES,
        choices=(GENOME, LABELLED),
    )
    families: Path | None = one_file(
        "Table of gene_id and family, or OrthoFinder's orthogroups, for testing on families that the model has not "
        "seen.",
        group=Group.KNOWN_GENES,
    )
    id_map: Path | None = one_file(
        "Table of equivalent IDs, for files in different ID systems.", group=Group.KNOWN_GENES
    )
    model: Path | None = folder(
        "A run's `model` folder, to apply in place of --labels.", group=Group.KNOWN_GENES, in_python=False
    )

    input: Path | None = one_file(
        "Sample sheet: sample and condition; optionally study and group; for reads, fastq_1 and fastq_2 or "
        "accession, and strandedness.",
        group=Group.EXPRESSION,
    )
    counts: Sequence[Path] = several_files(
        "Counts in place of reads: a table, or one file a sample from STAR, HTSeq, salmon, kallisto or RSEM. Several "
        "files: commas, or a quoted pattern.",
        group=Group.EXPRESSION,
        needs="input",
    )
    control: str = text(
        "The reference condition in the sample sheet. A sole CK, WW, Mock or Ctrl is found by itself.",
        default="control",
        group=Group.EXPRESSION,
    )
    covariates: Sequence[str] = names(
        "Further columns of the sample sheet to adjust for, comma separated.", group=Group.EXPRESSION, needs="input"
    )
    trust_samples: Sequence[str] = names(
        "Samples whose condition is right although their counts look like another's, comma separated.",
        group=Group.EXPRESSION,
        needs="input",
    )

    fasta: Path | None = one_file("Genome.", group=Group.READS, needs="gff", in_python=False)
    gff: Path | None = one_file(
        "Gene annotation, GFF3 or GTF. Without reads, a table of gene_id, chrom, start and end will do.",
        group=Group.READS,
    )
    chromosome_aliases: Path | None = one_file(
        "Table of equivalent sequence names, where the annotation's differ from the genome's.",
        group=Group.READS,
        needs="gff",
        in_python=False,
    )

    transcripts: Path | None = one_file(
        "Transcript FASTA, such as an assembled transcriptome, to count reads without a genome.",
        group=Group.READS,
        needs="input",
        in_python=False,
    )
    quantifier: str | None = text(
        "What counts the reads. Without it, kallisto, unless --save_bam, --hisat2_index or the protocol needs HISAT2.",
        group=Group.READS,
        choices=(KALLISTO, HISAT2),
        in_python=False,
    )
    save_bam: bool = switch("Also write sorted, CSI-indexed alignments.", group=Group.READS, in_python=False)
    drop_downloads: bool = switch(
        "Delete each sample's downloaded reads once kallisto has counted them.", group=Group.READS, in_python=False
    )

    proteins: Path | None = one_file("Protein FASTA. Gives families too, where --families is not given.")

    gene_names: Sequence[Path] = several_files(
        "Tables of gene_id with symbol, synonyms or description. They are shown and matched, and are never evidence.",
        group=Group.INTERPRETATION,
    )
    term_names: Sequence[Path] = several_files("Tables of term and name, for the reasons.", group=Group.INTERPRETATION)
    gene_link: str | None = text(
        "A gene's page in your species' database, with {gene} in place of its ID.", group=Group.INTERPRETATION
    )
    gwas: Path | None = one_file(
        "Results of GAPIT, TASSEL, PLINK or GEMMA. Each peak becomes a region to rank within.",
        group=Group.INTERPRETATION,
        needs="gff",
    )
    window: int = whole_number(
        "How many bases a region reaches beyond a peak's outermost significant markers.",
        100_000,
        group=Group.INTERPRETATION,
        needs="gwas",
        minimum=0,
    )
    gwas_p: float | None = number(
        "The p-value up to which a marker is significant. Without it, 0.05 over the number of markers.",
        None,
        group=Group.INTERPRETATION,
        needs="gwas",
        minimum=0,
    )
    regions: Path | None = file_or_text(
        "Rank within QTL or GWAS intervals (a BED file, or chr:start-end typed or in a file; these need --gff) or "
        "within gene lists.",
        group=Group.INTERPRETATION,
    )
    go_annotations: Path | None = one_file(
        "Genes and their GO IDs, as a table or GAF, for enrichment. They are not used as evidence.",
        group=Group.INTERPRETATION,
        needs="go_obo",
    )
    go_obo: Path | None = one_file(
        "The Gene Ontology, such as go-basic.obo.", group=Group.INTERPRETATION, needs="go_annotations"
    )
    protocol: Path | None = file_or_text(
        "`default`, `rice-paper`, `rice-forest`, `mlas`, or your own YAML file.", default="default", group=Group.RUN
    )

    counts_folder: Sequence[str] = from_pipeline("The folder that each of --counts came from.", Kind.TEXTS)
    has_hisat2_index: bool = from_pipeline("An index is too large to bring to the check.", Kind.SWITCH)

    # One of each in the registry, whether or not it was given any files.
    sources: Sequence[Source] = ()

    @classmethod
    def of(cls, **values: Any) -> Self:
        """From values under the names of `checked_parameters`."""
        unknown = values.keys() - checked_parameters().keys()
        if unknown:
            raise TypeError(f"These are no parameters: {', '.join(sorted(unknown))}.")
        sources = [source(**_own_values(source, values)) for source in SOURCES]
        return cls(**_own_values(cls, values), sources=sources)

    def values(self) -> dict[str, Any]:
        """The reverse of `of`."""
        wanted = checked_parameters()
        values: dict[str, Any] = {}
        for declaring in (self, *self.sources):
            values |= {name: getattr(declaring, name) for name in parameters_of(declaring) if name in wanted}
        return values


def checked_parameters() -> dict[str, Parameter]:
    """Those of `Inputs`, and the user's for every source."""
    declared = parameters_of(Inputs)
    for source in SOURCES:
        for name, parameter in parameters_of(source).items():
            if parameter.origin is Origin.USER:
                if name in declared:
                    raise ValueError(f"{source.__name__} declares --{name}, which is taken.")
                declared[name] = parameter
    return declared


def _own_values(declaring: type, values: dict[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in parameters_of(declaring) if name in values}
