"""`stressrank.rank`."""

import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from stressrank.api.arguments import FilePath, Names, Sequences, Table, Tables, as_file, as_files, as_names
from stressrank.api.result import Result
from stressrank.api.steps import Steps
from stressrank.checks.inputs import Inputs
from stressrank.errors import InputError
from stressrank.launch.environment import protocol_file


def rank(
    *,
    labels: Table,
    stress: Names = (),
    background: Literal["genome", "labelled"] | None = None,
    input: Table | None = None,
    counts: Tables = (),
    de_table: Tables = (),
    control: str = "control",
    covariates: Names = (),
    trust_samples: Names = (),
    features: Tables = (),
    drop_features: Names = (),
    terms: Tables = (),
    ppi: Table | None = None,
    ppi_aliases: Table | None = None,
    proteins: Sequences | None = None,
    embeddings: FilePath | None = None,
    families: Table | None = None,
    id_map: Table | None = None,
    gff: FilePath | None = None,
    regions: Table | None = None,
    go_annotations: Table | None = None,
    go_obo: FilePath | None = None,
    protocol: FilePath = "default",
    seed: int = 1,
    cpus: int | None = None,
) -> Result:
    """Rank every gene for each stress, as the pipeline does from counts onward.

    A table is a path or a data frame with the columns that its file would have. Gene IDs may be the index.

    Parameters
    ----------
    labels : The known genes: `gene_id` and `stress`.
    stress : The stresses to rank. By default, all that have enough known genes.
    background : Whether to compare known genes with the whole genome, or with other stresses' genes.
    input : The sample sheet: `sample` and `condition`.
    counts : Genes by samples, or a list of such tables or of single samples' files.
    de_table : Finished tables of fold changes, in place of `input` and `counts`.
    control : The reference condition.
    covariates : Further columns of the sample sheet to adjust for.
    trust_samples : Samples whose condition is right although their counts look like another's.
    features : Tables of numbers by gene, or lists of genes.
    drop_features : Columns of `features` to leave out.
    terms : Domains or other annotation: `gene_id` and `term`.
    ppi, ppi_aliases : Interactions, and for STRING's IDs its file of aliases.
    proteins : A FASTA file, or a dictionary of sequences by ID.
    embeddings : An ESM-2 model's name or folder. It needs the `deep` extra.
    families : `gene_id` and `family`.
    id_map : Columns of equivalent IDs.
    gff : The gene annotation.
    regions : QTLs or lists of genes to rank within.
    go_annotations, go_obo : For GO enrichment.
    protocol : One of ours by name, or a YAML file.
    seed : The same seed gives the same ranking as the pipeline's.
    cpus : By default, all.

    Raises
    ------
    InputError : With every problem that the inputs have.

    Examples
    --------
    >>> result = stressrank.rank(labels="known_genes.tsv", proteins="proteins.faa")
    >>> result["drought"].verdict
    'useful'
    >>> result["drought"].ranking.query("known == 0").head(10)
    >>> result.save("results")
    """
    if background not in (None, "genome", "labelled"):
        raise InputError(f"background is 'genome' or 'labelled', not '{background}'.")
    work = tempfile.TemporaryDirectory(prefix="stressrank-")
    given = Path(work.name) / "given"
    single = {
        "labels": labels,
        "input": input,
        "ppi": ppi,
        "ppi_aliases": ppi_aliases,
        "proteins": proteins,
        "families": families,
        "id_map": id_map,
        "gff": gff,
        "regions": regions,
        "go_annotations": go_annotations,
        "go_obo": go_obo,
        "protocol": protocol_file(str(protocol)),
    }
    several = {"counts": counts, "de_table": de_table, "features": features, "terms": terms}
    names = {"stress": stress, "covariates": covariates, "trust_samples": trust_samples, "drop_features": drop_features}
    settings: dict[str, Any] = {"background": background, "control": control, "has_embeddings": bool(embeddings)}
    settings |= {name: as_file(name, one, given / name) for name, one in single.items() if one is not None}
    settings |= {name: tuple(as_files(name, own, given)) for name, own in several.items()}
    settings |= {name: as_names(own) for name, own in names.items()}

    model = str(embeddings) if embeddings else None
    steps = Steps(Inputs(**settings), model, seed, cpus or os.cpu_count() or 1, Path(work.name))
    try:
        steps.check()
        steps.make_evidence()
        steps.rank()
    except BaseException:
        work.cleanup()
        raise
    recorded = _as_recorded(steps.inputs) | {"protocol": str(protocol), "seed": seed, "embeddings": model}
    return Result(steps, recorded, work)


def _as_recorded(inputs: Inputs) -> dict[str, Any]:
    """For parameters.json, where every file parameter is a list."""
    recorded: dict[str, Any] = {"demo": False}
    for name, value in asdict(inputs).items():
        paths = [value] if isinstance(value, Path) else value
        recorded[name] = [str(one) for one in paths] if isinstance(paths, list | tuple) else value
    return recorded
