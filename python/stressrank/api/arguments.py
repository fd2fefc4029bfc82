"""Paths and data frames, as the files that the readers take."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from stressrank.errors import InputError
from stressrank.io.proteins import write_fasta

type FilePath = str | os.PathLike[str]
type Table = FilePath | pd.DataFrame | pd.Series
type Tables = Table | Sequence[Table]
type Sequences = FilePath | Mapping[str, str]
type OneFile = Table | Sequences
type Folders = FilePath | Sequence[FilePath]
type Names = str | Sequence[str]


def as_file(parameter: str, given: OneFile, stem: Path) -> Path:
    """What is held in memory is written beside `stem`, so that it gets the same checks as a file."""
    if isinstance(given, Mapping):
        write_fasta(given, stem.with_suffix(".faa"))
        return stem.with_suffix(".faa")
    if isinstance(given, pd.DataFrame | pd.Series):
        has_row_names = given.index.name is not None or not pd.api.types.is_integer_dtype(given.index)
        has_header = isinstance(given, pd.DataFrame) or given.name is not None
        stem.parent.mkdir(parents=True, exist_ok=True)
        given.to_csv(stem.with_suffix(".tsv"), sep="\t", index=has_row_names, header=has_header, na_rep="NA")
        return stem.with_suffix(".tsv")
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"{parameter} takes a path or a data frame, not a {type(given).__name__}.")
    path = Path(given).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"{parameter}: there is no file {path}.")
    return path


def as_files(parameter: str, given: Tables, folder: Path) -> list[Path]:
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [as_file(parameter, given, folder / parameter)]
    return [as_file(parameter, one, folder / f"{parameter}_{number}") for number, one in enumerate(given, 1)]


def as_folders(parameter: str, given: Folders) -> list[Path]:
    listed = [given] if isinstance(given, str | os.PathLike) else given
    folders = [Path(one).expanduser().resolve() for one in listed]
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{parameter}: there is no folder {folder}. Presets need the pipeline.")
    return folders


def as_names(given: Names) -> list[str]:
    names = given.split(",") if isinstance(given, str) else given
    return [name.strip() for name in names if name.strip()]
