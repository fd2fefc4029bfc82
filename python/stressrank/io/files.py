"""Opening files, and naming them safely."""

import hashlib
import json
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from stressrank.errors import InputError


def not_utf8(source: str) -> InputError:
    return InputError(f"{source} is not UTF-8 text. Save it as 'CSV UTF-8', or as text with the encoding UTF-8.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Names the file when it turns out to be unreadable."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise not_utf8(path.name) from error
    except (OSError, EOFError, ImportError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"{path.name} cannot be read ({error}). It may be cut short: fetch or save it again."
        ) from error


@contextmanager
def open_text(path: Path, encoding: str = "utf-8-sig") -> Iterator[IO[str]]:
    with reading(path), xopen(path, "rt", encoding=encoding, threads=0) as text:
        yield text


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(value: Any, path: Path, indent: int | None = 1) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=indent) + "\n", encoding="utf-8")


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def write_lines(lines: Iterable[str], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stem(path: Path) -> str:
    """`eqtl` for `eqtl.txt.gz`."""
    return Path(path.name.removesuffix(".gz")).stem


def safe_name(text: str) -> str:
    """A user's name for a sample, group or stress, as a word that is safe in paths and commands."""
    word = text.replace(" ", "_")
    if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}", word):
        return word
    readable = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")[:60] or "name"
    return f"{readable}_{hashlib.sha256(text.encode()).hexdigest()[:6]}"
