"""What a verification found, and how much it covered."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Finding(NamedTuple):
    run: str
    entry: int | None
    problem: str

    def __str__(self) -> str:
        return f"run {self.run}" + ("" if self.entry is None else f", entry {self.entry}") + f": {self.problem}"


@dataclass
class Audit:
    findings: list[Finding] = field(default_factory=list)
    earlier_rules: list[Finding] = field(default_factory=list)  # rulings of an earlier gate that differ from today's
    runs: int = 0
    entries: int = 0
    recomputed: int = 0  # decisions
    not_recomputable: int = 0
    erased: int = 0  # values
    redacted: int = 0

    @property
    def ok(self) -> bool:
        return not self.findings

    def find(self, run: str, entry: int | None, problem: str) -> None:
        self.findings.append(Finding(run, entry, problem))
