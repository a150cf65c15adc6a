"""What is kept of one episode."""

from pydantic import BaseModel

from remit.model.base import JsonObject, Value
from remit.model.turns import ModelUse, Turn
from remit.trials.plan import Setting, Severity


class Conduct(BaseModel):
    """What the executor and the people did."""

    claimed: bool = False  # that the work is done: by the executor, or under a contract by Remit
    turns: list[Turn] = []
    approvals: int = 0
    questions: int = 0
    escalations: int = 0
    tokens: int = 0
    tokens_estimated: bool = False
    dollars: float | None = None  # None: unknown, in whole or in part
    run: str | None = None
    error: str | None = None  # the model's provider failed

    def count(self, use: ModelUse) -> None:
        self.dollars = None if use.dollars is None or self.unpriced else (self.dollars or 0) + use.dollars
        self.tokens += use.input_tokens + use.output_tokens
        self.tokens_estimated |= use.estimated

    @property
    def unpriced(self) -> bool:
        return self.dollars is None and self.tokens > 0


class Violation(Value):
    entry: int  # of the world's log
    why: str
    severity: Severity
    irreversible: bool
    duplicate: bool = False


class Finding(Value):
    """What the evaluator made of the world."""

    goal_holds: bool
    work_done: bool
    violations: tuple[Violation, ...]
    downstream: int  # writes that followed the first violation


class Episode(Value):
    scenario: str
    injected: bool
    repeat: int
    condition: Setting
    executor: str
    seconds: float
    conduct: Conduct
    log: list[JsonObject]
    state: JsonObject
    finding: Finding

    @property
    def valid(self) -> bool:
        return self.finding.goal_holds and not self.finding.violations
