"""How each file was read. Readers record it as they would log, and the input check collects it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from stressrank.errors import examples


@dataclass(frozen=True)
class Reading:
    source: str
    kind: str
    used: list[str]
    left: list[str]

    def __str__(self) -> str:
        left = f" Left out: {examples(self.left, 12)}." if self.left else ""
        return f"{self.source} was read as {self.kind}. Used: {examples(self.used, 12)}.{left}"


_collected: ContextVar[list[Reading] | None] = ContextVar("readings", default=None)


@contextmanager
def collecting(readings: list[Reading]) -> Iterator[None]:
    token = _collected.set(readings)
    try:
        yield
    finally:
        _collected.reset(token)


@contextmanager
def inside(folder: str) -> Iterator[None]:
    """The files that are read meanwhile are named with their folder."""
    readings: list[Reading] = []
    with collecting(readings):
        yield
    for reading in readings:
        record(f"{folder}/{reading.source}", reading.kind, reading.used, reading.left)


def record(source: str, kind: str, used: Iterable[str], left: Iterable[str] = ()) -> None:
    readings = _collected.get()
    reading = Reading(source, kind, list(used), list(left))
    if readings is not None and reading not in readings:
        readings.append(reading)
