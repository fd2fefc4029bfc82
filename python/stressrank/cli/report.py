from pathlib import Path

import click

from stressrank.cli import options
from stressrank.io.files import write_lines
from stressrank.io.tables import write_table
from stressrank.papers.sections import study_sections
from stressrank.report.candidates import all_stresses
from stressrank.report.page import match_tables, render_report
from stressrank.report.results import read_results
from stressrank.report.verdict import in_brief


@click.command()
@click.option("--stress", "stresses", type=options.FOLDER, multiple=True, help="A folder of one stress's results.")
@click.option("--tables", type=click.Path(path_type=Path), required=True, help="Holds the other steps' tables.")
@click.option("--findings", type=options.FILE, multiple=True)
@click.option("--parameters", type=options.FILE, required=True)
@click.option("--versions", type=options.FILE, required=True)
@options.catalogue
@options.outdir
def command(
    stresses: list[Path],
    tables: Path,
    findings: list[Path],
    parameters: Path,
    versions: Path,
    catalogue: Path | None,
    outdir: Path,
) -> None:
    """Write report.html, its figures, the table of all stresses, and the record of ID matches."""
    results = read_results(stresses, tables, findings, parameters, versions, catalogue)
    if results.stresses:
        write_lines([line for one in results.stresses for line in in_brief(one)], outdir / "pipeline_info/verdicts.txt")
    if results.stresses[1:]:
        write_table(all_stresses(results.rankings), outdir / "all_stresses.tsv")
    for name, table in match_tables(results.findings.matches).items():
        write_table(table, outdir / "features" / f"{name}.tsv")
    page = render_report(results, outdir / "figures", study_sections)
    (outdir / "report.html").write_text(page, encoding="utf-8")
