"""Downloads that are tried again, carry on where they broke off, and are checked."""

import hashlib
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import requests

from stressrank.errors import InputError

# Some servers turn away the libraries' own names.
HEADERS = {"User-Agent": "stressrank"}


class Unavailable(InputError):
    """The server did not deliver this time."""


class BadAnswer(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Downloader:
    attempts: int = 5
    first_pause: float = 5.0
    timeout: float = 60.0

    def fetch(self, url: str, partial: Path, algorithm: str, checksum: str | None) -> None:
        def attempt() -> None:
            have = partial.stat().st_size if partial.exists() else 0
            headers = HEADERS | {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
            with requests.get(url, headers=headers, stream=True, timeout=self.timeout) as answer:
                if answer.status_code == 416:
                    partial.unlink()
                answer.raise_for_status()
                with partial.open("ab" if answer.status_code == 206 else "wb") as file:
                    file.writelines(answer.iter_content(1 << 16))
            with partial.open("rb") as file:
                found = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False)).hexdigest()
            if checksum is not None and found != checksum.lower():
                partial.unlink()
                raise BadAnswer(f"its {algorithm.upper()} is {found}, not {checksum}")
            if not partial.stat().st_size:
                raise BadAnswer("the answer is empty")

        self.persist(url, attempt)

    def persist[Result](self, what: str, attempt: Callable[[], Result]) -> Result:
        for number in range(1, self.attempts + 1):
            try:
                return attempt()
            except (requests.RequestException, BadAnswer) as error:
                cause = str(error)
            if number < self.attempts:
                pause = self.first_pause * 2 ** (number - 1)
                print(f"{what} failed ({cause}); trying again in {pause:g} s", file=sys.stderr)
                time.sleep(pause)
        raise Unavailable(f"{what} failed {self.attempts} times: {cause}")
