"""What a run will use, worked out from its arguments, so that nothing else is installed."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from stressrank.errors import InputError
from stressrank.io.samples import read_sheet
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

    parameters: dict[str, str]
    profiles: list[str]
    tools: list[str]
    extras: list[str]

    @property
    def engine(self) -> str | None:
        return next((name for name in self.profiles if name in ENGINES), None)


def work_out_needs(arguments: list[str]) -> Needs:
    """Faulty inputs are passed over here: the pipeline's own check reports them."""
    given = _values(arguments)
    profiles = given.get("-profile", "").split(",")
    parameters = {}
    with suppress(KeyError, OSError, AttributeError, yaml.YAMLError):
        listed = yaml.safe_load(Path(given["-params-file"]).read_text()).items()
        parameters = {name: str(value) for name, value in listed if value is not None}
    parameters |= {name[2:]: value for name, value in given.items() if name.startswith("--")}
    if _is_on(parameters, "help"):
        return Needs(parameters, [], [], [])

    reads = several_studies = "test" in profiles or _is_on(parameters, "demo")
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
        tools += _tools_for_reads(protocol, parameters, downloads)
    if several_studies:
        extras.append("batch")
    if (learns and _has_networks(protocol)) or _embeds(parameters):
        tools.append("deep")
        extras.append("deep")
    return Needs(parameters, profiles, tools, extras)


def _tools_for_reads(protocol: Protocol, parameters: dict[str, str], downloads: bool) -> list[str]:
    needs_alignments = _is_on(parameters, "save_bam") or "hisat2_index" in parameters or protocol.reads.needs_alignments
    if choose_quantifier(parameters.get("quantifier"), needs_alignments) == HISAT2:
        tools = [protocol.reads.trimmer, "hisat2", "subread", "multiqc"]
    else:
        tools = ["kallisto", "multiqc"]
    if protocol.reads.fastqc:
        tools.append("fastqc")
    if downloads:
        tools.append("sratools")
    if protocol.reads.sort_alignments or _is_on(parameters, "save_bam"):
        tools.append("samtools")
    return tools


def _has_networks(protocol: Protocol) -> bool:
    return any(jobs(protocol).values()) or any(model in NETWORKS for model in protocol.learning.model)


def _embeds(parameters: dict[str, str]) -> bool:
    return "embeddings" in parameters or ("model" in parameters and Path(parameters["model"], ESM).is_dir())


def _learns(parameters: dict[str, str], profiles: list[str]) -> bool:
    return bool({"labels", "preset", "demo"} & parameters.keys() or {"test", *PRESETS} & set(profiles))


def _values(arguments: list[str]) -> dict[str, str]:
    values = {}
    for word, following in zip(arguments, [*arguments[1:], "-"], strict=False):
        if word.startswith("-"):
            name, has_value, value = word.partition("=")
            values[name] = value if has_value else "true" if following.startswith("-") else following
    return values


def _is_on(parameters: dict[str, str], name: str) -> bool:
    return parameters.get(name, "").lower() == "true"


def _protocol(name: str) -> Protocol:
    with suppress(InputError):
        return read_protocol(protocol_file(name))
    return Protocol()
