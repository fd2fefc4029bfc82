"""The European Nucleotide Archive: its file reports, and downloads checked by MD5."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests

from stressrank.io.downloads import HEADERS, BadAnswer, Downloader

PORTAL = "https://www.ebi.ac.uk/ena/portal/api"


@dataclass(frozen=True)
class Archive(Downloader):
    portal: str = PORTAL

    def runs(self, accession: str, fields: Sequence[str]) -> list[dict[str, str]]:
        """One row per run of a project, sample, experiment or run. None if ENA does not know it."""

        def ask() -> list[dict[str, str]]:
            query = {"accession": accession, "result": "read_run", "fields": ",".join(fields), "format": "tsv"}
            answer = requests.get(f"{self.portal.rstrip('/')}/filereport", query, headers=HEADERS, timeout=self.timeout)
            if answer.status_code in (204, 400, 404):
                return []
            answer.raise_for_status()
            text = io.StringIO(answer.content.decode(errors="replace"))
            rows = csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE)
            report = list(rows)
            if not set(fields) <= set(rows.fieldnames or ()) or any(None in row.values() for row in report):
                raise BadAnswer("the file report is empty or cut short")
            return report

        return self.persist(f"ENA's report on {accession}", ask)

    def download(self, run: str, folder: Path) -> list[Path]:
        """A run's reads as `<run>_1.fastq.gz` and, if paired, `_2`. None if ENA has no usable FASTQ."""
        report = self.runs(run, ("run_accession", "library_layout", "fastq_ftp", "fastq_md5"))
        mates = [mate for row in report if row["run_accession"] == run for mate in choose_mates(row)]
        folder.mkdir(parents=True, exist_ok=True)
        partials = [folder / f"{run}_{number}.partial" for number in range(1, len(mates) + 1)]
        try:
            for (address, md5), partial in zip(mates, partials, strict=True):
                self.fetch(f"{urlsplit(self.portal).scheme}://{address}", partial, "md5", md5)
            return [partial.replace(partial.with_suffix(".fastq.gz")) for partial in partials]
        finally:
            for partial in partials:
                partial.unlink(missing_ok=True)


def choose_mates(row: dict[str, str]) -> list[tuple[str, str]]:
    """Addresses and checksums, by file name and declared layout. A third file of unpaired reads is left."""
    files = {
        match[1] or "": (address, md5)
        for address, md5 in zip(row["fastq_ftp"].split(";"), row["fastq_md5"].split(";"), strict=False)
        if md5 and (match := re.search(r"RR\d+(_\d+)?\.fastq\.gz$", address))
    }
    if row["library_layout"].upper() == "PAIRED":
        # A lone file may hold both mates, and `_3` means barcodes: sra-tools can tell those apart.
        return [files["_1"], files["_2"]] if files.keys() - {""} == {"_1", "_2"} else []
    return list(files.values()) if len(files) == 1 else []
