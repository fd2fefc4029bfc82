"""How large a file may be once unpacked, found out before anything is held in memory."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np
from xopen import xopen

from stressrank.errors import InputError
from stressrank.io.files import not_utf8, reading

MAX_LINE_BYTES = 8_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 100_000_000
# Real tables pack 3 to 50 times.
_MAX_PACKING = 150
_PACKING_MATTERS_FROM = 100_000_000
# The size of a larger file is estimated from this much of it.
_MEASURED_BYTES = 1_100_000_000


class OverLimit(InputError):
    pass


@dataclass(frozen=True)
class Size:
    bytes: int
    lines: int


TABLE = Size(10**9, 2 * 10**6)
ANNOTATION = Size(10**9, 10**7)
PROTEINS = Size(10**9, 2 * 10**7)
# These two are read a part at a time.
TERMS = Size(2 * 10**10, 2 * 10**7)
NETWORK = Size(10**11, 10**9)


def measure(path: Path, limit: Size) -> Size:
    """Refuses a file that is past the limit."""
    status = path.stat()
    return _measure(path, limit, status.st_size, status.st_mtime_ns)


@lru_cache(256)
def _measure(path: Path, limit: Size, packed: int, _changed: int) -> Size:
    size = Size(0, 0)
    with reading(path), path.open("rb") as raw, xopen(raw, "rb", threads=0) as unpacked:
        while size.bytes < _MEASURED_BYTES and (block := _next_block(unpacked)):
            if b"\0" in block:
                raise not_utf8(path.name)
            letters = np.frombuffer(block, np.uint8)
            lines = int(np.count_nonzero(letters == ord("\n")) or np.count_nonzero(letters == ord("\r")))
            size = Size(size.bytes + len(block), size.lines + lines)
            _require_within(path, size, limit)
            if not lines and len(block) == MAX_LINE_BYTES:
                raise OverLimit(f"{path.name} has a line of over {MAX_LINE_BYTES // 10**6} MB, which is the limit.")
            if size.bytes > max(_PACKING_MATTERS_FROM, _MAX_PACKING * raw.tell()):
                raise OverLimit(
                    f"{path.name} unpacks to over {_MAX_PACKING} times its size, which is the limit. It repeats "
                    "itself more than real data do: check how it was made."
                )
        scale = packed / raw.tell() if size.bytes >= _MEASURED_BYTES else 1
    size = Size(int(size.bytes * scale), int(size.lines * scale))
    _require_within(path, size, limit)
    return size


def _next_block(unpacked: IO[bytes]) -> bytes:
    try:
        return unpacked.read(MAX_LINE_BYTES)
    except Exception as error:
        # Each kind of packing has an error of its own for a damaged file.
        raise OSError(error) from error


def _require_within(path: Path, size: Size, limit: Size) -> None:
    if size.bytes > limit.bytes:
        raise OverLimit(f"{path.name} is over {limit.bytes / 1e6:,.0f} MB unpacked, which is the limit for its kind.")
    if size.lines > limit.lines:
        raise OverLimit(f"{path.name} has over {limit.lines:,} lines, which is the limit for its kind.")
