"""kallisto counts the same with a genome's decoy stretches as with all of it."""

import pandas as pd

from stressrank.launch.environment import kallisto_folders
from support.machine import real_data, sh
from support.peers import read
from support.simulated import command


def test_decoy_stretches_give_the_whole_genomes_counts(tmp_path):
    data = real_data("arabidopsis_reads")
    command("transcripts", "--gff", data / "tair10.gff", "--fasta", data / "tair10.fasta", "--outdir", tmp_path)
    kallisto = kallisto_folders()[0] / "kallisto"
    sample = pd.read_csv(data / "samples.csv").iloc[0]

    def counts(name, *decoys):
        sh(kallisto, "index", "--index", name, *decoys, "transcripts.fa", cwd=tmp_path)
        reads = [data / sample["fastq_1"], data / sample["fastq_2"]]
        sh(kallisto, "quant", "--index", name, "--output-dir", ".", "--plaintext", *reads, cwd=tmp_path)
        return read(tmp_path / "abundance.tsv")["est_counts"]

    ours = counts("stretches.idx", "--d-list", "decoys.fa")
    assert ours.equals(counts("genome.idx", "--d-list", data / "tair10.fasta"))
    assert ours.sum() < counts("none.idx").sum()
    assert (tmp_path / "decoys.fa").stat().st_size < 0.7 * (data / "tair10.fasta").stat().st_size
