import shutil
from pathlib import Path

import click

from stressrank.cli import options
from stressrank.evidence.proteins.esm_files import ESM_FILES
from stressrank.io.files import read_json, safe_name, write_lines
from stressrank.io.id_map import id_map_lines, read_id_map
from stressrank.io.labels import Labels
from stressrank.io.model_folder import seal


@click.command()
@options.checked_labels
@options.genes
@options.layers
@click.option("--scorers", type=options.FOLDER, required=True, help="Holds each stress's from `stressrank rank`.")
@click.option("--protocol", type=options.FILE, required=True, help="evidence.json from `stressrank check`.")
@click.option("--references", type=options.FILE)
@click.option("--esm", type=options.FOLDER)
@options.id_map
@click.option("--simulated", type=bool, default=False)
@options.outdir
def command(
    labels: Path,
    genes: Path,
    layers: list[Path],
    scorers: Path,
    protocol: Path,
    references: Path | None,
    esm: Path | None,
    id_map: Path | None,
    simulated: bool,
    outdir: Path,
) -> None:
    """Gather all that is needed to score again, or to fit again, and seal it with checksums."""
    shutil.copytree(scorers, outdir)
    shutil.copyfile(labels, outdir / "labels.json")
    shutil.copyfile(genes, outdir / "genes.txt")
    shutil.copyfile(protocol, outdir / "evidence.json")
    names = sorted(read_json(layer / "layer.json")["name"] for layer in layers)
    for layer in layers:
        shutil.copytree(layer, outdir / "_evidence" / read_json(layer / "layer.json")["name"])
    if references:
        shutil.copyfile(references, outdir / "references.faa")
    if esm:
        (outdir / "_esm").mkdir()
        for name in ESM_FILES:
            shutil.copyfile(esm / name, outdir / "_esm" / name)
    if id_map:
        write_lines(id_map_lines(read_id_map(id_map)), outdir / "id_map.tsv")
    seal(outdir, {stress: safe_name(stress) for stress in Labels.load(labels).to_rank}, names, simulated)
