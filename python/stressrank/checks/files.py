"""The check's results as small files, each holding only what one later step needs."""

from pathlib import Path
from typing import Any

import pandas as pd

from stressrank.checks.checked import Checked
from stressrank.core.catalogue import NAMES
from stressrank.core.labels import Labels
from stressrank.core.parameters import Origin, parameters_of
from stressrank.io.files import safe_name, write_json, write_lines
from stressrank.io.gene_counts import as_count_table
from stressrank.io.proteins import write_fasta
from stressrank.io.samples import Sheet
from stressrank.papers.plan import jobs
from stressrank.protocol.learning import NETWORKS
from stressrank.saved.folder import MANIFEST
from stressrank.sources.source import Source

# CD-HIT would drop shorter proteins, so they are not sent to it.
_SHORTEST_CLUSTERED = 11


def write_checked(checked: Checked, folder: Path) -> None:
    protocol = checked.protocol
    checked.findings.save(folder)
    write_json(protocol.model_dump(include={"learning"}), folder / "learning.json")
    write_json(protocol.model_dump(include={"learning", "study"}), folder / "study.json")
    write_json(protocol.model_dump(include={"expression", "interactions", "proteins"}), folder / "evidence.json")

    if checked.index:
        checked.index.save(folder / "genes.txt")
        write_lines(checked.index.genes, folder / "gene_ids.txt")
    if checked.names is not None:
        checked.names.to_parquet(folder / "names.parquet")
        write_json(checked.term_names, folder / "term_names.json")
        if checked.regions is not None:
            places = checked.names.drop(columns=NAMES)
            checked.regions.join(places, on="gene").drop(columns="gene").to_parquet(folder / "regions.parquet")
    if checked.markers is not None:
        checked.markers.to_parquet(folder / "markers.parquet", index=False)
    if checked.counts is not None:
        as_count_table(checked.counts).to_parquet(folder / "counts.parquet")
    if checked.transcript_genes is not None:
        checked.transcript_genes.to_parquet(folder / "transcript_genes.parquet", index=False)
    if checked.families is not None:
        checked.families.to_parquet(folder / "families.parquet", index=False)
    if checked.proteins:
        write_fasta(checked.proteins, folder / "proteins.faa")
    if checked.references:
        write_fasta(checked.references, folder / "references.faa")
    for reference in checked.species:
        reference.save(folder / "species" / f"{safe_name(reference.species)}.zip")
        if checked.proteins and reference.proteins:
            write_fasta(reference.proteins, folder / "species" / f"{safe_name(reference.species)}.faa")
    if checked.species and checked.model:
        write_json(checked.model.learnt_from_species(), folder / "learnt.json")
    if checked.labels:
        checked.labels.save(folder / "labels.json")
        if protocol.labels.max_identity:
            _write_proteins_to_cluster(checked.labels, checked.references, folder / "to_cluster")
    if checked.sheet:
        checked.sheet.save(folder / "samples.json")
        read_samples = _runs(checked.sheet)[["id", "name", "strandedness"]].drop_duplicates()
        write_json(read_samples.to_dict("records"), folder / "read_samples.json")
    written = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    write_json(_plan(checked) | {"files": written}, folder / "plan.json")


def _plan(checked: Checked) -> dict[str, Any]:
    """What the pipeline needs to know to wire its steps. An `id` is a name that is safe in a path."""
    protocol = checked.protocol
    ranks_by_network = any(model in NETWORKS for model in protocol.learning.model)
    model = checked.model
    return {
        "protocol": protocol.model_dump(exclude={"learning", "study"}),
        "samples": checked.sheet is not None,
        "runs": _runs(checked.sheet).reset_index(names="line").to_dict("records") if checked.sheet else [],
        "quantifier": checked.quantifier,
        "correct_batches": checked.correct_batches,
        "network_groups": [{"id": safe_name(group), "name": group} for group in checked.network_groups],
        "sources": [_source_entry(source) for source in checked.sources],
        "stresses": [{"id": safe_name(name), "name": name, "deep": ranks_by_network} for name in checked.stresses],
        # The papers' studies need labels.
        "not_studied": checked.borrowed_stresses,
        "jobs": [
            {"id": safe_name(name.replace("+", " ")), "name": name, "deep": deep}
            for name, deep in jobs(protocol).items()
        ],
        # Within the saved model's folder.
        "model_manifest": MANIFEST,
        "model_esm": model.esm.name if model and model.esm else None,
        "fits": checked.fits,
        "readings": [str(reading) for reading in checked.findings.readings],
    }


def _source_entry(source: Source) -> dict[str, Any]:
    """The names of what `stressrank layer` must be given for it, and the values that come from the protocol."""
    declared = parameters_of(source)
    return {
        "id": source.name,
        "parameters": [name for name, one in declared.items() if one.origin is Origin.USER],
        "steps": source.steps(),
        "from_protocol": {
            name: getattr(source, name) for name, one in declared.items() if one.origin is Origin.PROTOCOL
        },
    }


def _runs(sheet: Sheet) -> pd.DataFrame:
    return sheet.runs.assign(id=sheet.runs["sample"].map(safe_name)).rename(columns={"sample": "name"})


def _write_proteins_to_cluster(labels: Labels, references: dict[int, str], folder: Path) -> None:
    for stress, genes in labels.known.items():
        usable = sorted((references.keys() & set(genes)) - set(labels.set_aside))
        proteins = {gene: references[gene] for gene in usable if len(references[gene]) >= _SHORTEST_CLUSTERED}
        if proteins:
            write_fasta(proteins, folder / f"{safe_name(stress)}.faa")
