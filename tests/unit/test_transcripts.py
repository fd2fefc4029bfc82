import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stressrank.io.annotation import read_annotation
from stressrank.io.transcripts import list_transcripts
from stressrank.reads import decoys
from stressrank.reads.inspection import inspect_reads
from stressrank.reads.strand_words import words_of_transcripts
from stressrank.reads.transcripts import Transcript, distinct, spliced_transcripts, with_margins
from stressrank.simulate.genome import BASES, simulate_genome
from stressrank.simulate.reads import write_reads


def bases_of(genome):
    return {gene.name: BASES[gene.transcript].tobytes().decode() for gene in genome.genes}


@given(st.integers(0, 1000))
def test_spliced_transcripts_are_those_that_were_simulated(tmp_path_factory, seed):
    folder = tmp_path_factory.mktemp("genome")
    genome = simulate_genome([f"g{number}" for number in range(9)], np.random.default_rng(seed))
    genome.write_fasta(folder / "genome.fa")
    genome.write_gff(folder / "genes.gff3")
    assert dict(spliced_transcripts(read_annotation(folder / "genes.gff3").exons, folder / "genome.fa")) == bases_of(
        genome
    )


def test_a_gene_of_unknown_strand_comes_both_ways_and_one_with_no_name_is_left_out(write):
    rows = [
        'c\tx\texon\t2\t5\t.\t.\t.\tgene_id "a"; transcript_id "t";',
        'c\tx\texon\t1\t2\t.\t+\t.\tgene_id ""; transcript_id "u";',
    ]
    exons = read_annotation(write("\n".join(rows), "genes.gtf")).exons
    found = distinct(spliced_transcripts(exons, write(">c more\r\nTaa\r\nCgT\r\n", "genome.fa")))
    assert found == [Transcript("a", "AACG"), Transcript("a", "CGTT")]


def test_only_a_transcripts_two_ends_get_a_margin_and_it_stays_on_the_chromosome(write):
    rows = [f'c\tx\texon\t{start}\t{start + 9}\t.\t+\t.\tgene_id "a"; transcript_id "t";' for start in (11, 301)]
    exons = with_margins(read_annotation(write("\n".join(rows), "genes.gtf")).exons)
    genome = write(">c\n" + "A" * 20 + "C" * 280 + "G" * 110 + "T" * 50, "genome.fa")
    assert list(spliced_transcripts(exons, genome)) == [Transcript("a", "A" * 20 + "G" * 110)]


def test_headers_say_which_gene_a_transcript_is_of(write):
    listing = list_transcripts(write(">t1 cdna gene:G1\nACGT\n>t2 cdna gene:G1\nACGU\n", "cdna.fa"))
    assert listing.gene_of == {"t1": "G1", "t2": "G1"}


@pytest.mark.parametrize("strandedness", ["forward", "reverse", "unstranded"])
def test_the_first_reads_show_the_strand(strandedness, tmp_path):
    rng = np.random.default_rng(0)
    genome = simulate_genome([f"g{number}" for number in range(30)], rng)
    write_reads(genome, np.full(30, 50), [tmp_path / "reads.fq"], strandedness, rng, length=50)
    found = inspect_reads([[tmp_path / "reads.fq"]], words_of_transcripts(bases_of(genome).values()))
    assert found.strandedness == strandedness


@given(st.integers(0, 1000), st.integers(31, 70), st.booleans())
def test_decoys_keep_the_words_on_both_sides_of_any_stretch_of_a_transcript(seed, shared, is_reversed):
    rng = np.random.default_rng(seed)
    chromosome = BASES[rng.integers(4, size=3000)].tobytes().decode()
    start = rng.integers(1, 3000 - shared)
    stretch = chromosome[start : start + shared]
    transcript = stretch.translate(str.maketrans("ACGT", "TGCA"))[::-1] if is_reversed else stretch
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoys, "_BASES_PER_PIECE", 200)
        kept = list(decoys.decoy_stretches([chromosome.lower()], [transcript + 300 * "G", "ACGT"]))

    for place in range(start - 1, start + shared - 30):
        assert any(chromosome[place : place + 32].lower() in one for one in kept)
    assert sum(map(len, kept)) < 1000
