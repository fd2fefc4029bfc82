"""The pipeline's steps, one after another in this process. Each is the very command that Nextflow would start."""

import importlib
import io
import shutil
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from stressrank.checks.inputs import Inputs
from stressrank.errors import InputError
from stressrank.io.files import read_json, write_json


@dataclass
class Steps:
    """`results` fills as a run's output folder does. All else goes in `work`."""

    inputs: Inputs
    embeddings: str | None
    seed: int
    cpus: int
    work: Path
    layers: list[Path] = field(default_factory=list)

    @property
    def results(self) -> Path:
        return self.work / "results"

    @cached_property
    def plan(self) -> dict[str, Any]:
        return read_json(self.work / "check/plan.json")

    def check(self) -> None:
        self._run("check", "check", **asdict(self.inputs), exit_zero=False)
        if self.plan["runs"]:
            raise InputError("The sample sheet names reads, which need the pipeline. From Python, give their counts.")
        if (self.work / "check/to_cluster").exists():
            raise InputError("This protocol's labels.max_identity needs CD-HIT, which only the pipeline runs.")

    def make_evidence(self) -> None:
        inputs, protocol = self.inputs, self.plan["protocol"]
        if inputs.input:
            self._analyse_counts()
        expression = self.results / "expression"
        tables = {
            "response": sorted(expression.glob("de_*")),
            "interaction": sorted(expression.glob("interaction*")),
            "de_table": inputs.de_table,
        }
        if any(tables.values()):
            self._layer("expression", **tables, extended=protocol["expression"]["extended_features"])
        if modules := sorted(expression.glob("modules_*")):
            self._layer("coexpression", modules=modules)
        if inputs.features:
            self._layer("genomic", features=inputs.features, drop_features=inputs.drop_features)
        if inputs.terms:
            self._layer("terms", terms=inputs.terms)
        if inputs.ppi:
            self._layer("interactions", ppi=inputs.ppi, ppi_aliases=inputs.ppi_aliases, **protocol["interactions"])
        if inputs.proteins:
            self._analyse_proteins()

    def rank(self) -> None:
        shared = self._learning("learning.json")
        folds = self._run("folds", "folds", **shared, families=self._checked("families.tsv")) / "folds.tsv"
        self._publish(folds.parent, "features")
        for stress in self.plan["stresses"]:
            self._run("rank", "rank", **shared, stress=stress["name"], clusters=[], folds=folds, cpus=self.cpus)
            shutil.copytree(self.work / "rank" / stress["id"], self.results / stress["id"])
            self._interpret(stress["id"])

    def finish(self, parameters: dict[str, Any]) -> None:
        """All that only a saved result needs."""
        gene_table = self._run("gene-table", "gene_table", gene_ids=self._checked("gene_ids.txt"), layers=self.layers)
        self._publish(gene_table, "features")
        if self._checked("references.faa"):
            self._find_motifs()
        if self.plan["jobs"]:
            self._study()
        self._run(
            "save-model",
            "results/model",
            labels=self._checked("labels.json"),
            genes=self._checked("genes.txt"),
            layers=self.layers,
            scorers=self.work / "rank/_scorers",
            protocol=self._checked("evidence.json"),
            references=self._checked("references.faa"),
            esm=self._esm if self.embeddings else None,
            id_map=self.inputs.id_map,
        )
        self._report(parameters)

    def _analyse_counts(self) -> None:
        inputs, settings = self.inputs, self.plan["protocol"]["expression"]
        sheet = {"sheet": self._checked("samples.tsv"), "control": inputs.control}
        design = sheet | {"covariates": inputs.covariates}
        merging = {"counts": [self._checked("counts.tsv")], "trust_samples": inputs.trust_samples}
        raw = self._run("merge-counts", "counts", **design, **merging) / "counts.tsv"
        self._publish(raw.parent, "counts")

        corrected = excluded = None
        if self.plan["correct_batches"]:
            folder = self._run("correct-batches", "batches", **design, counts=raw, cpus=self.cpus)
            self._publish(folder, "counts")
            corrected = folder / "corrected_counts.tsv"
            excluded = None if settings["keep_uncorrected_genes"] else folder / "uncorrected_genes.tsv"
        tested = corrected if corrected and settings["test_corrected_counts"] else raw
        made = [
            self._run("de", "de", **design, counts=tested, model_study=tested == raw, cpus=self.cpus),
            self._run("pca", "pca", **sheet, counts=raw, corrected=corrected, exclude=excluded),
        ]
        for group in self.plan["network_groups"]:
            network = {"counts": corrected or raw, "group": group["name"], "exclude": excluded, "cpus": self.cpus}
            made.append(self._run("coexpression", f"network_{group['id']}", **sheet, **network))
        for folder in made:
            self._publish(folder, "expression")

    def _analyse_proteins(self) -> None:
        genes, proteins, references = map(self._checked, ("genes.txt", "proteins.faa", "references.faa"))
        hits = []
        if references:
            hits.append(self.work / "hits.parquet")
            _invoke("homology", proteins=proteins, references=references, cpus=self.cpus, output=hits[0])
        layer = self._run(
            "proteins-layer", "proteins", genes=genes, proteins=proteins, references=references, hits=hits
        )
        self.layers.append(layer)
        if self.embeddings:
            (self.work / "embed").mkdir()
            vectors = self._run("embed", "embed", proteins=proteins, model=self._esm, cpus=self.cpus) / "embeddings.npz"
            self.layers.append(self._run("embeddings-layer", "embeddings", genes=genes, shards=[vectors]))

    @cached_property
    def _esm(self) -> Path:
        folder = Path(str(self.embeddings))
        return folder if folder.is_dir() else self._run("fetch-esm", "esm", name=self.embeddings)

    def _interpret(self, stress: str) -> None:
        inputs, ranking = self.inputs, self.results / stress / "ranking.tsv"
        if inputs.regions:
            self._run("regions", f"results/{stress}", ranking=ranking, regions=self._checked("regions.tsv"))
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
            self._publish(folder, stress)

    def _find_motifs(self) -> None:
        self._run(
            "motifs",
            "results/motifs",
            proteins=self._checked("references.faa"),
            labels=self._checked("labels.json"),
            families=self._checked("families.tsv") or self.work / "proteins/families.tsv",
        )

    def _study(self) -> None:
        shared = self._learning("study.json") | {"clusters": [], "cpus": self.cpus}
        for stress in self.plan["stresses"]:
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
        for pattern in ("expression/*.tsv", "features/columns.tsv", "motifs/*.tsv"):
            for path in self.results.glob(pattern):
                shutil.copy(path, tables)
        self._run(
            "report",
            "results",
            stresses=[self.results / stress["id"] for stress in self.plan["stresses"]],
            tables=tables,
            findings=self.findings,
            parameters=info / "parameters.json",
            versions=info / "versions.yml",
        )

    @property
    def findings(self) -> list[Path]:
        return sorted(self.work.glob("*/findings.json"))

    def _learning(self, protocol: str) -> dict[str, Any]:
        labels = self._checked("labels.json")
        return {"labels": labels, "layers": self.layers, "protocol": self._checked(protocol), "seed": self.seed}

    def _checked(self, name: str) -> Path | None:
        """A file that the check wrote, if the inputs called for it."""
        path = self.work / "check" / name
        return path if path.exists() else None

    def _layer(self, name: str, **arguments: Any) -> None:
        genes = {"genes": self._checked("genes.txt"), "id_map": self.inputs.id_map}
        self.layers.append(self._run(f"{name}-layer", name, **genes, **arguments))

    def _run(self, command: str, folder: str, /, **arguments: Any) -> Path:
        _invoke(command, **arguments, outdir=self.work / folder)
        return self.work / folder

    def _publish(self, folder: Path, name: str) -> None:
        (self.results / name).mkdir(parents=True, exist_ok=True)
        for path in folder.glob("*.tsv"):
            shutil.copy(path, self.results / name)


def _invoke(name: str, /, **arguments: Any) -> None:
    """Its lines of progress are meant for a task's log."""
    command = importlib.import_module(f"stressrank.cli.{name.replace('-', '_')}").command
    with redirect_stdout(io.StringIO()):
        click.Context(command).invoke(command, **arguments)
