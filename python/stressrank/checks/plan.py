"""The check's results as small files, each holding only what one later step needs."""

from itertools import chain
from pathlib import Path

from stressrank.checks.inputs import Checked
from stressrank.io.files import safe_name, write_json, write_lines
from stressrank.io.proteins import write_fasta
from stressrank.io.tables import write_table


def write_plan(checked: Checked, folder: Path) -> None:
    protocol, sheet, labels = checked.protocol, checked.sheet, checked.labels
    plan = {
        "protocol": protocol.model_dump(exclude={"learning"}),
        "samples": sheet is not None,
        "runs": [],
        "correct_batches": checked.correct_batches,
        "network_groups": [{"id": safe_name(group), "name": group} for group in checked.network_groups],
        "stresses": [{"id": safe_name(stress), "name": stress} for stress in labels.to_rank] if labels else [],
    }
    checked.findings.save(folder)
    write_json({"learning": protocol.learning.model_dump()}, folder / "learning.json")
    if checked.index:
        write_lines(checked.index.genes, folder / "genes.txt")
        write_lines(labels.gene_ids if labels else checked.index.genes, folder / "gene_ids.txt")
    if labels:
        labels.save(folder / "labels.json")
    if checked.proteins:
        write_fasta(checked.proteins, folder / "proteins.faa")
        known = sorted(checked.proteins.keys() & chain(*labels.known.values())) if labels else []
        if known:
            write_fasta({gene: checked.proteins[gene] for gene in known}, folder / "references.faa")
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
