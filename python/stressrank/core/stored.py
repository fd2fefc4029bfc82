"""The base of everything that a saved model holds."""

from typing import Any, ClassVar


class Stored:
    """A dataclass whose fields are its whole state, constants included.

    A subclass names its `kind`, which is how a saved model refers to it. To change its fields or their meaning,
    raise `version` and let `upgrade` turn the older state into the new one.
    """

    kinds: ClassVar[dict[str, type[Stored]]] = {}
    kind: ClassVar[str]
    version: ClassVar[int] = 1

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            Stored.kinds[cls.kind] = cls

    @classmethod
    def upgrade(cls, state: dict[str, Any], version: int) -> dict[str, Any]:
        """Today's fields, from those that an earlier version saved."""
        raise NotImplementedError(f"{cls.kind} has no version {version}.")
