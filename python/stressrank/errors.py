"""Faults that the user can put right, as opposed to bugs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Shown without a traceback. The message names the value and the remedy."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))


class Problems:
    """Collects input errors so that the user hears of them all at once."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def add(self, message: str) -> None:
        if message not in self.messages:
            self.messages.append(message)

    @contextmanager
    def collect(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            for message in error.args:
                self.add(message)

    def raise_if_any(self) -> None:
        if self.messages:
            raise InputError(*self.messages)


def examples(values: Iterable[object], limit: int = 5) -> str:
    """A few of the values, for a message."""
    listed = [str(value) for value in values]
    more = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + more
