"""One parameter's files, from a preset's sources."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
from xopen import xopen

from stressrank.errors import InputError
from stressrank.io.downloads import Downloader, Unavailable
from stressrank.io.files import open_text, safe_name
from stressrank.io.limits import ANNOTATION
from stressrank.io.proteins import Proteins, parse_proteins, read_proteins, write_fasta
from stressrank.io.stress_names import OTHER
from stressrank.io.tables import read_table, write_table
from stressrank.presets.experiments import labels_from_experiments
from stressrank.presets.sources import Extract, Preset, Source


def fetch_parameter(parameter: str, sources: list[Source], downloader: Downloader, folder: Path) -> None:
    """Leaves in the folder only what the pipeline reads."""
    folder.mkdir(parents=True, exist_ok=True)
    proteins: list[Proteins] = []
    for number, source in enumerate(sources, 1):
        name = safe_name(unquote((source.url[0].path or "").rsplit("/")[-1]) or parameter)
        path = folder / (name if len(sources) == 1 else f"{number}_{name}")
        _fetch_from_any(source, downloader, path)
        members = {stress: _member(path, member) for stress, member in source.members.items()}
        if parameter == "proteins":
            proteins += members.values() or [read_proteins(path)]
        elif members:
            rows = [(gene, stress) for stress, own in members.items() for gene in own.sequences]
            write_table(pd.DataFrame(rows, columns=["gene_id", "stress"]), folder / "labels.tsv")
        elif source.extract:
            write_table(_extracted(path, source.extract), folder / f"{parameter}_from_{path.name.split('.')[0]}.tsv")
        elif source.experiments:
            write_table(labels_from_experiments(path, source.experiments), folder / "labels.tsv")
        else:
            continue
        path.unlink()
    if proteins:
        write_fasta(_joined(proteins), folder / "proteins.faa")


def fetch_reference(preset: Preset, downloader: Downloader, folder: Path, left_out: Sequence[str] = ()) -> None:
    """The preset's known genes, proteins and terms, as a folder for --reference."""
    for parameter in ("labels", "proteins", "terms"):
        if parameter not in preset.files or parameter in left_out:
            continue
        fetch_parameter(parameter, preset.files[parameter], downloader, folder / parameter)
        path, *others = sorted((folder / parameter).iterdir())
        if others:
            raise InputError(f"The preset {folder.name} has several sources of {parameter}, and a reference takes one.")
        endings = [ending for ending in path.suffixes[-2:] if ending in (".faa", ".csv", ".xlsx")] or [".tsv"]
        packed = ".gz" if path.suffix == ".gz" else ""
        path.rename(folder / f"{parameter}{endings[0]}{packed}")
        path.parent.rmdir()


def _fetch_from_any(source: Source, downloader: Downloader, path: Path) -> None:
    failures = []
    for url in map(str, source.url):
        try:
            downloader.fetch(url, path, "sha256", source.sha256)
            if source.encoding != "utf-8":
                _recode(path, source.encoding)
            _check(path, source, url)
            return
        except InputError as error:
            failures.append(str(error))
            path.unlink(missing_ok=True)
    raise Unavailable(*failures)


def _recode(path: Path, encoding: str) -> None:
    recoded = path.with_name(f"recoded_{path.name}")
    with open_text(path, encoding) as text, xopen(recoded, "wt", encoding="utf-8", threads=0) as copy:
        shutil.copyfileobj(text, copy)
    recoded.replace(path)


def _check(path: Path, source: Source, url: str) -> None:
    """Without a checksum, a web page or a broken file must not get into the cache."""
    if source.sha256 or source.members or path.suffix == ".xlsx":
        return
    with open_text(path) as text:
        if re.match(r"\s*<(!doctype|html)", text.read(100), re.IGNORECASE):
            raise InputError(f"{url} gave a web page, not a data file. The file may have moved.")
        while text.read(1 << 24):
            pass


def _member(archive: Path, name: str) -> Proteins:
    unpacked = subprocess.run(["bsdtar", "-xOf", archive, "--", name], capture_output=True, text=True)
    if unpacked.returncode:
        raise InputError(f"{name} could not be taken from {archive.name}: {unpacked.stderr.strip()}")
    return parse_proteins(unpacked.stdout.splitlines(), name)


def _joined(parts: list[Proteins]) -> dict[str, str]:
    """A gene keeps its first sequence. Most of the smaller sets should be in the largest, if that is a proteome."""
    *others, largest = sorted((part.sequences for part in parts), key=len)
    listed = {gene for sequences in others for gene in sequences}
    if len(largest) > len(listed) > 0 and len(others) > 1 and 2 * len(listed & largest.keys()) < len(listed):
        raise InputError(
            f"The proteome's IDs ({min(largest)}, ...) are not those of the known proteins ({min(listed)}, ...). "
            "Give the matching release with --proteins."
        )
    return {gene: letters for part in reversed(parts) for gene, letters in part.sequences.items()}


def _extracted(path: Path, extract: Extract) -> pd.DataFrame:
    table = read_table(path, [extract.gene], limit=ANNOTATION)
    text = pd.concat(map(table.column, extract.columns), axis=1).agg(" ".join, axis=1)
    rows = pd.DataFrame({"gene_id": table.column(extract.gene).str.split(r"[|,;/\s]+", regex=True)})
    if extract.pattern:
        rows["term"] = text.str.findall(extract.pattern)
    else:
        found = {
            stress: text.str.contains(rf"(?i)\b(?:{'|'.join(map(re.escape, words))})\b")
            for stress, words in extract.words.items()
        }
        rows["stress"] = [
            [stress for stress, present in zip(found, row, strict=True) if present]
            for row in zip(*found.values(), strict=True)
        ]
    if extract.symbol:
        rows["symbol"] = table.column(extract.symbol).str.split("|").str[0]
    rows = rows.explode("gene_id").explode(rows.columns[1]).dropna()
    rows = rows.drop_duplicates(rows.columns[:2].tolist())
    rows = rows[~rows["gene_id"].isin(["", "None"])]
    if "stress" in rows:
        rows = rows[(rows["stress"] != OTHER) | ~rows["gene_id"].duplicated(keep=False)]
    if rows.empty:
        raise InputError(f"{path.name}: nothing in {', '.join(extract.columns)} matches what the preset looks for.")
    return rows
