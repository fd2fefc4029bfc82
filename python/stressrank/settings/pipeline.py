"""The parameters that only Nextflow acts on, and all of the pipeline's together."""

from dataclasses import dataclass
from pathlib import Path

from stressrank.core.parameters import Group, Kind, Origin, Parameter, folder, parameters_of, switch, text, whole_number
from stressrank.io.downloads import Downloader
from stressrank.reads.ena import PORTAL
from stressrank.settings.inputs import checked_parameters


@dataclass(frozen=True)
class PipelineSettings:
    hisat2_index: Path | None = folder("Folder of a ready HISAT2 index, in place of --fasta.", group=Group.READS)
    min_mapped: int = whole_number(
        "Stop if under this percentage of a sample's reads map, with HISAT2.", 50, group=Group.READS, minimum=0
    )
    min_counted: int = whole_number(
        "Stop if under this percentage of a sample's fragments count towards a gene.", 25, group=Group.READS, minimum=0
    )
    parallel_downloads: int = whole_number(
        "Runs to download at a time, from each archive.", 4, group=Group.READS, minimum=1
    )
    download_attempts: int = whole_number(
        "Tries per file, at ENA before sra-tools takes over, and for a preset.",
        Downloader.attempts,
        group=Group.READS,
        minimum=1,
    )
    ena_url: str = text("ENA's portal API, or a mirror of it.", PORTAL, group=Group.READS)

    preset: str | None = text(
        "`rice`, `cabbage`, or your own YAML file of public sources. The profiles of those names set it.",
        group=Group.PRESETS,
    )
    preset_without: str | None = text(
        "Sources that a preset or a reference's preset should leave out, by parameter, comma separated.",
        group=Group.PRESETS,
    )
    preset_cache: str | None = text(
        "Folder of the presets' downloads. Without it, stressrank's cache.", group=Group.PRESETS
    )
    fetch_only: bool = switch("Fetch the preset's files and stop, to prepare for an offline run.", group=Group.PRESETS)

    outdir: str = Parameter(Kind.NEW_FOLDER, "Where the results go.", "results", group=Group.RUN).as_field()
    seed: int = whole_number("The same seed gives the same ranking.", 1, group=Group.RUN, minimum=0)
    demo: bool = switch("Run on a simulated study, as -profile test does.", group=Group.RUN)
    help: bool = switch("Print this help.", group=Group.RUN)

    images: str = text(
        "Take other people's tools from their public images, or from images built here from Debian's packages.",
        "public",
        group=Group.CONTAINERS,
        choices=("public", "debian"),
    )
    python_image: str | None = text("A published stressrank image, in place of one built here.", group=Group.CONTAINERS)
    deep_image: str | None = text("Likewise, the image with TensorFlow.", group=Group.CONTAINERS)
    image_dir: str | None = text(
        "Folder of the Singularity images built here. Without it, stressrank's cache.", group=Group.CONTAINERS
    )


def pipeline_parameters() -> dict[str, Parameter]:
    """All that a user can give to the pipeline."""
    declared = checked_parameters() | parameters_of(PipelineSettings)
    return {name: parameter for name, parameter in declared.items() if parameter.origin is Origin.USER}
