"""The check's results as small files, each holding only what one later step needs."""

from pathlib import Path

import numpy as np

from stressrank.checks.inputs import Checked
from stressrank.io.files import safe_name, write_json, write_lines
from stressrank.io.proteins import write_fasta
from stressrank.io.tables import write_table
from stressrank.protocol.learning import NETWORKS
from stressrank.protocol.plan import jobs

# CD-HIT would drop shorter proteins, so they are not sent to it.
_SHORTEST_CLUSTERED = 11


def write_plan(checked: Checked, folder: Path) -> None:
    protocol, sheet, labels = checked.protocol, checked.sheet, checked.labels
    deep = any(model in NETWORKS for model in protocol.learning.model)
    plan = {
        "protocol": protocol.model_dump(exclude={"learning", "study"}),
        "samples": sheet is not None,
        "runs": [],
        "correct_batches": checked.correct_batches,
        "network_groups": [{"id": safe_name(group), "name": group} for group in checked.network_groups],
        "stresses": [{"id": safe_name(stress), "name": stress, "deep": deep} for stress in checked.stresses],
        "jobs": [
            {"id": safe_name(job.replace("+", " ")), "name": job, "deep": deep} for job, deep in jobs(protocol).items()
        ],
        "fits": checked.fits,
        "readings": [str(reading) for reading in checked.findings.readings],
    }
    checked.findings.save(folder)
    write_json(protocol.model_dump(include={"learning"}), folder / "learning.json")
    write_json(protocol.model_dump(include={"learning", "study"}), folder / "study.json")
    write_json(protocol.model_dump(include={"expression", "interactions"}), folder / "evidence.json")
    if checked.index:
        gene_ids = checked.index.genes
        checked.index.save(folder / "genes.txt")
        write_lines(gene_ids, folder / "gene_ids.txt")
        if checked.regions is not None:
            named = checked.regions.assign(gene_id=np.array(gene_ids)[checked.regions["gene"]])
            write_table(named[["region", "gene_id"]], folder / "regions.tsv")
    if checked.counts is not None:
        write_table(checked.counts.astype("Int64").reset_index(), folder / "counts.tsv")
    if labels:
        labels.save(folder / "labels.json")
        for stress, genes in labels.known.items() if protocol.labels.max_identity else ():
            usable = sorted(checked.references.keys() & set(genes) - set(labels.set_aside))
            if own := {
                gene: letters for gene in usable if len(letters := checked.references[gene]) >= _SHORTEST_CLUSTERED
            }:
                write_fasta(own, folder / "to_cluster" / f"{safe_name(stress)}.faa")
    for name, sequences in {"proteins": checked.proteins, "references": checked.references}.items():
        if sequences:
            write_fasta(sequences, folder / f"{name}.faa")
    if checked.families is not None:
        write_table(checked.families, folder / "families.tsv")
    if sheet:
        write_table(sheet.samples.reset_index(), folder / "samples.tsv")
        runs = sheet.runs.assign(id=sheet.runs["sample"].map(safe_name)).rename(columns={"sample": "name"})
        plan["runs"] = runs.reset_index(names="line").to_dict("records")
        write_json(
            runs[["id", "name", "strandedness"]].drop_duplicates().to_dict("records"), folder / "read_samples.json"
        )
    write_json(plan, folder / "plan.json")
