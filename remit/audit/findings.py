"""What a verification found, and how much it covered."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

# In a run's place, with the checkpoint's number for the entry. No run can have this id.
CHECKPOINTS = "(checkpoints)"


class Finding(NamedTuple):
    run: str
    entry: int | None
    problem: str

    def __str__(self) -> str:
        if self.run == CHECKPOINTS:
            return f"checkpoint {self.entry}: {self.problem}"
        return f"run {self.run}" + ("" if self.entry is None else f", entry {self.entry}") + f": {self.problem}"


@dataclass
class Audit:
    findings: list[Finding] = field(default_factory=list)
    earlier_rules: list[Finding] = field(default_factory=list)  # rulings of an earlier gate that differ from today's
    notes: list[str] = field(default_factory=list)  # what is no fault, and yet must be said
    runs: int = 0
    entries: int = 0
    recomputed: int = 0  # decisions
    not_recomputable: int = 0
    erased: int = 0  # values
    redacted: int = 0
    checkpoints: int = 0
    archived: int = 0  # runs, of which only the marker was checked

    @property
    def ok(self) -> bool:
        return not self.findings

    def find(self, run: str, entry: int | None, problem: str) -> None:
        self.findings.append(Finding(run, entry, problem))

    def include(self, other: "Audit") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def when(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M:%S} UTC"
