"""Each part of a saved model has a version of its own."""

import json
from dataclasses import dataclass, fields
from pathlib import Path

import pytest

from stressrank.core.stored import Stored
from stressrank.errors import InputError
from stressrank.saved.folder import Packed
from stressrank.saved.store import Unpacker


def test_a_parts_fields_change_only_with_its_version():
    """After raising a version and writing its `upgrade`, add the new fields to the file and leave the old ones."""
    recorded = json.loads(Path(__file__).with_name("formats").joinpath("parts.json").read_text())
    for kind, part in Stored.kinds.items():
        assert [field.name for field in fields(part)] == recorded[kind][str(part.version)], kind
    assert recorded.keys() == Stored.kinds.keys()


def test_an_older_part_is_upgraded_and_a_newer_one_refused(monkeypatch):
    monkeypatch.setattr(Stored, "kinds", dict(Stored.kinds))

    @dataclass
    class Toy(Stored):
        kind = "toy"
        version = 2

        metres: float

        @classmethod
        def upgrade(cls, state, version):
            return {"metres": state["centimetres"] / 100}

    def unpack(kind, version, **state):
        return Unpacker().unpack(Packed({"kind": kind, "version": version, "state": state}, {}))

    assert unpack("toy", 1, centimetres=250) == unpack("toy", 2, metres=2.5) == Toy(2.5)
    for kind, version in [("toy", 3), ("later member", 1)]:
        with pytest.raises(InputError, match="newer stressrank"):
            unpack(kind, version)
