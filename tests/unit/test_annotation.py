import gzip

import pytest

from stressrank.errors import InputError
from stressrank.io.annotation import read_annotation
from stressrank.io.genome import fasta_lengths
from stressrank.reads.reference import intron_limit, introns, place_on_genome
from support.machine import real_data


def annotation(*rows):
    lines = []
    for row in rows:
        kind, start, end, strand, attributes = row.split(" ", 4)
        lines.append(f"Chr1\t.\t{kind}\t{start}\t{end}\t.\t{strand}\t.\t{attributes}\n")
    return "".join(lines)


def read_exons(path):
    return read_annotation(path).exons


def spans(path):
    return read_exons(path)[["gene", "start", "end", "strand"]].drop_duplicates().to_numpy().tolist()


TWO_EXONS = [["G00001", 1, 100, "+"], ["G00001", 201, 300, "+"]]
DIALECTS = {
    "shared exons": (
        "gene 1 300 + ID=G00001",
        "mRNA 1 300 + ID=a;Parent=G00001",
        "mRNA 1 300 + ID=b;Parent=G00001",
        "a,b",
    ),
    "Ensembl": (
        "gene 1 300 + ID=gene:G00001;Name=NAC1",
        "mRNA 1 300 + ID=transcript:a;Parent=gene:G00001",
        "transcript:a",
    ),
    "Phytozome": ("gene 1 300 + ID=G00001.v2.1;Name=G00001", "mRNA 1 300 + ID=a;Parent=G00001.v2.1", "a"),
    "RAP-DB": ("mRNA 1 300 + ID=a;Locus_id=G00001", "a"),
    "no gene row": ("mRNA 1 300 + ID=G00001.1", "G00001.1"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("part", ["exon", "CDS"])
def test_exons_or_failing_that_cds_are_followed_to_their_gene(write, dialect, part):
    *above, parent = DIALECTS[dialect]
    text = annotation(f"{part} 1 100 + Parent={parent}", f"{part} 201 300 + Parent={parent}", *above)
    assert spans(write(gzip.compress(f"{text}##FASTA\n>Chr1\nACGT\n".encode()), "genes.gff3.gz")) == TWO_EXONS


def test_gtf_needs_no_biotype_and_one_gene_id_per_transcript(write):
    text = annotation('exon 1 100 + gene_id "G00001"; transcript_id "a";', 'exon 201 300 + transcript_id "a";')
    assert spans(write(text)) == TWO_EXONS
    with pytest.raises(InputError, match="line 3: this exon has no gene_id"):
        read_exons(write(text + annotation('exon 401 500 + transcript_id "b";')))


@pytest.mark.parametrize("strand", ".*?")
def test_an_unknown_strand_means_either(write, strand):
    assert spans(write(annotation(f"gene 1 90 {strand} ID=G"))) == [["G", 1, 90, "."]]


def test_the_published_tair_file_keeps_every_gene():
    path = real_data("arabidopsis_reads") / "tair10.gff"
    rows = [line.split("\t") for line in path.read_text().splitlines() if line[0] != "#"]
    genes = {row[8].split(";")[0][3:] for row in rows if row[2] in ("gene", "pseudogene", "transposable_element_gene")}
    assert set(read_exons(path)["gene"]) == genes


def test_differing_chromosome_names_are_caught_and_aliases_mend_them(write):
    exons = read_exons(write(annotation("gene 1 90 + ID=G")))
    with pytest.raises(InputError, match=r"--chromosome_aliases.*probably: Chr1,chr01"):
        place_on_genome(exons, {"chr01": 500}, None)
    placed, notes = place_on_genome(exons, {"chr01": 500}, write("chr01,Chr1\n", "aliases.csv"))
    assert (placed["sequence"].tolist(), notes) == (["chr01"], [])


def test_splice_sites_are_the_flanking_bases_and_set_the_intron_limit(write):
    rows = [f'exon {start} {end} - gene_id "G"; transcript_id "a";' for start, end in ((3101, 3200), (1, 100))]
    sites = introns(read_exons(write(annotation(*rows))))
    assert sites.to_numpy().tolist() == [["Chr1", 99, 3100, "-"]]
    assert intron_limit(sites) == 7000


def test_genome_lengths_and_proteins_by_mistake(write):
    assert fasta_lengths(write(">a first\r\nACGT\r\nNN\r\n>b\r\nAC\r\n")) == {"a": 6, "b": 2}
    with pytest.raises(InputError, match="holds proteins"):
        fasta_lengths(write(">p\nMELAQ\n"))
