"""The `stressrank` command. Each subcommand is a module, imported only when it is called."""

from typing import Any

import click

from stressrank.cli.task import command_named, plain_errors
from stressrank.version import __version__

COMMANDS = {
    "For everyone": {
        "run": "Set up what is missing and run the pipeline.",
        "predict": "Score proteins with a saved model.",
        "serve": "Serve a saved model as a web app.",
        "samplesheet": "Draft a sample sheet from ENA's metadata.",
        "descriptors": "Describe proteins by their composition.",
        "simulate": "Write the demo's simulated study.",
        "build-images": "Build container images.",
    },
    "The pipeline's steps": {
        "fetch-preset": "Fetch a preset's files for one parameter.",
        "check": "Check every input and the experimental design.",
        "download": "Fetch one run's reads from ENA.",
        "inspect-reads": "Check that one sample's FASTQ files are whole.",
        "reference": "Prepare a genome and its annotation for alignment and counting.",
        "transcripts": "Prepare the transcripts that kallisto counts.",
        "sample-counts": "Infer each sample's strandedness and judge its counts.",
        "merge-counts": "Join count tables.",
        "correct-batches": "Remove differences between studies with ComBat-seq.",
        "de": "Test for differential expression.",
        "pca": "Place the samples by principal components.",
        "coexpression": "Find modules of co-expressed genes.",
        "homology": "Align proteins to the labelled ones.",
        "search": "Find each protein's closest relatives in a reference species.",
        "fetch-esm": "Fetch an ESM-2 model from the model hub.",
        "embed": "Embed proteins with ESM-2.",
        "motifs": "Find the motifs of each stress's proteins.",
        "layer": "Build one source's layer of evidence.",
        "gene-table": "Join the layers into one table.",
        "folds": "Deal the genes into folds.",
        "catalogue": "Gather what is shown about each gene.",
        "rank": "Evaluate a model and rank every gene for one stress.",
        "study": "Run one job of a protocol's study.",
        "study-tables": "Join a study's jobs into its tables.",
        "save-model": "Gather and seal the saved model.",
        "apply-model": "Rank every gene with a saved model.",
        "enrichment": "Find the GO processes of the top genes.",
        "regions": "Rank the genes within regions.",
        "report": "Write the HTML report.",
    },
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for commands in COMMANDS.values() for name in commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return command_named(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl(list(commands.items()))

    def invoke(self, ctx: click.Context) -> Any:
        with plain_errors():
            return super().invoke(ctx)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__)
def main() -> None:
    """Rank a plant's genes for drought, salt, cold or heat tolerance."""
