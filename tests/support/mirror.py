"""The presets, pointed at a loopback server that holds the real files, or their like where we have none."""

import gzip
import re
import subprocess
from functools import cache

import numpy as np
import pandas as pd

from stressrank.io.proteins import AMINO_ACIDS
from support.machine import ROOT, real_data


def mirrored(name, server, folder):
    server.files |= {"arabidopsis": _arabidopsis, "cabbage": _cabbage, "rice": _rice}[name]()
    text = (ROOT / "assets/presets" / f"{name}.yaml").read_text()
    (folder / f"{name}.yaml").write_text(re.sub(r"(?<!gene_link: )https://\S+/", f"http://{server.host}/vol1/", text))
    return folder / f"{name}.yaml"


@cache
def _arabidopsis():
    """The domains are in the layout of UniProt's table."""
    terms = pd.read_csv(real_data("arabidopsis") / "terms.tsv.gz", sep="\t")
    domains = (terms["term"] + ";").groupby(terms["gene_id"].str.replace("AT", "At").str.replace("G", "g")).sum()
    return {
        "goa_arabidopsis.gaf.gz": (real_data("arabidopsis_sources") / "goa_arabidopsis.gaf.gz").read_bytes(),
        "Arabidopsis_thaliana.TAIR10.pep.all.fa.gz": (real_data("arabidopsis") / "proteins.faa.gz").read_bytes(),
        "stream": domains.rename("InterPro").rename_axis("Gene Names (ordered locus)").to_csv(sep="\t").encode(),
    }


@cache
def _cabbage():
    """The proteome is in Ensembl's layout: the known proteins, and 600 random ones."""
    archive = real_data("cabbage") / "Sequence.rar"
    members = [f"Sequence/{stress}.fasta" for stress in ("cold", "heat", "drought", "salt")]
    known = subprocess.run(["bsdtar", "-xOf", archive, *members], capture_output=True, text=True, check=True).stdout
    rows = np.random.default_rng(0).choice(list(AMINO_ACIDS), (600, 90))
    known += "".join(f"\n>Bra09{number:04d}\n{''.join(row)}" for number, row in enumerate(rows))
    proteome = re.sub(r">(\w+)", r"\n>\1.1-P pep chromosome:IVFCAASv1:A01:1:2:1 gene:\1 transcript:\1.1", known)
    return {
        "Sequence.rar": archive.read_bytes(),
        "Brassica_rapa.Brapa_1.0.pep.all.fa.gz": gzip.compress(proteome.encode(), 1),
    }


@cache
def _rice():
    rice = real_data("rice")
    terms = pd.read_csv(rice / "terms.tsv.gz", sep="\t")
    described = ("A name, with a comma (" + terms["term"] + ")").groupby([terms["gene_id"], terms["term"].str[:2]])
    annotation = described.agg(",".join).unstack().rename(columns={"IP": "InterPro"}).rename_axis("Locus_ID")
    annotation["Description"] = "A protein."
    genes = pd.read_csv(rice / "counts.tsv.gz", sep="\t")["gene_id"]
    gff = "".join(f"1\tRAP\tgene\t{9 * n + 1}\t{9 * n + 5}\t.\t+\t.\tID=gene:{gene}\n" for n, gene in enumerate(genes))
    links = (rice / "string_links_subset.txt.gz").read_bytes()
    proteins = sorted(
        set(gzip.decompress(links).decode().split()[:: len(gzip.decompress(links).splitlines()[0].split())])
    )
    aliases = "".join(f"{protein}\t{gene}\tmade up\n" for protein, gene in zip(proteins, genes, strict=False))
    return {
        "geneKeyword.table.txt": gzip.decompress((rice / "funricegenes_keywords_2019.txt.gz").read_bytes()),
        "Oryza_sativa.IRGSP-1.0.dna.toplevel.fa.gz": gzip.compress(b">1\n" + b"ACG" * 3 * len(genes) + b"\n"),
        "Oryza_sativa.IRGSP-1.0.61.gff3.gz": gzip.compress(gff.encode()),
        "Oryza_sativa.IRGSP-1.0.pep.all.fa.gz": (rice / "proteins_partial.faa.gz").read_bytes(),
        "rice_features_v2.csv": (rice / "rice_features_v2.csv").read_bytes(),
        "39947.protein.links.detailed.v12.0.txt.gz": links,
        "39947.protein.aliases.v12.0.txt.gz": gzip.compress(aliases.encode()),
        "RAP-MSU_2026-02-05.txt.gz": (rice / "RAP-MSU.txt.gz").read_bytes(),
        "IRGSP-1.0_representative_annotation_2026-02-05.tsv.gz": gzip.compress(annotation.to_csv(sep="\t").encode(), 1),
        "go-basic.obo": gzip.decompress((rice / "go-basic.obo.gz").read_bytes()),
    }
