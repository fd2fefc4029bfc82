"""What a run will use, worked out from its arguments, so that nothing else is installed."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stressrank.errors import InputError
from stressrank.io.samples import read_sheet
from stressrank.launch.arguments import Arguments
from stressrank.launch.environment import PIPELINE, protocol_file
from stressrank.papers.plan import jobs
from stressrank.protocol import Protocol, read_protocol
from stressrank.protocol.learning import NETWORKS
from stressrank.reads.quantifiers import HISAT2, choose_quantifier
from stressrank.saved.folder import ESM

ENGINES = ("docker", "podman", "singularity", "apptainer")
PRESETS = {path.stem for path in (PIPELINE / "assets" / "presets").glob("*.yaml")}


@dataclass(frozen=True)
class Needs:
    """`tools` are named as in containers/images.json."""

    engine: str | None
    has_preset: bool
    tools: list[str]
    extras: list[str]


def work_out_needs(given: Arguments) -> Needs:
    """Faulty inputs are passed over here: the pipeline's own check reports them."""
    parameters = given.parameters
    profiles = given.profiles
    reads = several_studies = "test" in profiles or given.is_on("demo")
    downloads = False
    with suppress(KeyError, InputError):
        sheet = read_sheet(Path(parameters["input"]), parameters.get("control", "control"))
        reads = not sheet.runs.empty
        downloads = (sheet.runs["accession"] != "").any()
        several_studies = sheet.samples["study"].nunique() > 1
    protocol = _protocol(parameters.get("protocol", "default"))
    learns = _learns(parameters, profiles)
    tools = ["python"]
    extras = []
    if learns and protocol.labels.max_identity:
        tools.append("cdhit")
    if reads:
        tools += _tools_for_reads(protocol, given, downloads)
    if several_studies:
        extras.append("batch")
    if (learns and _has_networks(protocol)) or _embeds(parameters):
        tools.append("deep")
        extras.append("deep")
    engine = next((name for name in profiles if name in ENGINES), None)
    references_are_folders = all(Path(name).is_dir() for name in parameters.get("reference", ".").split(","))
    has_preset = "preset" in parameters or bool(PRESETS.intersection(profiles)) or not references_are_folders
    return Needs(engine, has_preset, tools, extras)


def _tools_for_reads(protocol: Protocol, given: Arguments, downloads: bool) -> list[str]:
    parameters = given.parameters
    needs_alignments = given.is_on("save_bam") or "hisat2_index" in parameters or protocol.reads.needs_alignments
    if choose_quantifier(parameters.get("quantifier"), needs_alignments) == HISAT2:
        tools = [protocol.reads.trimmer, "hisat2", "subread", "multiqc"]
    else:
        tools = ["kallisto", "multiqc"]
    if protocol.reads.fastqc:
        tools.append("fastqc")
    if downloads:
        tools.append("sratools")
    if protocol.reads.sort_alignments or given.is_on("save_bam"):
        tools.append("samtools")
    return tools


def _has_networks(protocol: Protocol) -> bool:
    return any(jobs(protocol).values()) or any(model in NETWORKS for model in protocol.learning.model)


def _embeds(parameters: dict[str, str]) -> bool:
    return "embeddings" in parameters or ("model" in parameters and Path(parameters["model"], ESM).is_dir())


def _learns(parameters: dict[str, str], profiles: list[str]) -> bool:
    return bool({"labels", "preset", "demo"} & parameters.keys() or {"test", *PRESETS} & set(profiles))


def _protocol(name: str) -> Protocol:
    with suppress(InputError):
        return read_protocol(protocol_file(name))
    return Protocol()
