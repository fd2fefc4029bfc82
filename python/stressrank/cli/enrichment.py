from pathlib import Path

import click
import pandas as pd

from stressrank.cli import options
from stressrank.interpret.enrichment import Processes, enrich
from stressrank.io.files import read_lines
from stressrank.io.findings import Findings
from stressrank.io.ids import read_gene_index
from stressrank.io.ontology import read_annotations, read_ontology
from stressrank.io.tables import write_result


@click.command()
@options.ranking
@options.genes
@options.gene_ids
@options.id_map
@click.option("--go_annotations", type=options.FILE, required=True)
@click.option("--go_obo", type=options.FILE, required=True)
@options.outdir
def command(
    ranking: Path, genes: Path, gene_ids: Path, id_map: Path | None, go_annotations: Path, go_obo: Path, outdir: Path
) -> None:
    """Find the GO processes of a ranking's top genes, with and without the known ones."""
    index = read_gene_index(genes, id_map)
    ranked = pd.read_parquet(ranking, columns=["gene_id", "known"])
    annotations, match = read_annotations(go_annotations, index)
    processes = Processes.of(annotations, len(index), read_ontology(go_obo))
    order = pd.Index(read_lines(gene_ids)).get_indexer(ranked["gene_id"])
    table = enrich(processes, order, ranked["known"].to_numpy() == 1, ranked["gene_id"].to_numpy(object))
    write_result(table, outdir / "enrichment.tsv")
    Findings(processes.notes, [match]).save(outdir)
