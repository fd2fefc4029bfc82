"""The pipeline's steps, one after another in this process. Each is the very command that Nextflow would start."""

import io
import shutil
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from stressrank.cli.layer import command as layer_commands
from stressrank.cli.task import command_named
from stressrank.errors import InputError
from stressrank.io.files import read_json, write_json
from stressrank.settings.inputs import Inputs
from stressrank.sources.proteins.source import Proteins


@dataclass
class Steps:
    """`results` fills as a run's output folder does, with each table's Parquet beside it. All else goes in `work`."""

    inputs: Inputs
    seed: int
    cpus: int
    work: Path
    layers: dict[str, Path] = field(default_factory=dict)

    @property
    def results(self) -> Path:
        return self.work / "results"

    @cached_property
    def plan(self) -> dict[str, Any]:
        return read_json(self.work / "check/plan.json")

    def check(self) -> None:
        self._run("check", "check", **self.inputs.values(), exit_zero=False)
        if self.plan["runs"]:
            raise InputError("The sample sheet names reads, which need the pipeline. From Python, give their counts.")
        if (self.work / "check/to_cluster").exists():
            raise InputError("This protocol's labels.max_identity needs CD-HIT, which only the pipeline runs.")

    def make_evidence(self) -> None:
        from_steps: dict[str, list[Path]] = {}
        if self.inputs.input:
            from_steps |= self._analyse_counts()
        if self.inputs.proteins:
            from_steps |= self._analyse_proteins()
        from_steps["species"] = self._species("zip")

        given = self.inputs.values()
        genes = {"genes": self._checked("genes.txt"), "id_map": self.inputs.id_map}
        for source in self.plan["sources"]:
            name = source["id"]
            parameters = {parameter: given[parameter] for parameter in source["parameters"]}
            made = {step: from_steps.get(step, []) for step in source["steps"]}
            # Co-expression may find no modules.
            if any(parameters.values()) or any(made.values()):
                self.layers[name] = self.work / f"layer_{name}"
                arguments = genes | parameters | made | source["from_protocol"]
                _invoke(layer_commands.commands[name], **arguments, outdir=self.layers[name])

    def rank(self) -> None:
        shared = self._learning("learning.json")
        folds = self._run("folds", "folds", **shared, families=self._checked("families.parquet")) / "folds.parquet"
        self._keep(folds.parent, "features")
        self._run(
            "catalogue",
            "catalogue",
            genes=self._checked("genes.txt"),
            names=self._checked("names.parquet"),
            term_names=self._checked("term_names.json"),
            layers=shared["layers"],
            id_map=self.inputs.id_map,
            labels=shared["labels"],
            folds=folds,
            samples=self._checked("samples.json"),
            counts=self.work / "counts/counts.parquet",
            gene_link=self.inputs.gene_link,
        )
        shared |= {"clusters": [], "folds": folds, "catalogue": self._catalogue, "cpus": self.cpus}
        for stress in self.plan["stresses"]:
            self._run("rank", "rank", **shared, stress=stress["name"])
            shutil.copytree(self.work / "rank" / stress["id"], self.results / stress["id"])
            self._interpret(stress["id"])

    def finish(self, parameters: dict[str, Any]) -> None:
        """All that only a saved result needs."""
        patterns = ("de_*.parquet", "interaction*.parquet", "modules_*.parquet")
        of_genes = [path for pattern in patterns for path in sorted(self.results.glob(f"expression/{pattern}"))]
        layers = list(self.layers.values())
        self._run("gene-table", "results", names=self._checked("names.parquet"), layers=layers, tables=of_genes)
        if self._checked("references.faa"):
            self._find_motifs()
        if self.plan["jobs"]:
            self._study()
        self._run(
            "save-model",
            "results/model",
            labels=self._checked("labels.json"),
            genes=self._checked("genes.txt"),
            layers=list(self.layers.values()),
            scorers=self.work / "rank/_scorers",
            protocol=self._checked("evidence.json"),
            references=self._checked("references.faa"),
            esm=self._esm,
            species=self._species("zip"),
            catalogue=self._catalogue,
            id_map=self.inputs.id_map,
        )
        self._report(parameters)

    def _analyse_counts(self) -> dict[str, list[Path]]:
        settings = self.plan["protocol"]["expression"]
        samples = self._checked("samples.json")
        merged = self._run(
            "merge-counts",
            "counts",
            samples=samples,
            counts=[self._checked("counts.parquet")],
            trust_samples=self.inputs.trust_samples,
        )
        self._keep(merged, "counts")
        raw = merged / "counts.parquet"

        corrected = None
        excluded = None
        if self.plan["correct_batches"]:
            folder = self._run("correct-batches", "batches", samples=samples, counts=raw, cpus=self.cpus)
            self._keep(folder, "counts")
            corrected = folder / "corrected_counts.parquet"
            if not settings["keep_uncorrected_genes"]:
                excluded = folder / "uncorrected_genes.parquet"
        tested = corrected if corrected and settings["test_corrected_counts"] else raw
        made = [
            self._run("de", "de", samples=samples, counts=tested, model_study=tested == raw, cpus=self.cpus),
            self._run("pca", "pca", samples=samples, counts=raw, corrected=corrected, exclude=excluded),
        ]
        for group in self.plan["network_groups"]:
            network = {"counts": corrected or raw, "group": group["name"], "exclude": excluded, "cpus": self.cpus}
            made.append(self._run("coexpression", f"network_{group['id']}", samples=samples, **network))
        for folder in made:
            self._keep(folder, "expression")

        tables = self.results / "expression"
        return {
            "response_tests": sorted(tables.glob("de_*.parquet")),
            "interaction_tests": sorted(tables.glob("interaction*.parquet")),
            "modules": sorted(tables.glob("modules_*.parquet")),
        }

    def _analyse_proteins(self) -> dict[str, list[Path]]:
        proteins = self.work / "check/proteins.faa"
        made = {"sequences": [proteins]}
        if references := self._checked("references.faa"):
            hits = self.work / "hits.parquet"
            settings = self.plan["protocol"]["proteins"] | {"cpus": self.cpus}
            _invoke(command_named("homology"), proteins=proteins, references=references, output=hits, **settings)
            made |= {"references": [references], "hits": [hits]}
        made["species_hits"] = []
        for reference in self._species("faa"):
            hits = self.work / f"hits_in_{reference.stem}.parquet"
            _invoke(command_named("search"), proteins=proteins, reference=reference, cpus=self.cpus, output=hits)
            made["species_hits"].append(hits)
        if self._esm:
            folder = self._run("embed", "embed", proteins=proteins, model=self._esm, cpus=self.cpus)
            made["embedded"] = [folder / "embeddings.npz"]
        return made

    @cached_property
    def _esm(self) -> Path | None:
        name = self.inputs.values()["embeddings"]
        if not name:
            return None
        return Path(name) if Path(name).is_dir() else self._run("fetch-esm", "esm", name=name)

    def _interpret(self, stress: str) -> None:
        inputs = self.inputs
        ranking = self.results / stress / "ranking.parquet"
        if self._checked("regions.parquet"):
            self._run("regions", f"results/{stress}", ranking=ranking, regions=self._checked("regions.parquet"))
        if inputs.go_obo:
            folder = self._run(
                "enrichment",
                f"enrichment_{stress}",
                ranking=ranking,
                genes=self._checked("genes.txt"),
                gene_ids=self._checked("gene_ids.txt"),
                id_map=inputs.id_map,
                go_annotations=inputs.go_annotations,
                go_obo=inputs.go_obo,
            )
            self._keep(folder, stress)

    def _find_motifs(self) -> None:
        self._run(
            "motifs",
            "results/motifs",
            proteins=self._checked("references.faa"),
            labels=self._checked("labels.json"),
            families=self._checked("families.parquet"),
            layer=self.layers[Proteins.name],
        )

    def _study(self) -> None:
        shared = self._learning("study.json") | {"clusters": [], "cpus": self.cpus}
        for stress in self.plan["stresses"]:
            if stress["name"] in self.plan["not_studied"]:
                continue
            jobs = [
                self._run(
                    "study", f"study/{stress['id']}/{job['id']}", **shared, stress=stress["name"], job=job["name"]
                )
                for job in self.plan["jobs"]
            ]
            self._run("study-tables", f"results/{stress['id']}/study", jobs=sorted(jobs), protocol=shared["protocol"])

    def _report(self, parameters: dict[str, Any]) -> None:
        info = self.results / "pipeline_info"
        write_json(parameters, info / "parameters.json")
        versions = [path.read_text() for path in sorted(self.work.glob("*/versions.yml"))]
        (info / "versions.yml").write_text("".join(versions))
        tables = self.work / "for_report"
        tables.mkdir(exist_ok=True)
        for pattern in ("expression/*.parquet", "features/columns.parquet", "motifs/*.parquet"):
            for path in self.results.glob(pattern):
                shutil.copy(path, tables)
        if markers := self._checked("markers.parquet"):
            shutil.copy(markers, tables)
        self._run(
            "report",
            "results",
            stresses=[self.results / stress["id"] for stress in self.plan["stresses"]],
            tables=tables,
            catalogue=self._catalogue,
            findings=self.findings,
            parameters=info / "parameters.json",
            versions=info / "versions.yml",
        )

    @property
    def _catalogue(self) -> Path:
        return self.work / "catalogue/catalogue.parquet"

    @property
    def findings(self) -> list[Path]:
        return sorted(self.work.glob("*/findings.json"))

    def _learning(self, protocol: str) -> dict[str, Any]:
        labels = self._checked("labels.json")
        return {
            "labels": labels,
            "layers": list(self.layers.values()),
            "protocol": self._checked(protocol),
            "seed": self.seed,
        }

    def _species(self, ending: str) -> list[Path]:
        return sorted(self.work.glob(f"check/species/*.{ending}"))

    def _checked(self, name: str) -> Path | None:
        """A file that the check wrote, if the inputs called for it."""
        path = self.work / "check" / name
        return path if path.exists() else None

    def _run(self, command: str, folder: str, /, **arguments: Any) -> Path:
        _invoke(command_named(command), **arguments, outdir=self.work / folder)
        return self.work / folder

    def _keep(self, folder: Path, name: str) -> None:
        """Copies a step's tables into the results."""
        (self.results / name).mkdir(parents=True, exist_ok=True)
        for path in [*folder.glob("*.tsv"), *folder.glob("*.parquet")]:
            shutil.copy(path, self.results / name)


def _invoke(command: click.Command, /, **arguments: Any) -> None:
    """Its lines of progress are meant for a task's log."""
    with redirect_stdout(io.StringIO()):
        click.Context(command).invoke(command, **arguments)
