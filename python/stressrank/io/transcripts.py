"""A FASTA file of transcripts, such as an assembled transcriptome."""

from pathlib import Path

from stressrank.io.genome import dna_records
from stressrank.io.identity import Listing
from stressrank.io.proteins import stated_gene
from stressrank.io.readings import record


def list_transcripts(path: Path) -> Listing:
    headers = {header.split()[0]: header for header, _ in dna_records(path)}
    gene_of = {name: gene for name, header in headers.items() if (gene := stated_gene(name, header))}
    record(
        path.name, "transcripts in FASTA", ["names", "sequences", *(["the genes in the headers"] if gene_of else [])]
    )
    return Listing(path.name, list(headers), "transcripts", gene_of)
