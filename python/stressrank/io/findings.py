"""What a step has to tell the user, passed on to the report."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from stressrank.io.files import read_json, write_json
from stressrank.io.ids import Match
from stressrank.io.readings import Reading


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        write_json(asdict(self), folder / "findings.json")

    @classmethod
    def load(cls, paths: Sequence[Path]) -> Findings:
        """Several steps' findings together. Of two joins of one file, the later is kept."""
        saved = [read_json(path) for path in paths]
        notes = dict.fromkeys(note for part in saved for note in part["notes"])
        matches = {(m["source"], m["ids"]): Match(**m) for part in saved for m in part["matches"]}
        readings = [Reading(**reading) for part in saved for reading in part["readings"]]
        return cls(list(notes), list(matches.values()), readings)
